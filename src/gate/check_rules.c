#include "gate/check_shell.h"
#include "gate/rule_request.h"

struct hearing {
	struct wr_case *c;
	struct wr_rule_list named; /* with `general`, the rules that can apply to the action */
	struct wr_rule_list general;
	unsigned parts; /* that any of them reads */
};

/* What the rules that have been tried say of one request. */
struct ruling {
	const struct wr_rule *permit;
	struct wr_finding refusal; /* raised if there is no permit */
};

enum selection {
	EVERY_RULE,
	ON_RECIPIENT,
	NOT_ON_RECIPIENT
};

static bool is_any_ambiguous(const struct wr_case *c, const struct wr_paths *arguments)
{
	struct wr_case trial = *c;

	trial.findings = NULL;
	trial.finding_count = 0;
	for (size_t i = 0; i < arguments->count; i++)
		wr_case_argument(&trial, &arguments->items[i]);
	return trial.finding_count > 0 || trial.out_of_memory;
}

/* Blocks an argument that would pass a rule by its letter case alone, and names each such rule. */
static void check_arguments(struct wr_case *c, const struct wr_rule_list *rules)
{
	if (rules->arguments.count == 0 || !is_any_ambiguous(c, &rules->arguments))
		return;
	for (size_t i = 0; i < rules->count; i++) {
		for (size_t j = 0; j < rules->items[i]->argument_count; j++)
			wr_case_argument(c, &rules->items[i]->arguments[j]);
	}
}

static const struct wr_rule *rule_at(const struct hearing *hearing, size_t position)
{
	if (position < hearing->named.count)
		return hearing->named.items[position];
	return hearing->general.items[position - hearing->named.count];
}

static bool is_selected(const struct wr_rule *rule, enum selection selection)
{
	return selection == EVERY_RULE ||
	       wr_parts_include(rule->parts, WR_PART_RECIPIENT) == (selection == ON_RECIPIENT);
}

static void raise_forbid(struct wr_case *c, const struct wr_rule *rule, const char *error)
{
	struct wr_finding finding = {&wr_reasons[WR_RULE_FORBIDS], WR_BLOCK, rule->origin,
				     .detail = error};

	if (error != NULL) {
		finding.reason = &wr_reasons[WR_RULE_ERROR];
	} else if (rule->cedar->review) {
		finding.reason = &wr_reasons[WR_RULE_REVIEW];
		finding.verdict = WR_REVIEW;
	}
	wr_case_raise(c, finding);
}

/* Every forbid is tried, not just the first, because an approval clears only those it was shown. */
static int try_rules(struct ruling *ruling, const struct hearing *hearing,
		     const struct wr_cedar_request *request, enum selection selection)
{
	struct wr_case *c = hearing->c;

	for (size_t i = 0; i < hearing->named.count + hearing->general.count; i++) {
		const struct wr_rule *rule = rule_at(hearing, i);
		bool forbids = rule->cedar->effect == WR_CEDAR_FORBID;
		struct wr_cedar_result result;

		if (!is_selected(rule, selection) || (!forbids && ruling->permit != NULL))
			continue;
		if (wr_cedar_evaluate(&result, c->arena, rule->cedar, request) != WR_OK)
			return WR_NO_MEMORY;
		if (result.match == WR_CEDAR_UNMATCHED)
			continue;

		if (forbids) {
			raise_forbid(c, rule, result.error);
		} else if (result.match == WR_CEDAR_MATCHED) {
			ruling->permit = rule;
		} else if (ruling->refusal.detail == NULL) {
			ruling->refusal.origin = rule->origin;
			ruling->refusal.detail = result.error;
		}
	}
	return WR_OK;
}

/* Goes on from `ruling` with more rules, and refuses the request if none has then permitted it. */
static int conclude(struct ruling ruling, const struct hearing *hearing,
		    const struct wr_cedar_request *request, enum selection selection)
{
	int status = try_rules(&ruling, hearing, request, selection);

	if (ruling.permit != NULL)
		hearing->c->permit = ruling.permit->origin;
	else
		wr_case_raise(hearing->c, ruling.refusal);
	return status;
}

/* A rule that does not read the recipient is tried once, however many there are. */
static int hear(const struct hearing *hearing, const struct wr_cedar_request *request)
{
	struct ruling common = {.refusal = {&wr_reasons[WR_NO_PERMIT], WR_BLOCK}};
	struct wr_case *c = hearing->c;

	if (!wr_parts_include(hearing->parts, WR_PART_RECIPIENT) || c->recipients.count == 0)
		return conclude(common, hearing, request, EVERY_RULE);

	int status = try_rules(&common, hearing, request, NOT_ON_RECIPIENT);

	for (size_t i = 0; status == WR_OK && i < c->recipients.count; i++) {
		struct wr_cedar_value recipient = wr_cedar_string(c->recipients.items[i]);
		struct wr_cedar_request own;

		status = wr_rule_request_extend(&own, c->arena, request,
						wr_cedar_member("recipient", recipient));
		if (status == WR_OK)
			status = conclude(common, hearing, &own, ON_RECIPIENT);
	}
	return status;
}

static int hear_step(const struct hearing *hearing, struct wr_cedar_request request,
		     const struct wr_step *step)
{
	struct wr_case *c = hearing->c;
	int status = WR_OK;

	if (step->shell.kind != WR_CEDAR_ABSENT)
		status = wr_rule_request_extend(&request, c->arena, &request,
						wr_cedar_member("shell", step->shell));
	if (status == WR_OK && step->file.kind != WR_CEDAR_ABSENT)
		status = wr_rule_request_extend(&request, c->arena, &request,
						wr_cedar_member("file", step->file));
	return status == WR_OK ? hear(hearing, &request) : status;
}

/* Where a policy has rules, one must permit the action and none may forbid it. */
void wr_check_rules(struct wr_case *c)
{
	const struct wr_rules *rules = c->policy->rules;
	struct wr_steps steps;

	if (wr_check_shell(&steps, c) != WR_OK)
		c->out_of_memory = true;
	if (rules == NULL || c->out_of_memory)
		return;

	struct wr_rule_list named = wr_rules_naming(rules, c->action->name);
	const struct hearing hearing = {c, named, rules->general,
					named.parts | rules->general.parts};
	struct wr_cedar_request request;
	int status = wr_rule_request_make(&request, c, hearing.parts);

	check_arguments(c, &hearing.named);
	check_arguments(c, &hearing.general);
	for (size_t i = 0; status == WR_OK && i < steps.count; i++)
		status = hear_step(&hearing, request, &steps.items[i]);
	if (status != WR_OK)
		c->out_of_memory = true;
}
