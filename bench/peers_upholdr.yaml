# The nearest that upholdr comes to the shared refund policy. The pack's thresholds are fixed: it
# suggests from 100 and escalates from 1,000. The ladder starts at its top.
pack: refunds
tools:
  issue_refund: {direction: write, surface: internal, default_risk: low}
ladder:
  promote_to_suggest_after: 0
  promote_to_auto_after: 0
  min_distinct_sessions: 0
