#include "gate/guard.h"
#include "policy/budget.h"

/* Null if the facts leave the budget out, which no decision made by this version does. */
static const struct wr_decimal *spent_of(const struct wr_case *c, const struct wr_budget *budget)
{
	for (size_t i = 0; i < c->facts->spending_count; i++) {
		const struct wr_spending *spending = &c->facts->spending[i];

		if (spending->counts == budget->meter.counts &&
		    wr_text_equal(spending->budget, budget->name))
			return &spending->spent;
	}
	return NULL;
}

static bool has_scope(struct wr_case *c, const struct wr_budget *budget)
{
	const struct wr_path *argument = &c->tool->fields.recipient;

	if (budget->meter.per == WR_PER_TARGET && c->action->plain_target == NULL)
		wr_case_block(c, WR_TARGET_MISSING, budget->origin, "target");
	else if (budget->meter.per != WR_PER_RECIPIENT || c->recipients.count > 0)
		return true;
	else if (argument->text != NULL)
		wr_case_block_argument(c, WR_RECIPIENT_MISSING, argument);
	else
		wr_case_block(c, WR_RECIPIENT_MISSING, budget->origin, "recipient");
	return false;
}

static void check_fits(struct wr_case *c, const struct wr_budget *budget,
		       const struct wr_decimal *wanted, const struct wr_decimal *most)
{
	const struct wr_decimal *spent = spent_of(c, budget);
	struct wr_decimal left = {0};

	if (spent != NULL) {
		struct wr_decimal owed = wr_decimal_negated(*spent);

		if (wr_decimal_add(&left, most, &owed) && wr_decimal_compare(wanted, &left) <= 0)
			return;
	}
	if (left.negative)
		left = (struct wr_decimal){0};

	const struct wr_decimal *ceiling =
		wr_arena_resize(c->arena, &left, sizeof(left), sizeof(left));
	const char *left_text = wr_decimal_text(c->arena, &left);
	const char *most_text = wr_decimal_text(c->arena, most);

	if (ceiling == NULL || left_text == NULL || most_text == NULL) {
		c->out_of_memory = true;
		return;
	}
	wr_case_raise(c, (struct wr_finding){
				 .reason = &wr_reasons[WR_OVER_BUDGET],
				 .verdict = budget->over,
				 .origin = budget->origin,
				 .ceiling = ceiling,
				 .name = budget->name,
				 .detail = wr_case_printf(
					 c, "%s of %s %s left", left_text, most_text,
					 budget->meter.counts ? "actions" : c->money.currency),
			 });

	/* Narrowing would find this too, but only after a person had approved it in vain. */
	if (budget->over == WR_NARROW && wr_decimal_is_zero(&left))
		wr_case_block(c, WR_NARROWED_TO_ZERO, budget->origin, NULL);
}

/* A budget holds when this proposal, added to the window's spending, fits. */
void wr_check_budgets(struct wr_case *c)
{
	static const struct wr_decimal one = {.count = 1, .digits = "1"};
	struct wr_budget_list budgets;

	if (wr_budgets_covering(&budgets, c->arena, c->policy, c->action->name) != WR_OK)
		c->out_of_memory = true;
	for (size_t i = 0; i < budgets.count; i++) {
		const struct wr_budget *budget = budgets.items[i];

		if (!has_scope(c, budget))
			continue;
		if (budget->meter.counts) {
			check_fits(c, budget, &one, &budget->count);
			continue;
		}

		const struct wr_sum *sum =
			wr_case_sum(c, budget->sums, budget->sum_count, budget->origin);

		if (sum != NULL)
			check_fits(c, budget, wr_case_wanted(c), &sum->value);
	}
}
