#include "policy/rules.h"

#include <stdlib.h>

const struct wr_cedar_options wr_rule_options = {
	.review = true,
	.forbid_on_error = true,
	.exact_numbers = true,
};

const char *const wr_day_names[] = {
	"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday", NULL,
};

const char *const wr_part_names[WR_PART_COUNT] = {
	[WR_PART_ACTION] = "action",         [WR_PART_AMOUNT] = "amount",   [WR_PART_ARGS] = "args",
	[WR_PART_EVIDENCE] = "evidenceRefs", [WR_PART_FACTS] = "facts",     [WR_PART_NOW] = "now",
	[WR_PART_RECIPIENT] = "recipient",   [WR_PART_SESSION] = "session", [WR_PART_TOOL] = "tool",
	[WR_PART_WEEKDAY] = "weekday",
};

struct mention {
	const char *action;
	const struct wr_rule *rule;
};

static int compare_mentions(const void *left_mention, const void *right_mention)
{
	const struct mention *left = left_mention;
	const struct mention *right = right_mention;
	int order = strcmp(left->action, right->action);

	return order != 0 ? order : (left->rule > right->rule) - (left->rule < right->rule);
}

static int add_rule(struct wr_rule_list *list, struct wr_arena *arena, const struct wr_rule *rule)
{
	/* A scope may name one action twice. */
	if (list->count > 0 && list->items[list->count - 1] == rule)
		return WR_OK;
	list->items = wr_arena_extend(arena, list->items, list->count, sizeof(void *));
	if (list->items == NULL)
		return wr_no_memory();
	list->items[list->count++] = rule;
	list->parts |= rule->parts;
	return WR_OK;
}

/* By steps, because `args["a.b"]` and `args.a.b` have one text. */
static int compare_paths(const void *left_path, const void *right_path)
{
	const struct wr_texts *left = &((const struct wr_path *)left_path)->steps;
	const struct wr_texts *right = &((const struct wr_path *)right_path)->steps;
	int order = (left->count > right->count) - (left->count < right->count);

	for (size_t i = 0; order == 0 && i < left->count; i++)
		order = strcmp(left->items[i], right->items[i]);
	return order;
}

static int gather_arguments(struct wr_rule_list *list, struct wr_arena *arena)
{
	size_t count = 0;

	for (size_t i = 0; i < list->count; i++)
		count += list->items[i]->argument_count;

	struct wr_path *paths = wr_arena_array(arena, count, sizeof(*paths));
	struct wr_path *next = paths;
	size_t kept = 0;

	if (paths == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < list->count; i++) {
		for (size_t j = 0; j < list->items[i]->argument_count; j++)
			*next++ = list->items[i]->arguments[j];
	}
	qsort(paths, count, sizeof(*paths), compare_paths);
	for (size_t i = 0; i < count; i++) {
		if (kept == 0 || compare_paths(&paths[kept - 1], &paths[i]) != 0)
			paths[kept++] = paths[i];
	}
	list->arguments = (struct wr_paths){paths, kept};
	return WR_OK;
}

/* The copies lie side by side, so a search touches few pages. */
static int copy_names(struct wr_rules *rules, struct wr_arena *arena)
{
	for (size_t i = 0; i < rules->named_count; i++) {
		rules->named[i].action = wr_arena_string(arena, rules->named[i].action);
		if (rules->named[i].action == NULL)
			return wr_no_memory();
	}
	return WR_OK;
}

static int group_mentions(struct wr_rules *rules, struct wr_arena *arena,
			  const struct mention *mentions, size_t count)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < count; i++) {
		if (i == 0 || strcmp(mentions[i - 1].action, mentions[i].action) != 0) {
			rules->named = wr_arena_extend(arena, rules->named, rules->named_count,
						       sizeof(*rules->named));
			if (rules->named == NULL)
				return wr_no_memory();
			rules->named[rules->named_count++].action = mentions[i].action;
		}
		status = add_rule(&rules->named[rules->named_count - 1].rules, arena,
				  mentions[i].rule);
	}
	for (size_t i = 0; status == WR_OK && i < rules->named_count; i++)
		status = gather_arguments(&rules->named[i].rules, arena);
	return status == WR_OK ? copy_names(rules, arena) : status;
}

int wr_rules_index(struct wr_rules *rules, struct wr_arena *arena)
{
	size_t count = 0;
	int status = WR_OK;

	for (size_t i = 0; i < rules->count; i++)
		count += rules->all[i].cedar->action.count;

	struct mention *mentions = wr_arena_array(arena, count, sizeof(*mentions));
	struct mention *next = mentions;

	if (mentions == NULL)
		return wr_no_memory();
	for (size_t i = 0; status == WR_OK && i < rules->count; i++) {
		const struct wr_rule *rule = &rules->all[i];
		const struct wr_cedar_scope *scope = &rule->cedar->action;

		for (size_t j = 0; j < scope->count; j++)
			*next++ = (struct mention){scope->references[j].uid.id.bytes, rule};
		if (scope->relation == WR_CEDAR_SCOPE_ANY)
			status = add_rule(&rules->general, arena, rule);
	}
	if (status == WR_OK)
		status = gather_arguments(&rules->general, arena);
	if (status != WR_OK)
		return status;
	qsort(mentions, count, sizeof(*mentions), compare_mentions);
	return group_mentions(rules, arena, mentions, count);
}

static int compare_with_action(const void *action, const void *entry)
{
	return strcmp(action, ((const struct wr_action_rules *)entry)->action);
}

struct wr_rule_list wr_rules_naming(const struct wr_rules *rules, const char *action)
{
	if (rules->named_count == 0)
		return (struct wr_rule_list){0};

	const struct wr_action_rules *found = bsearch(action, rules->named, rules->named_count,
						      sizeof(*found), compare_with_action);

	return found != NULL ? found->rules : (struct wr_rule_list){0};
}
