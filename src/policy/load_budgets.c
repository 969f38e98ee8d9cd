/* `budgets`. */
#include <string.h>

#include "base/crypto.h"
#include "base/json_write.h"
#include "policy/budget.h"
#include "policy/loader.h"

/* A decision may be held against every budget. */
#define MOST_BUDGETS 1000
#define METER_ID_LENGTH 16

static void load_tools(struct wr_texts *out, struct wr_loader *loader, const struct wr_yaml *node)
{
	const struct wr_policy *policy = loader->policy;

	wr_load_names(out, loader, node, "a tool's name");
	for (size_t i = 0; loader->status == WR_OK && i < out->count; i++) {
		struct wr_suggestion suggestion = {.typed = out->items[i]};

		if (wr_policy_names_a_tool(policy, out->items[i]))
			continue;
		for (size_t j = 0; j < policy->tool_count; j++)
			wr_suggestion_consider(&suggestion, policy->tools[j].name);
		wr_load_fail(loader, wr_load_item(node, i)->line, "no tool is called \"%s\"%s",
			     out->items[i], wr_suggestion_text(&suggestion));
	}
	wr_texts_sort(out);
}

static int name_meter(struct wr_meter *meter, struct wr_arena *arena)
{
	const json_t *json = wr_json_keep(arena, wr_meter_to_json(meter));
	char digest[WR_HASH_HEX_SIZE];
	const char *text = NULL;

	if (json == NULL || wr_json_canonical(&text, arena, json) != WR_OK)
		return wr_no_memory();
	meter->id = wr_arena_copy(arena, wr_sha256_hex(digest, text), METER_ID_LENGTH);
	return meter->id == NULL ? wr_no_memory() : WR_OK;
}

static void add_budget(struct wr_loader *loader, struct wr_budget budget)
{
	struct wr_policy *policy = loader->policy;

	if (loader->status == WR_OK)
		loader->status = name_meter(&budget.meter, loader->arena);
	if (loader->status == WR_OK)
		policy->budgets[policy->budget_count++] = budget;
}

static void load_ceilings(struct wr_loader *loader, struct wr_budget budget,
			  const struct wr_yaml *node)
{
	const struct wr_yaml *amount = wr_yaml_get(node, "amount");
	const struct wr_yaml *count = wr_yaml_get(node, "count");
	int64_t grants = 0;

	if (amount == NULL && count == NULL)
		wr_load_fail(loader, node->line, "a budget needs `amount` or `count`");
	if (amount == NULL && budget.over == WR_NARROW)
		wr_load_fail(loader, node->line, "a count cannot be narrowed; use review or block");
	if (amount != NULL) {
		wr_load_sums(&budget.sums, &budget.sum_count, loader, amount);
		add_budget(loader, budget);
	}
	if (count != NULL) {
		wr_load_whole(&grants, loader, count, "count");
		wr_decimal_from_integer(&budget.count, grants);
		budget.meter.counts = true;
		budget.over = budget.over == WR_NARROW ? WR_BLOCK : budget.over;
		add_budget(loader, budget);
	}
}

static void load_budget(struct wr_loader *loader, const struct wr_yaml_item *item)
{
	static const char *const keys[] = {
		"tools", "per", "window", "amount", "count", "over", "description", NULL,
	};
	const struct wr_yaml *node = item->value;
	struct wr_budget budget = {.origin = wr_load_origin(loader, item->key)};

	budget.name = wr_load_name(loader, item->key, "a budget's name");
	if (!wr_load_map(loader, node, "a budget", keys))
		return;

	load_tools(&budget.meter.tools, loader, wr_yaml_get(node, "tools"));
	wr_load_duration(&budget.meter.window, loader, wr_yaml_get(node, "window"), "window");
	budget.meter.per = (enum wr_per)wr_load_word(loader, wr_yaml_get(node, "per"), "per",
						     wr_per_names, WR_PER_TENANT);
	budget.over = wr_load_over(loader, wr_yaml_get(node, "over"));
	if (budget.meter.tools.count == 0)
		wr_load_fail(loader, item->key->line,
			     "a budget needs `tools`; [\"*\"] is all of them");
	if (budget.meter.window == 0)
		wr_load_fail(loader, item->key->line, "a budget needs a `window`, such as 24h");
	load_ceilings(loader, budget, node);
}

void wr_load_budgets(struct wr_loader *loader, const struct wr_yaml *node)
{
	struct wr_policy *policy = loader->policy;

	if (!wr_load_map(loader, node, "budgets", NULL))
		return;
	if (node->count > MOST_BUDGETS)
		wr_load_fail(loader, node->line, "more than %d budgets", MOST_BUDGETS);
	policy->budgets = wr_load_array(loader, 2 * node->count, sizeof(*policy->budgets));
	for (size_t i = 0; loader->status == WR_OK && i < node->count; i++)
		load_budget(loader, &node->items[i]);
	for (size_t i = 0; i < policy->budget_count; i++)
		wr_load_matches(&policy->budget_tools, loader, &policy->budgets[i].meter.tools, i);
	wr_matcher_finish(&policy->budget_tools);
}
