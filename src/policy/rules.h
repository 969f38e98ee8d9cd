/* A policy's Cedar rules, indexed by action. docs/rules.md describes the request that they see. */
#ifndef WR_POLICY_RULES_H
#define WR_POLICY_RULES_H

#include "cedar/authorize.h"
#include "policy/policy.h"

#define WR_AGENT_TYPE "Agent"
#define WR_ACTION_TYPE "Action"
#define WR_TARGET_TYPE "Target"
#define WR_GROUP_TYPE "Group"

/*
 * Cedar has no division, so a rule cannot work out the weekday. Days are entities and not strings,
 * so that a misspelt one is refused at load.
 */
#define WR_DAY_TYPE "Day"

/* From Monday, ending with null. */
extern const char *const wr_day_names[];

/* Warrant's three differences from Cedar. */
extern const struct wr_cedar_options wr_rule_options;

/* The members of `context`, but for `shell` and `file`. A set of them is a union of their bits. */
enum wr_part {
	WR_PART_ACTION,
	WR_PART_AMOUNT,
	WR_PART_ARGS,
	WR_PART_EVIDENCE,
	WR_PART_FACTS,
	WR_PART_NOW,
	WR_PART_RECIPIENT,
	WR_PART_SESSION,
	WR_PART_TOOL,
	WR_PART_WEEKDAY,
	WR_PART_COUNT,
};

#define WR_EVERY_PART ((1U << WR_PART_COUNT) - 1)

extern const char *const wr_part_names[WR_PART_COUNT];

static inline unsigned wr_part_bit(enum wr_part part)
{
	return 1U << part;
}

static inline bool wr_parts_include(unsigned parts, enum wr_part part)
{
	return (parts & wr_part_bit(part)) != 0;
}

struct wr_rule {
	const struct wr_cedar_rule *cedar;
	const struct wr_rule_text *text;
	struct wr_origin origin;
	struct wr_path *arguments; /* those that it reads or tests for */
	size_t argument_count;
	unsigned parts; /* likewise */
};

/* A run of rules as written: a file, or a value under `rules`. */
struct wr_rule_text {
	const char *file;
	const char *text;
	size_t line; /* that the text starts on */
	bool exact;  /* its lines are the file's; in a quoted or folded value they are not */
};

struct wr_rule_list {
	const struct wr_rule **items;
	size_t count;

	/* What any of them reads. Each argument is there once. */
	struct wr_paths arguments;
	unsigned parts;
};

struct wr_action_rules {
	const char *action;
	struct wr_rule_list rules;
};

struct wr_rules {
	struct wr_rule *all;
	size_t count;
	struct wr_rule_list general;   /* those whose scope leaves the action open */
	struct wr_action_rules *named; /* the rest, under each action that they name, sorted */
	size_t named_count;
};

/* Fills in `general` and `named` from `all`, once it is known what each rule reads. */
int wr_rules_index(struct wr_rules *rules, struct wr_arena *arena);

/* The rules whose scope names this action. Only these and `general` can apply to it. */
struct wr_rule_list wr_rules_naming(const struct wr_rules *rules, const char *action);

#endif
