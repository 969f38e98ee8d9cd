#include <string.h>

#include "policy/budget.h"
#include "policy/guard.h"

/* Whether `inner` is `outer` or lies inside it. Case is ignored, as it is when redacting. */
static bool is_within(const struct wr_path *inner, const struct wr_path *outer)
{
	if (inner->steps.count < outer->steps.count)
		return false;
	for (size_t i = 0; i < outer->steps.count; i++) {
		if (!wr_text_equal_caseless(inner->steps.items[i], outer->steps.items[i]))
			return false;
	}
	return true;
}

/* A decision is replayed from what was stored, so no check may read what was not. */
static void check_not_redacted(struct wr_loader *loader, const struct wr_tool *tool,
			       const struct wr_path *path, bool reads_value)
{
	for (size_t i = 0; i < tool->redaction_count; i++) {
		const struct wr_path *redacted = &tool->redactions[i];
		bool inside = path->steps.count > redacted->steps.count;

		if (is_within(path, redacted) && (reads_value || inside)) {
			wr_load_fail_at(loader, path->origin,
					"\"%s\" is redacted on line %zu, so no check may read it",
					path->text, redacted->origin.line);
		}
	}
}

/* A path that names nothing is silent: a redaction keeps its secret, a recipient goes unseen. */
static void doubt_undeclared(struct wr_loader *loader, const struct wr_tool *tool,
			     const struct wr_path *path)
{
	struct wr_suggestion suggestion = {.typed = path->text};
	const char *inside = wr_text_after(path->text, "args.");
	size_t line = path->origin.line;

	for (size_t i = 0; i < tool->argument_count; i++)
		wr_suggestion_consider(&suggestion, tool->arguments[i].path.text);
	if (inside != NULL) {
		wr_load_warn(loader, line,
			     "\"%s\": a path starts inside `args`; did you mean \"%s\"?",
			     path->text, inside);
	} else if (strchr(path->text, ' ') != NULL) {
		wr_load_warn(loader, line, "\"%s\" is read as one name; write a list as [a, b]",
			     path->text);
	} else if (suggestion.best != NULL) {
		wr_load_warn(loader, line, "\"%s\" is not under `args`%s", path->text,
			     wr_suggestion_text(&suggestion));
	}
}

/* Arguments need not be declared, but one that is must suit its use. */
static void check_declared(struct wr_loader *loader, const struct wr_tool *tool,
			   const struct wr_path *path, bool numeric)
{
	for (size_t i = 0; i < tool->argument_count; i++) {
		const struct wr_argument *argument = &tool->arguments[i];
		bool holds_number =
			argument->type == WR_TYPE_NUMBER || argument->type == WR_TYPE_STRING;

		if (!is_within(path, &argument->path))
			continue;
		if (numeric && !holds_number && strcmp(path->text, argument->path.text) == 0) {
			wr_load_fail(loader, path->origin.line,
				     "\"%s\" must hold a number, but `args` says it is a %s",
				     path->text, wr_type_names[argument->type]);
		}
		return;
	}
	doubt_undeclared(loader, tool, path);
}

static void check_read(struct wr_loader *loader, const struct wr_tool *tool,
		       const struct wr_path *path, bool numeric)
{
	if (path->text == NULL)
		return;
	check_not_redacted(loader, tool, path, true);
	check_declared(loader, tool, path, numeric);
}

static void check_places(struct wr_loader *loader, size_t line, const char *currency)
{
	if (currency[0] != '\0' && wr_policy_places(loader->policy, currency) < 0) {
		wr_load_fail(loader, line,
			     "`unit: minor` needs the places of %s; add `currencies: {%s: PLACES}`",
			     currency, currency);
	}
}

/* Only a code in capitals fixes the currency. */
static void check_currency_argument(struct wr_loader *loader, const struct wr_path *path)
{
	char code[WR_CURRENCY_SIZE];

	if (path->text == NULL || !wr_currency_read(code, path->text))
		return;
	if (wr_currency_is_listed(code) || wr_policy_places(loader->policy, code) >= 0) {
		wr_load_warn(loader, path->origin.line,
			     "\"%s\" is read as an argument's name; for the currency, write %s",
			     path->text, code);
	}
}

static bool has_amount_budget(const struct wr_policy *policy, const struct wr_tool *tool)
{
	const struct wr_matcher_item *match = wr_matcher_first(&policy->budget_tools, tool->name);

	while (match != NULL && policy->budgets[match->owner].meter.counts)
		match = wr_matcher_next(match, tool->name);
	return match != NULL;
}

static void check_money(struct wr_loader *loader, const struct wr_tool *tool)
{
	const struct wr_fields *fields = &tool->fields;
	bool limited = has_amount_budget(loader->policy, tool);

	for (size_t i = 0; i < tool->limit_count; i++) {
		const struct wr_limit *limit = &tool->limits[i];

		limited = limited || limit->sum_count > 0;
		for (size_t j = 0; fields->minor_unit && j < limit->sum_count; j++)
			check_places(loader, limit->origin.line, limit->sums[j].currency);
	}
	if (fields->minor_unit)
		check_places(loader, fields->amount.origin.line, fields->fixed_currency);

	if (wr_tool_is_measured_by_a_guard(tool))
		return;
	if (limited && fields->amount.text == NULL) {
		wr_load_warn(
			loader, tool->origin.line,
			"%s limits the amount that a proposal declares, and nothing ties that "
			"to its `args`; if an argument holds the amount, name it under `fields`",
			tool->name);
	} else if (limited && fields->currency.text == NULL && fields->fixed_currency[0] == '\0') {
		wr_load_warn(
			loader, fields->amount.origin.line,
			"%s takes its currency from what a proposal declares; under `fields`, set "
			"`currency` to an argument or to a code such as USD",
			tool->name);
	}
}

void wr_check_guard_reads(struct wr_loader *loader, const struct wr_tool *tool,
			  const struct wr_path *path)
{
	if (path->text == NULL)
		return;
	check_not_redacted(loader, tool, path, true);

	/* A guard may read a whole record, so nothing inside may be blank either. */
	for (size_t i = 0; i < tool->redaction_count; i++) {
		if (is_within(&tool->redactions[i], path))
			wr_load_fail_at(
				loader, path->origin,
				"\"%s\" holds \"%s\", which is redacted, so no check may read it",
				path->text, tool->redactions[i].text);
	}
}

static void check_guard(struct wr_loader *loader, const struct wr_tool *tool,
			const struct wr_guard *guard)
{
	const struct wr_setting *setting = guard->kind->settings;

	for (; setting != NULL && setting->name != NULL; setting++) {
		const void *value = (const char *)guard->settings + setting->offset;

		if (setting->type == WR_SETTING_PATH)
			wr_check_guard_reads(loader, tool, value);
	}
	if (loader->status == WR_OK && guard->kind->validate != NULL)
		guard->kind->validate(loader, guard, tool);
}

void wr_check_tool(struct wr_loader *loader, const struct wr_tool *tool)
{
	check_read(loader, tool, &tool->fields.amount, true);
	check_read(loader, tool, &tool->fields.currency, false);
	check_read(loader, tool, &tool->fields.recipient, false);
	for (size_t i = 0; i < tool->fields.other_recipients.count; i++)
		check_read(loader, tool, &tool->fields.other_recipients.items[i], false);
	check_read(loader, tool, &tool->shell, false);
	for (size_t i = 0; i < tool->limit_count; i++)
		check_read(loader, tool, &tool->limits[i].arg, true);
	for (size_t i = 0; i < tool->argument_count; i++)
		check_not_redacted(loader, tool, &tool->arguments[i].path, false);
	for (size_t i = 0; i < tool->redaction_count; i++)
		check_declared(loader, tool, &tool->redactions[i], false);
	check_currency_argument(loader, &tool->fields.currency);
	check_money(loader, tool);
	for (size_t i = 0; i < tool->guards.count; i++)
		check_guard(loader, tool, &tool->guards.items[i]);
}
