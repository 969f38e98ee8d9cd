# The shared refund policy, for agent-governance-toolkit. Its conditions cannot match a prefix, so
# the caller passes the actor's team and whether there is an order, which warrant finds for itself.
apiVersion: governance.toolkit/v1
name: refunds
agents: ["*"]
default_action: deny
rules:
  - name: refused
    condition: >-
      action.type != 'issue_refund' or actor.team != 'support'
      or amount.currency != 'USD' or amount.value > 5000
    action: deny
    priority: 30
  - name: held
    condition: amount.value > 500 or args.destination != 'original' or evidence.lacks_order
    action: require_approval
    priority: 20
  - name: refunds
    condition: action.type == 'issue_refund'
    action: allow
    priority: 10
