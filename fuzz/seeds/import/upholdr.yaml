pack: refunds
ladder: {promote_to_suggest_after: 2, promote_to_auto_after: 5, min_distinct_sessions: 1, demote_on_override: yes, demotion_cooldown_clean_after: 3}
tools:
  pay: {direction: write, surface: external, data_class: money, default_risk: medium}
  "look up": {direction: read}
