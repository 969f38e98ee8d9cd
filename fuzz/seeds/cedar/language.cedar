@id("a\u{e9}\n") @decision("review") // a comment
forbid (principal is Agent in Group::"support", action in [Action::"issue_refund"], resource == Target::"order:1")
when { if context has args.reason then context.args["reason"] like "l*\*e" else -1 * 2 + 3 - 4 < 9223372036854775807 }
unless { [1, {a: true}].containsAll([1]) || principal.hasTag("count") && principal.getTag("count") >= 2 || [].isEmpty() };
