# The policy of gateway.py: a limit and a rule, both of which read the call's arguments.
version: 1
tools:
  issue_refund:
    fields: {amount: amount, currency: currency, recipient: customer}
    limits:
      - {amount: 500 USD, over: review}
rules: |
  permit (principal, action == Action::"issue_refund", resource)
  when { context.args.reason == "damaged" };
