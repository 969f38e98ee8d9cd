"""Policies that load and policies that do not, for the loader's tests and the schema's."""


def top(text):
    """A policy with `text` from line 2."""
    return f"version: 1\n{text}\n"


def tool(text):
    """A policy whose one tool has `text` from line 4."""
    return top("tools:\n  pay:\n    " + text.replace("\n", "\n    "))


GOOD = [
    "version: 1\n",
    top("tools:"),
    top("mode: warn\nunknown_tools: review\nwarrant_ttl: 1h 30 minutes\ntools: {'*': , b: {}}"),
    top("currencies: {USDC: 6, 1INCH: 18}\ntools: {a: {limits: {amount: [5 USDC, 2 1INCH]}}}"),
    tool("description: Pays, at once\ncategory: money\ndata_class: pii\nmode: review\nrisk: high"),
    tool("evidence: order\nredact: card.number\nlimits: {arg: rows, max: 10.5}"),
    tool("evidence:\nredact: []\nlimits:\nargs:\nfields:"),
    tool("args: {a: string, b: number, c: boolean, d: list, e: record, e.f: string}"),
    tool("fields: {amount: a.b, currency: USD, unit: minor, recipient: to}"),
    tool("limits:\n- {amount: [500USD, EUR 450.50, GBP400, 0 jpy], over: narrow}"),
    tool("limits: [{arg: rows, max: '0', over: review}]"),
]

# Each is a policy, the line of its fault and a part of the message. The schema refuses these too.
MISSHAPEN = [
    ("tools: {}\n", 1, "needs `version: 1`"),
    ("version: 2\n", 1, 'version 1, not "2"'),
    ("- version: 1\n", 1, "a policy must be a map"),
    ("# nothing\n", 1, "the file is empty"),
    (top("tols: {}"), 2, 'unknown key "tols"; did you mean "tools"?'),
    (top("Mode: warn"), 2, 'did you mean "mode"?'),
    (top("banana: 1"), 2, "a policy takes version, "),
    (top("mode: enforced"), 2, 'did you mean "enforce"?'),
    (top("mode:"), 2, "mode needs one value"),
    (top("unknown_tools: admit"), 2, "must be review or block"),
    (top("warrant_ttl: 300"), 2, "must be a duration"),
    (top("warrant_ttl: 5M"), 2, "must be a duration"),
    (top("currencies: {USDC: 37}"), 2, "0 to 36 places"),
    (top("currencies: {$: 2}"), 2, "not a currency code"),
    (top("tools: [a, b]"), 2, "tools must be a map"),
    (top("tools: {a: allow}"), 2, "a tool must be a map"),
    (top("tools:\n  a, b: {}"), 3, "not one name"),
    (top("tools: {'a ': {}}"), 2, "starts or ends with a space"),
    (top(f"tools: {{{'a' * 257}: }}"), 2, "longer than 256 bytes"),
    (tool("limts: []"), 4, 'unknown key "limts"; did you mean "limits"?'),
    (tool("risk: severe"), 4, "low, medium or high"),
    (tool("evidence: ['order:']"), 4, "write the kind alone"),
    (tool("evidence: order, payment"), 4, "write a list as [a, b]"),
    (tool("args: {a: bool}"), 4, 'did you mean "boolean"?'),
    (tool("args: [a]"), 4, "args must be a map"),
    (tool("fields: {amont: a}"), 4, 'did you mean "amount"?'),
    (tool("fields: {unit: minor}"), 4, "need `amount`"),
    (tool("fields: {amount: a, unit: cents}"), 4, "major or minor"),
    (tool("redact: ['card.*']"), 4, "no wildcard or index"),
    (tool("redact: [card..number]"), 4, "a dot with no name"),
    (tool(f"redact: [{'a, ' * 1000}a]"), 4, "more than 1000 items"),
    (tool("limits:\n- {amount: 5 USD}\n- {amount: 500}"), 6, "is not a sum"),
    (tool("limits: {amount: $500}"), 4, "is not a sum"),
    (tool("limits: {amount: 1 000 USD}"), 4, "is not a sum"),
    (tool("limits: {amount: []}"), 4, "1 to 1000 sums"),
    (tool("limits: {amount: -5 USD}"), 4, "zero or more"),
    (tool("limits: {amount: 5k USD}"), 4, "not a plain number"),
    (tool("limits: {amount: 1,000 USD}"), 4, "a comma splits a number"),
    (tool("limits:\n  amount: 1,000 USD"), 5, "could mean thousands or decimals"),
    (tool("limits: {amount: 5 USD, over: admit}"), 4, "narrow, review or block"),
    (tool("limits: {amount: 5 USD, max: 5}"), 4, "either `amount`, or `arg` and `max`"),
    (tool("limits: {amount: 5 USD, arg: a, max: 5}"), 4, "either `amount`"),
    (tool("limits: {arg: rows}"), 4, "either `amount`"),
    (tool("limits: [{}]"), 4, "either `amount`"),
    (tool("limits: {arg: rows, max: -1}"), 4, "zero or more"),
]

# The same, for faults that a schema cannot express.
INCONSISTENT = [
    (top("warrant_ttl: 31d"), 2, "at most 30d"),
    (top("warrant_ttl: 0s"), 2, "above zero"),
    (top("currencies: {USDC: 6, usdc: 2}"), 2, "USDC is listed twice"),
    (tool("limits: {amount: [5 USD, 6 usd]}"), 4, "USD is listed twice"),
    (tool("redact: a\nfields: {amount: a}"), 5, '"a" is redacted on line 4'),
    (tool("redact: c\nfields: {amount: a, currency: c}"), 5, '"c" is redacted on line 4'),
    (tool("redact: To\nfields: {recipient: to.id}"), 5, '"to.id" is redacted on line 4'),
    (tool("redact: a\nlimits: {arg: a, max: 1}"), 5, '"a" is redacted on line 4'),
    (tool("redact: a\nargs: {a.b: string}"), 5, '"a.b" is redacted on line 4'),
    (tool("args: {a: list}\nlimits: {arg: a, max: 1}"), 5, "must hold a number"),
    (tool("fields: {amount: a, unit: minor}\nlimits: {amount: 1 ETH}"), 5, "the places of ETH"),
]

# The same, for faults in the YAML itself.
UNREADABLE = [
    (top("mode: warn\nmode: enforce"), 3, 'duplicate key "mode"; it is also on line 2'),
    (top("tools:\n  a: {risk: high}\n  'a': {}"), 4, 'duplicate key "a"'),
    (top("tools:\n\ta: {}"), 3, "indent with spaces"),
    ("```yaml\n" + top("tools: {}") + "\n```\n", 1, "Markdown code fence"),
    (top("mode:\u00a0warn\ntools: {}"), 2, "a no-break space follows a colon"),
    (top("tools:\n  *: {}"), 3, "quote a pattern"),
    (top("tools:\n  *_read: {}"), 3, "names no anchor"),
    (top("tools: &a {b: *a}"), 2, "names no anchor"),
    (top("tools: {a: {<<: 5}}"), 2, "<< takes a map"),
    (top("tools: {a: {<<: {}, <<: {}}}"), 2, 'duplicate key "<<"'),
    (top("[a]: 1"), 2, "a key must be text"),
    (top("---\nmode: observe"), 3, "a second document"),
    (top('mode: "warn\\0"'), 2, "U+0000"),
    (top("mode: \x1b"), 2, "control characters"),
    (top("tools: " + "[" * 5000), 2, "nested more than 32 deep"),
]

# The same, for text that YAML reads in one way and a person in another.
MISLEADING = [
    (top(f"? {'a' * 1025}\n: 1"), 2, "a key is longer than 1024 bytes"),
    (tool("redact: !include secrets.yaml"), 4, "the tag !include"),
    (tool("redact: !!binary Y2FyZA=="), 4, "binary"),
    (top("tools: !merge {}"), 2, "the tag !merge"),
    (top("# mode: enforce\u2028mode: observe"), 2, "U+2028"),
    (top("# mode: enforce\x85mode: observe"), 2, "U+0085"),
    (tool("redact: [\u201ccard_number\u201d]"), 4, "curly quotes"),
    (top("tools:\n  \u2018delete_*\u2019: {risk: high}"), 3, "curly quotes"),
    (tool("redact: [card_number\u00a0]"), 4, "U+00A0"),
    (top("tools:\n  \u200bdelete: {risk: high}"), 3, "U+200B"),
    (top("tools:\n\u00a0\u00a0pay: {}"), 3, "U+00A0"),
]
