/* Rules that parse, but cannot mean what their author meant. */
#include "policy/rule_loader.h"

struct checker {
	struct wr_loader *loader;
	struct wr_arena scratch; /* for the rule in hand */
	struct wr_tool_list every_tool;
	struct wr_cedar_type *argument_types; /* one for each of the policy's tools */
};

/* A forbid on Agent::"support-*" would load, and then stop nobody. */
static void check_wildcards(struct wr_loader *loader, const struct wr_rule *rule,
			    const struct wr_cedar_scope *scope, const char *name)
{
	for (size_t i = 0; i < scope->count; i++) {
		const struct wr_cedar_reference *reference = &scope->references[i];
		const struct wr_cedar_uid *uid = &reference->uid;

		if (strchr(uid->id.bytes, '*') == NULL ||
		    strcmp(uid->type.bytes, WR_GROUP_TYPE) == 0)
			continue;
		wr_error_set(
			"the * in %s::\"%.256s\" is no wildcard; write when { %s like \"%.256s\" }",
			uid->type.bytes, uid->id.bytes, name, uid->id.bytes);
		if (scope == &rule->cedar->action)
			wr_load_note_in_rules(loader, rule->text, reference->position, WR_INVALID);
		else
			wr_load_warn_at(loader,
					wr_rule_text_origin(rule->text, reference->position), "%s",
					wr_error_message());
		if (loader->status != WR_OK)
			return;
	}
}

static void find_tools(struct wr_tool_list *out, struct checker *checker,
		       const struct wr_rule *rule)
{
	struct wr_loader *loader = checker->loader;
	const struct wr_cedar_scope *scope = &rule->cedar->action;

	if (scope->relation == WR_CEDAR_SCOPE_ANY) {
		*out = checker->every_tool;
		return;
	}
	*out = (struct wr_tool_list){
		wr_arena_array(&checker->scratch, scope->count, sizeof(void *))};
	if (out->items == NULL)
		loader->status = wr_no_memory();
	for (size_t i = 0; loader->status == WR_OK && i < scope->count; i++) {
		const struct wr_cedar_reference *reference = &scope->references[i];
		const char *action = reference->uid.id.bytes;
		const struct wr_tool *tool = wr_policy_find_tool(loader->policy, action);

		/* Only `unknown_tools: review` lets a rule that names another get this far. */
		if (tool != NULL)
			out->items[out->count++] = tool;
		else
			wr_load_warn_at(loader,
					wr_rule_text_origin(rule->text, reference->position),
					"\"%.256s\" is not under `tools`", action);
	}
}

/* Undeclared arguments can exist, so their names are left to wr_check_rule_arguments(). */
static void check_argument_types(struct checker *checker, const struct wr_rule *rule,
				 const struct wr_tool_list *tools)
{
	struct wr_loader *loader = checker->loader;
	struct wr_cedar_type args = {WR_CEDAR_TYPE_EITHER, tools->count};
	struct wr_cedar_fault fault;

	if (loader->status != WR_OK || tools->count == 0)
		return;
	args.choices = checker->argument_types;
	if (tools->items != checker->every_tool.items) {
		struct wr_cedar_type *choices =
			wr_arena_array(&checker->scratch, tools->count, sizeof(*choices));

		if (choices == NULL) {
			loader->status = wr_no_memory();
			return;
		}
		for (size_t i = 0; i < tools->count; i++)
			choices[i] =
				checker->argument_types[tools->items[i] - loader->policy->tools];
		args.choices = choices;
	}

	int status = wr_check_rule_shape(&fault, loader->policy, rule->cedar, args);

	if (fault.kind != WR_CEDAR_FAULT_MEMBER)
		wr_load_note_in_rules(loader, rule->text, fault.position, status);
}

static void check_rule(struct checker *checker, struct wr_rule *rule)
{
	static const struct wr_cedar_type any_args = {WR_CEDAR_TYPE_OPEN_RECORD};
	struct wr_loader *loader = checker->loader;
	struct wr_cedar_reads reads = {0};
	struct wr_tool_list tools = {0};
	struct wr_cedar_fault fault;

	check_wildcards(loader, rule, &rule->cedar->principal, "principal.name");
	check_wildcards(loader, rule, &rule->cedar->resource, "resource.name");
	check_wildcards(loader, rule, &rule->cedar->action, "context.action");
	if (loader->status != WR_OK)
		return;

	int status = wr_check_rule_shape(&fault, loader->policy, rule->cedar, any_args);

	if (status == WR_OK)
		status = wr_cedar_list_reads(&reads, &checker->scratch, rule->cedar);
	if (status == WR_OK)
		status = wr_rule_note_reads(rule, loader->arena, &reads);
	wr_load_note_in_rules(loader, rule->text, fault.position, status);
	if (loader->status != WR_OK)
		return;

	find_tools(&tools, checker, rule);
	wr_check_rule_arguments(loader, rule, &reads, &tools);
	if (wr_parts_include(rule->parts, WR_PART_ARGS))
		check_argument_types(checker, rule, &tools);
	wr_check_rule_texts(loader, rule, &reads);
}

static bool has_permit(const struct wr_rule_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i]->cedar->effect == WR_CEDAR_PERMIT)
			return true;
	}
	return false;
}

void wr_check_permits(struct wr_loader *loader, const struct wr_rules *rules)
{
	const struct wr_policy *policy = loader->policy;
	bool *permitted = wr_load_array(loader, policy->tool_count, sizeof(*permitted));

	if (permitted == NULL || has_permit(&rules->general))
		return;
	for (size_t i = 0; i < rules->named_count; i++) {
		const struct wr_tool *tool = wr_policy_find_tool(policy, rules->named[i].action);

		if (tool != NULL && has_permit(&rules->named[i].rules))
			permitted[tool - policy->tools] = true;
	}
	for (size_t i = 0; i < policy->tool_count; i++) {
		if (!permitted[i])
			wr_load_warn(loader, policy->tools[i].origin.line,
				     "no rule can permit %s, so it is always blocked",
				     policy->tools[i].name);
	}
}

void wr_check_all_rules(struct wr_loader *loader, struct wr_rules *rules)
{
	const struct wr_policy *policy = loader->policy;
	size_t count = policy->tool_count;
	struct checker checker = {
		.loader = loader,
		.every_tool = {wr_load_array(loader, count, sizeof(struct wr_tool *)), count},
		.argument_types = wr_load_array(loader, count, sizeof(struct wr_cedar_type)),
	};
	struct wr_arena types = {0};

	for (size_t i = 0; loader->status == WR_OK && i < count; i++) {
		checker.every_tool.items[i] = &policy->tools[i];
		loader->status = wr_tool_argument_type(&checker.argument_types[i], &types,
						       &policy->tools[i]);
	}
	for (size_t i = 0; loader->status == WR_OK && i < rules->count; i++) {
		check_rule(&checker, &rules->all[i]);
		wr_arena_reset(&checker.scratch);
	}
	wr_arena_free(&checker.scratch);
	wr_arena_free(&types);
}
