/* The names of the arguments that a rule reads, against what its tools say of theirs. */
#include "policy/rule_loader.h"

struct reading {
	struct wr_loader *loader;
	const struct wr_rule *rule;
	const struct wr_cedar_read *read;
	struct wr_texts steps; /* inside `args` */
};

static size_t shared_steps(const struct wr_texts *left, const struct wr_texts *right)
{
	size_t count = 0;

	while (count < left->count && count < right->count &&
	       strcmp(left->items[count], right->items[count]) == 0)
		count++;
	return count;
}

/* Whether one path is the other or lies inside it. */
static bool is_named_by(const struct wr_texts *steps, const struct wr_path *path)
{
	size_t count = shared_steps(steps, &path->steps);

	return count > 0 && (count == steps->count || count == path->steps.count);
}

/* The same as redaction has it: in any letter case, and with dots inside a name. */
static bool is_loosely_named_by(const struct wr_texts *steps, const struct wr_path *path)
{
	const char *rest = path->text;

	for (size_t i = 0; i < steps->count; i++) {
		const char *beyond = wr_text_after_caseless(steps->items[i], rest);

		if (beyond != NULL)
			return *beyond == '\0';
		rest = wr_text_after_caseless(rest, steps->items[i]);
		if (rest == NULL || *rest++ != '.')
			return false;
	}
	return true;
}

static void refuse(const struct reading *reading)
{
	wr_load_note_in_rules(reading->loader, reading->rule->text, reading->read->position,
			      WR_INVALID);
}

/* The types in rule_shape.c catch the exact spelling. */
static void check_not_redacted(const struct reading *reading, const struct wr_tool *tool)
{
	for (size_t i = 0; reading->loader->status == WR_OK && i < tool->redaction_count; i++) {
		const struct wr_path *path = &tool->redactions[i];
		bool holds_it = !reading->read->tested && reading->steps.count < path->steps.count;

		if (holds_it && is_named_by(&reading->steps, path)) {
			wr_error_set("this holds \"%s\", so a rule cannot read it whole: %s "
				     "redacts it, on line %zu",
				     path->text, tool->name, path->origin.line);
			refuse(reading);
		} else if (is_loosely_named_by(&reading->steps, path) &&
			   !is_named_by(&reading->steps, path)) {
			wr_error_set("a rule cannot read \"%s\" in any spelling: %s redacts it, "
				     "on line %zu",
				     path->text, tool->name, path->origin.line);
			refuse(reading);
		}
	}
}

static bool is_known(const struct wr_texts *steps, const struct wr_tool *tool)
{
	bool known = tool->argument_count == 0 || is_named_by(steps, &tool->fields.amount) ||
		     is_named_by(steps, &tool->fields.currency) ||
		     is_named_by(steps, &tool->fields.recipient);

	for (size_t i = 0; !known && i < tool->argument_count; i++)
		known = is_named_by(steps, &tool->arguments[i].path);
	for (size_t i = 0; !known && i < tool->fields.other_recipients.count; i++)
		known = is_named_by(steps, &tool->fields.other_recipients.items[i]);
	for (size_t i = 0; !known && i < tool->limit_count; i++)
		known = is_named_by(steps, &tool->limits[i].arg);
	for (size_t i = 0; !known && i < tool->redaction_count; i++)
		known = is_named_by(steps, &tool->redactions[i]);
	return known;
}

/* Aims the suggestion at the first step that no declared argument shares. */
static void suggest(struct wr_suggestion *suggestion, const struct wr_texts *steps,
		    const struct wr_tool_list *tools)
{
	size_t deepest = 0;

	*suggestion = (struct wr_suggestion){.typed = steps->items[0]};
	for (size_t i = 0; i < tools->count; i++) {
		for (size_t j = 0; j < tools->items[i]->argument_count; j++) {
			const struct wr_texts *declared = &tools->items[i]->arguments[j].path.steps;
			size_t depth = shared_steps(steps, declared);

			if (depth > deepest) {
				*suggestion = (struct wr_suggestion){.typed = steps->items[depth]};
				deepest = depth;
			}
			if (depth == deepest)
				wr_suggestion_consider(suggestion, declared->items[depth]);
		}
	}
}

/* `tested` holds the arguments that the rule has asked for with `has` so far. */
static void check_declared(const struct reading *reading, const struct wr_tool_list *tools,
			   json_t *tested)
{
	struct wr_suggestion suggestion;

	for (size_t i = 0; i < tools->count; i++) {
		if (is_known(&reading->steps, tools->items[i]))
			return;
	}
	suggest(&suggestion, &reading->steps, tools);

	const char *name = suggestion.typed;

	if (json_object_get(tested, name) != NULL)
		return;
	if (suggestion.best != NULL || !reading->read->tested) {
		wr_error_set("\"%.80s\" is not under the tool's `args`%s", name,
			     suggestion.best != NULL ? wr_suggestion_text(&suggestion)
						     : "; declare it there");
		refuse(reading);
		return;
	}

	/* A tool need not declare everything, and a rule that asks first knows that. */
	wr_load_warn_at(
		reading->loader, wr_rule_text_origin(reading->rule->text, reading->read->position),
		"\"%.80s\" is not under the tool's `args`, so its name and type are unchecked",
		name);
	if (json_object_set_new(tested, name, json_true()) != 0)
		reading->loader->status = wr_no_memory();
}

void wr_check_rule_arguments(struct wr_loader *loader, const struct wr_rule *rule,
			     const struct wr_cedar_reads *reads, const struct wr_tool_list *tools)
{
	if (rule->argument_count == 0)
		return;

	json_t *tested = json_object();

	for (size_t i = 0; loader->status == WR_OK && tools->count > 0 && i < reads->count; i++) {
		const struct wr_cedar_read *read = &reads->items[i];
		struct reading reading = {loader, rule, read, wr_argument_read(read)};

		if (reading.steps.count == 0)
			continue;
		for (size_t j = 0; j < tools->count; j++)
			check_not_redacted(&reading, tools->items[j]);
		if (loader->status == WR_OK)
			check_declared(&reading, tools, tested);
	}
	json_decref(tested);
}
