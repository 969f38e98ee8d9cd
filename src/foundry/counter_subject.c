/* Who would ordinarily call a tool, and in which currency. */
#include <string.h>

#include "foundry/counter_maker.h"
#include "policy/autonomy.h"
#include "policy/guard.h"
#include "policy/rules.h"

/* A name that the pattern matches. */
static const char *instance_of(struct wr_maker *maker, const char *pattern)
{
	char *name = wr_arena_string(maker->arena, pattern);

	if (name == NULL) {
		maker->status = wr_no_memory();
		return "";
	}
	for (char *star = strchr(name, '*'); star != NULL; star = strchr(star, '*'))
		*star = '1';
	return name;
}

static const char *member_of(struct wr_maker *maker, const char *group_name)
{
	struct wr_suggestion unused = {.typed = group_name};
	const struct wr_group *group = wr_policy_find_group(&unused, maker->policy, group_name);

	if (group == NULL || group->patterns.count == 0)
		return NULL;
	return instance_of(maker, group->patterns.items[0]);
}

/* The first actor that a permit names, or null. */
static const char *permitted_actor(struct wr_maker *maker, struct wr_rule_list rules)
{
	for (size_t i = 0; i < rules.count; i++) {
		const struct wr_cedar_rule *rule = rules.items[i]->cedar;

		if (rule->effect != WR_CEDAR_PERMIT || rule->principal.count == 0)
			continue;

		const struct wr_cedar_uid *uid = &rule->principal.references[0].uid;

		if (strcmp(uid->type.bytes, WR_GROUP_TYPE) == 0)
			return member_of(maker, uid->id.bytes);
		return uid->id.length > 0 ? uid->id.bytes : NULL;
	}
	return NULL;
}

static void choose_actor(struct wr_maker *maker)
{
	const struct wr_policy *policy = maker->policy;
	struct wr_subject *subject = &maker->subject;
	const char *sampled =
		wr_json_text(wr_json_get(maker->counter->samples, subject->action), "actor");
	const char *actor = NULL;

	if (policy->rules != NULL)
		actor = permitted_actor(maker, wr_rules_naming(policy->rules, subject->action));
	if (policy->rules != NULL && actor == NULL)
		actor = permitted_actor(maker, policy->rules->general);
	subject->names_actors = actor != NULL;

	/* A rule's condition may name a group too. */
	if (policy->rules != NULL && actor == NULL && policy->group_count > 0)
		actor = member_of(maker, policy->groups[0].name);
	subject->actor = sampled != NULL ? sampled : actor != NULL ? actor : "agent-1";
}

bool wr_maker_is_covered(const struct wr_maker *maker, const struct wr_budget *budget)
{
	return wr_patterns_match(&budget->meter.tools, maker->subject.action);
}

bool wr_maker_allows(const struct wr_maker *maker, const char *currency)
{
	const struct wr_tool *tool = maker->subject.tool;
	const char *fixed = tool->fields.fixed_currency;
	bool allows = fixed[0] == '\0' || strcmp(fixed, currency) == 0;

	for (size_t i = 0; allows && i < tool->limit_count; i++) {
		const struct wr_limit *limit = &tool->limits[i];

		allows = limit->sum_count == 0 ||
			 wr_sum_find(limit->sums, limit->sum_count, currency);
	}
	for (size_t i = 0; allows && i < maker->policy->budget_count; i++) {
		const struct wr_budget *budget = &maker->policy->budgets[i];

		allows = budget->meter.counts || !wr_maker_is_covered(maker, budget) ||
			 wr_sum_find(budget->sums, budget->sum_count, currency) != NULL;
	}
	return allows &&
	       (!tool->fields.minor_unit || wr_policy_places(maker->policy, currency) >= 0);
}

/* Takes the first currency that is allowed. Returns whether there are any sums. */
static bool consider_sums(struct wr_maker *maker, const struct wr_sum *sums, size_t count)
{
	for (size_t i = 0; maker->subject.currency == NULL && i < count; i++) {
		if (wr_maker_allows(maker, sums[i].currency))
			maker->subject.currency = sums[i].currency;
	}
	return count > 0;
}

static void choose_currency(struct wr_maker *maker)
{
	struct wr_subject *subject = &maker->subject;
	const struct wr_tool *tool = subject->tool;
	bool is_bounded = false;

	if (wr_tool_is_measured_by_a_guard(tool)) {
		wr_maker_gap(maker, wr_maker_text(maker,
						  "%s: its amount is decoded from a transaction, "
						  "so no amounts were tried",
						  tool->name));
		return;
	}
	for (size_t i = 0; i < tool->limit_count; i++)
		is_bounded |= consider_sums(maker, tool->limits[i].sums, tool->limits[i].sum_count);
	for (size_t i = 0; i < maker->policy->budget_count; i++) {
		const struct wr_budget *budget = &maker->policy->budgets[i];

		if (wr_maker_is_covered(maker, budget))
			is_bounded |= consider_sums(maker, budget->sums, budget->sum_count);
	}
	if (is_bounded && subject->currency == NULL)
		wr_maker_gap(maker, wr_maker_text(maker,
						  "%s: no currency is in all of its limits and "
						  "budgets, so every call blocks",
						  tool->name));
	if (!is_bounded && tool->fields.amount.text != NULL)
		subject->currency =
			tool->fields.fixed_currency[0] ? tool->fields.fixed_currency : "USD";
}

static bool has_permit(struct wr_rule_list rules)
{
	for (size_t i = 0; i < rules.count; i++) {
		if (rules.items[i]->cedar->effect == WR_CEDAR_PERMIT)
			return true;
	}
	return false;
}

bool wr_maker_choose(struct wr_maker *maker, const struct wr_tool *tool)
{
	const struct wr_autonomy *ladder = tool->autonomy;
	const struct wr_rules *rules = maker->policy->rules;

	maker->subject = (struct wr_subject){
		.tool = tool,
		.action = instance_of(maker, tool->name),
		.is_always_held = tool->risk == WR_RISK_HIGH ||
				  (ladder != NULL && ladder->highest != WR_LEVEL_AUTO),
	};
	if (wr_policy_find_tool(maker->policy, maker->subject.action) != tool) {
		wr_maker_gap(maker, wr_maker_text(maker,
						  "%s: another tool takes the name \"%s\", so "
						  "this pattern was not tried",
						  tool->name, maker->subject.action));
		return false;
	}
	if (rules != NULL && !has_permit(rules->general) &&
	    !has_permit(wr_rules_naming(rules, maker->subject.action))) {
		wr_maker_gap(maker,
			     wr_maker_text(maker, "%s: no rule permits \"%s\", so it was not tried",
					   tool->name, maker->subject.action));
		return false;
	}
	choose_actor(maker);
	choose_currency(maker);
	return maker->status == WR_OK;
}

bool wr_maker_is_predictable(const struct wr_maker *maker)
{
	const struct wr_tool *tool = maker->subject.tool;
	const struct wr_autonomy *ladder = tool->autonomy;

	return maker->policy->rules == NULL && tool->guards.count == 0 &&
	       tool->shell.text == NULL &&
	       (ladder == NULL || (ladder->highest == WR_LEVEL_AUTO && !ladder->recipient_ceiling));
}
