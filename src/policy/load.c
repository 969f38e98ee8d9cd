/* The top level of warrant.yaml. */
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "policy/guard.h"

static bool is_pattern(const struct wr_tool *tool)
{
	return strchr(tool->name, '*') != NULL;
}

/* wr_policy_find_tool() gives the first that matches. Of two equal patterns the earlier wins. */
static int compare_tools(const void *left_tool, const void *right_tool)
{
	const struct wr_tool *left = left_tool;
	const struct wr_tool *right = right_tool;

	if (is_pattern(left) != is_pattern(right))
		return is_pattern(left) ? 1 : -1;
	if (is_pattern(left) && strlen(left->name) != strlen(right->name))
		return strlen(left->name) > strlen(right->name) ? -1 : 1;
	if (is_pattern(left) && left->origin.line != right->origin.line)
		return left->origin.line < right->origin.line ? -1 : 1;
	return strcmp(left->name, right->name);
}

static void load_tools(struct wr_loader *loader, const struct wr_yaml *node)
{
	struct wr_policy *policy = loader->policy;

	policy->tool_count = wr_load_map(loader, node, "tools", NULL) ? node->count : 0;
	policy->tools = wr_load_array(loader, policy->tool_count, sizeof(*policy->tools));
	for (size_t i = 0; loader->status == WR_OK && i < policy->tool_count; i++)
		wr_load_tool(&policy->tools[i], loader, &node->items[i]);
	if (loader->status != WR_OK)
		return;

	qsort(policy->tools, policy->tool_count, sizeof(*policy->tools), compare_tools);
	for (size_t i = 0; i < policy->tool_count && !is_pattern(&policy->tools[i]); i++)
		policy->exact_count++;
	for (size_t i = 0; loader->status == WR_OK && i < policy->tool_count; i++)
		loader->status = wr_matcher_add(&policy->tool_names, loader->arena,
						policy->tools[i].name, i);
	wr_matcher_finish(&policy->tool_names);
}

static void load_version(struct wr_loader *loader, const struct wr_yaml *root)
{
	const struct wr_yaml *node = wr_yaml_get(root, "version");
	const char *version = wr_load_text(loader, node, "version");
	struct wr_decimal number;
	int64_t whole = 0;

	if (node == NULL) {
		wr_load_fail(loader, root->line, "the policy needs `version: 1`");
	} else if (version != NULL && !(wr_decimal_parse(&number, version) &&
					wr_decimal_to_integer(&whole, &number) && whole == 1)) {
		wr_load_fail(loader, node->line,
			     "this warrant reads policy version 1, not \"%.80s\"", version);
	}
}

static int64_t load_ttl(struct wr_loader *loader, const struct wr_yaml *root, const char *name,
			int64_t ttl, int longest_days)
{
	const struct wr_yaml *node = wr_yaml_get(root, name);

	wr_load_duration(&ttl, loader, node, name);
	if (node != NULL && (ttl == 0 || ttl > longest_days * WR_DAY))
		wr_load_fail(loader, node->line, "%s must be above zero and at most %dd", name,
			     longest_days);
	return ttl;
}

static void load_settings(struct wr_loader *loader, const struct wr_yaml *root)
{
	struct wr_policy *policy = loader->policy;
	const struct wr_yaml *unknown = wr_yaml_get(root, "unknown_tools");

	policy->unknown_tools = wr_load_stop(loader, unknown, "unknown_tools");
	policy->unknown_tools_origin = wr_load_origin(loader, unknown);
	policy->mode = (enum wr_mode)wr_load_word(loader, wr_yaml_get(root, "mode"), "mode",
						  wr_mode_names, WR_MODE_ENFORCE);
	policy->warrant_ttl = load_ttl(loader, root, "warrant_ttl", 5 * WR_MINUTE, 30);
	policy->review_ttl = load_ttl(loader, root, "review_ttl", WR_DAY, 365);
	policy->flow_ttl = load_ttl(loader, root, "flow_ttl", WR_DAY, 3650);
}

/* What every tool starts with. */
static void load_defaults(struct wr_loader *loader, const struct wr_yaml *root)
{
	struct wr_tool *tool = &loader->policy->unlisted;

	tool->mode = loader->policy->mode;
	tool->reviewing.approvals = 1;
	wr_load_reviewing(&tool->reviewing, loader, root);
	loader->guards = wr_yaml_get(root, "guards");
	wr_load_guards(&tool->guards, loader, loader->guards);
}

static void load_root(struct wr_loader *loader, const struct wr_yaml *root)
{
	static const char *const keys[] = {
		"version",    "mode",     "unknown_tools", "warrant_ttl", "review_ttl", "flow_ttl",
		"currencies", "groups",   "reviewers",     "approvals",   "guards",     "tools",
		"budgets",    "autonomy", "rules",         "rule_files",  NULL,
	};

	if (!wr_load_map(loader, root, "a policy", keys))
		return;
	load_version(loader, root);
	load_settings(loader, root);
	wr_load_currencies(loader, wr_yaml_get(root, "currencies"));
	wr_load_groups(loader, wr_yaml_get(root, "groups"));
	load_defaults(loader, root);
	load_tools(loader, wr_yaml_get(root, "tools"));
	wr_load_budgets(loader, wr_yaml_get(root, "budgets"));
	wr_load_autonomy(loader, wr_yaml_get(root, "autonomy"));
	wr_load_rules(loader, root);
	for (size_t i = 0; loader->status == WR_OK && i < loader->policy->tool_count; i++)
		wr_check_tool(loader, &loader->policy->tools[i]);
}

int wr_policy_load(const struct wr_policy **out, struct wr_arena *arena,
		   const struct wr_policy_source *source, const wr_guard_family *families)
{
	struct wr_policy *policy = wr_arena_alloc(arena, sizeof(*policy));
	struct wr_loader loader = {arena, policy, source, families, .size = strlen(source->text)};
	const struct wr_yaml *root = NULL;

	if (loader.size > WR_POLICY_MAX_SIZE)
		return wr_fail(WR_TOO_LARGE, "%s: a policy may be at most 8 MiB", source->name);
	if (policy == NULL)
		return wr_no_memory();
	policy->source.name = wr_arena_string(arena, source->name);
	policy->source.text = wr_arena_string(arena, source->text);
	if (policy->source.name == NULL || policy->source.text == NULL)
		return wr_no_memory();

	loader.file = policy->source.name;
	loader.status = wr_yaml_parse(&root, arena, source->name, source->text);
	if (loader.status == WR_OK)
		load_root(&loader, root);
	*out = loader.status == WR_OK ? policy : NULL;
	return loader.status;
}
