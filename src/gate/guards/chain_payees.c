/* Budgets, rules and the flow rule go by the proposal's recipient, so it must be the true one. */
#include "gate/guards/chain.h"
#include "inspect/word.h"
#include "policy/budget.h"
#include "policy/rules.h"

/* These could be escaped by leaving the recipient out, or by changing its letter case. */
static bool is_keyed_by_recipient(const struct wr_case *c)
{
	const struct wr_policy *policy = c->policy;

	for (size_t i = 0; i < policy->budget_count; i++) {
		const struct wr_meter *meter = &policy->budgets[i].meter;

		if (meter->per == WR_PER_RECIPIENT &&
		    wr_patterns_match(&meter->tools, c->action->name))
			return true;
	}
	return policy->rules != NULL &&
	       wr_parts_include(policy->rules->general.parts |
					wr_rules_naming(policy->rules, c->action->name).parts,
				WR_PART_RECIPIENT);
}

static bool is_among(const struct wr_texts *list, const char *address, bool exactly)
{
	bool any_case = !exactly && wr_address_is_valid(address);

	for (size_t i = 0; any_case && i < list->count; i++) {
		if (wr_text_equal_folded(list->items[i], address))
			return true;
	}
	return wr_texts_contain(list, address);
}

static bool covers(const struct wr_texts *outer, const struct wr_texts *inner, bool exactly)
{
	for (size_t i = 0; i < inner->count; i++) {
		if (!is_among(outer, inner->items[i], exactly))
			return false;
	}
	return true;
}

static struct wr_texts list_payees(struct wr_chain_case *request)
{
	struct wr_texts payees = {0};

	for (size_t i = 0; i < request->effects.count; i++) {
		const struct wr_effect *effect = &request->effects.items[i];
		bool is_payee =
			effect->kind == WR_EFFECT_TRANSFER || effect->kind == WR_EFFECT_APPROVAL ||
			effect->kind == WR_EFFECT_SALE || effect->kind == WR_EFFECT_PROCEEDS;

		if (!is_payee || effect->counterparty == NULL)
			continue;
		if (wr_texts_add(&payees, request->c->arena, effect->counterparty) != WR_OK)
			request->c->out_of_memory = true;
	}
	return payees;
}

void wr_chain_measure_payees(struct wr_chain_case *request)
{
	struct wr_case *c = request->c;

	if (c->recipients.count > 0)
		return;
	c->recipients = list_payees(request);
	wr_texts_sort(&c->recipients);
}

void wr_chain_check_payees(struct wr_chain_case *request)
{
	const struct wr_texts *declared = &request->c->recipients;
	struct wr_texts payees = list_payees(request);
	bool keyed = is_keyed_by_recipient(request->c);

	if (declared->count == 0 && !keyed)
		return;

	/* What was not decoded may pay someone else, so the proposal may then name more. */
	if (covers(declared, &payees, keyed) &&
	    (request->undecoded || covers(&payees, declared, keyed)))
		return;
	wr_chain_object(request, WR_CHAIN_RECIPIENT, WR_BLOCK, NULL);
	for (size_t i = 0; i < payees.count; i++)
		wr_chain_object(request, WR_CHAIN_RECIPIENT, WR_BLOCK,
				wr_case_printf(request->c, "%.128s", payees.items[i]));
}
