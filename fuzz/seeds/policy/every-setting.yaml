# Also the first policy that fuzz_proposal decides under.
version: 1
unknown_tools: review
warrant_ttl: 1h30m
currencies: {USDC: 6}
groups:
  support: ["support-*"]
guards:
  loop: {max: 120, window: 5m}
  probing: {}
  retries: {max: 2}
  review_load: {max: 12}
tools:
  issue_refund:
    evidence: [order]
    args: {currency: string, card: string, customer: record}
    fields: {amount: amount, currency: currency, unit: minor, recipient: customer.id}
    redact: [card]
    reviewers: [support]
    limits: &limits
      - {amount: [500 USD, 450 EUR, 500 USDC], over: narrow}
      - {amount: [5000 USD, 4500 EUR, 5000 USDC], over: block}
  pay: {limits: *limits, mode: review}
  mail: {fields: {recipient: to}, surface: external, trusted_recipients: ["*@example.com"]}
  export:
    limits: [{arg: page.rows, max: 1000, over: narrow}]
    returns: [untrusted]
  "lookup_*": {mode: warn}
budgets:
  daily: {tools: [issue_refund], per: recipient, window: 24h, amount: 300 USD, over: narrow}
  calls: {tools: ["*"], per: actor, window: 1h, count: 100, over: review}
autonomy:
  pay: {start: suggest, max_error: 0.05}
rules: |
  permit (principal in Group::"support", action, resource);

  @decision("review")
  forbid (principal, action == Action::"export", resource)
  when { context.args has tags && context.args.tags.containsAny(["all", 1]) };

  forbid (principal, action, resource)
  when { context.facts has address && !ip(context.facts.address).isInRange(ip("10.0.0.0/8")) };
