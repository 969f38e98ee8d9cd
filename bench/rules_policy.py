"""A policy of any number of tools, each with a group and ten rules of its own."""

import textwrap

TOOL = """\
refund_{name}:
  evidence: [order]
  args: {{amount: number, quantity: number, reason: string, destination: string}}
  fields: {{amount: amount, currency: USD}}
  limits: [{{amount: 500 USD, over: review}}]
"""

FORBIDDEN = [
    "context.args.amount > {large}",
    "context.args.quantity > 10 && context.args.amount > 100",
    'context.args has destination && context.args.destination != "account-{name}"',
    '["fraud", "test-{name}"].contains(context.args.reason)',
    'context.amount.currency != "USD"',
    'resource.name like "order:*-frozen-{name}"',
    'principal.name like "*-intern" && context.amount.value > 20',
    'context.session.labels.contains("untrusted")',
    'context.evidenceRefs.contains("dispute:{name}")',
]


def make_rules(number: int) -> str:
    name = f"{number:04}"
    action = f'action == Action::"refund_{name}"'
    rules = [f'@id("{name}-team")\npermit (principal in Group::"team-{name}", {action}, resource);']
    for place, condition in enumerate(FORBIDDEN):
        when = condition.format(name=name, large=5000 + number)
        head = f'@id("{name}-{place}")\nforbid (principal, {action}, resource)'
        rules.append(f"{head}\nwhen {{ {when} }};")
    return "\n".join(rules) + "\n"


def make_policy(tools: int) -> str:
    numbers = range(tools)
    sections = {
        "groups:": [f'team-{number:04}: ["team-{number:04}-*"]\n' for number in numbers],
        "tools:": [TOOL.format(name=f"{number:04}") for number in numbers],
        "rules: |": [make_rules(number) for number in numbers],
    }
    return "version: 1\n" + "".join(
        f"{head}\n{textwrap.indent(''.join(parts), '  ')}" for head, parts in sections.items()
    )
