/* `groups`: names for sets of actors. */
#include "policy/loader.h"

/* A decision may have to try its actor against every pattern. */
#define MOST_PATTERNS 10000

static void index_groups(struct wr_loader *loader)
{
	struct wr_policy *policy = loader->policy;
	json_t *positions = wr_json_keep(loader->arena, json_object());

	for (size_t i = 0; loader->status == WR_OK && i < policy->group_count; i++) {
		const struct wr_group *group = &policy->groups[i];

		if (json_object_set_new(positions, group->name, json_integer((json_int_t)i)) != 0)
			loader->status = wr_no_memory();
		wr_load_matches(&policy->group_members, loader, &group->patterns, i);
	}
	wr_matcher_finish(&policy->group_members);
	policy->group_positions = positions;
}

void wr_load_groups(struct wr_loader *loader, const struct wr_yaml *node)
{
	struct wr_policy *policy = loader->policy;
	size_t patterns = 0;

	if (!wr_load_map(loader, node, "groups", NULL))
		return;
	policy->groups = wr_load_array(loader, node->count, sizeof(*policy->groups));
	for (size_t i = 0; loader->status == WR_OK && i < node->count; i++) {
		struct wr_group *group = &policy->groups[policy->group_count++];

		group->name = wr_load_name(loader, node->items[i].key, "a group's name");
		wr_load_names(&group->patterns, loader, node->items[i].value, "a member");
		patterns += group->patterns.count > 0 ? group->patterns.count : 1;
		if (patterns > MOST_PATTERNS)
			wr_load_fail(loader, node->items[i].key->line,
				     "groups may have at most %d members in all; use patterns",
				     MOST_PATTERNS);
	}
	index_groups(loader);
}
