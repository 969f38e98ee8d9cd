#include "policy/budget.h"

#include <stdlib.h>

const char *const wr_per_names[] = {
	"tenant", "actor", "key", "session", "recipient", "target", NULL,
};

json_t *wr_meter_to_json(const struct wr_meter *meter)
{
	return json_pack("{s:b, s:s, s:o, s:I}", "counts", meter->counts, "per",
			 wr_per_names[meter->per], "tools", wr_json_from_texts(&meter->tools),
			 "window", (json_int_t)meter->window);
}

int wr_meter_from_json(struct wr_meter *out, struct wr_arena *arena, const char *id,
		       const json_t *json)
{
	int per = wr_json_position(json, "per", wr_per_names);

	*out = (struct wr_meter){
		.id = id,
		.per = (enum wr_per)per,
		.window = wr_json_integer(json, "window", 0),
		.counts = wr_json_is_true(json, "counts"),
	};
	if (per < 0 || out->window <= 0)
		return wr_fail(WR_DAMAGED, "a budget's meter is malformed");
	return wr_json_to_texts(&out->tools, arena, wr_json_get(json, "tools"));
}

static int compare_places(const void *left_item, const void *right_item)
{
	const struct wr_budget *left = *(const struct wr_budget *const *)left_item;
	const struct wr_budget *right = *(const struct wr_budget *const *)right_item;

	return (left > right) - (left < right);
}

int wr_budgets_covering(struct wr_budget_list *out, struct wr_arena *arena,
			const struct wr_policy *policy, const char *action)
{
	const struct wr_matcher_item *match = wr_matcher_first(&policy->budget_tools, action);
	const struct wr_budget **items = NULL;
	size_t count = 0;

	*out = (struct wr_budget_list){0};
	for (; match != NULL; match = wr_matcher_next(match, action)) {
		items = wr_arena_extend(arena, items, count, sizeof(void *));
		if (items == NULL)
			return wr_no_memory();
		items[count++] = &policy->budgets[match->owner];
	}
	if (count > 1)
		qsort(items, count, sizeof(void *), compare_places);

	/* Several patterns of one budget may match. */
	out->items = items;
	for (size_t i = 0; i < count; i++) {
		if (out->count == 0 || items[out->count - 1] != items[i])
			items[out->count++] = items[i];
	}
	return WR_OK;
}
