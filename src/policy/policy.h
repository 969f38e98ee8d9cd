/* A checked, immutable policy. Threads may share one. docs/policy.md describes the file. */
#ifndef WR_POLICY_POLICY_H
#define WR_POLICY_POLICY_H

#include "base/currency.h"
#include "base/json.h"
#include "base/texts.h"
#include "policy/matcher.h"

#define WR_POLICY_MAX_SIZE (8 * 1024 * 1024)

/* Each of these enums runs from the loosest value to the strictest, with a list of its names. */
enum wr_verdict {
	WR_ADMIT,
	WR_NARROW,
	WR_REVIEW,
	WR_BLOCK
};
enum wr_mode {
	WR_MODE_OBSERVE,
	WR_MODE_WARN,
	WR_MODE_REVIEW,
	WR_MODE_ENFORCE
};
enum wr_risk {
	WR_RISK_LOW,
	WR_RISK_MEDIUM,
	WR_RISK_HIGH
};

extern const char *const wr_verdict_names[];
extern const char *const wr_mode_names[];
extern const char *const wr_risk_names[];

/* Whether the mode allows everything and only records what it would have done. */
bool wr_mode_is_shadow(enum wr_mode mode);

enum wr_type {
	WR_TYPE_STRING,
	WR_TYPE_NUMBER,
	WR_TYPE_BOOLEAN,
	WR_TYPE_LIST,
	WR_TYPE_RECORD
};

extern const char *const wr_type_names[];

enum wr_surface {
	WR_SURFACE_INTERNAL,
	WR_SURFACE_EXTERNAL,
};

extern const char *const wr_surface_names[];

/* The label after which external tools are held. */
#define WR_UNTRUSTED "untrusted"
#define WR_MOST_LABELS 100

/* Where a setting was written. A default has line 0. */
struct wr_origin {
	const char *file;
	size_t line;
	const char *rule; /* its @id, or "#3" for the third; null for any other setting */
};

/* An argument's place inside `args`, written with dots. `text` is null if there is none. */
struct wr_path {
	const char *text;
	struct wr_texts steps;
	struct wr_origin origin;
};

struct wr_paths {
	struct wr_path *items;
	size_t count;
};

/* Splits `text`, which the path keeps. WR_INVALID if a step is empty. */
int wr_path_parse(struct wr_path *out, struct wr_arena *arena, const char *text);

struct wr_sum {
	struct wr_decimal value;
	char currency[WR_CURRENCY_SIZE];
};

/* Null if no sum is in that currency. */
const struct wr_sum *wr_sum_find(const struct wr_sum *sums, size_t count, const char *currency);

/* Limits the amount to `sums`, one per currency, or else the argument `arg` to `max`. */
struct wr_limit {
	struct wr_origin origin;
	enum wr_verdict over;
	struct wr_sum *sums;
	size_t sum_count;
	struct wr_path arg;
	struct wr_decimal max;
};

/* Which arguments hold the amount and the recipient. */
struct wr_fields {
	struct wr_path amount;
	struct wr_path currency;
	char fixed_currency[WR_CURRENCY_SIZE]; /* empty unless every amount is in one currency */
	bool minor_unit;
	struct wr_path recipient;
	struct wr_paths other_recipients; /* such as cc and bcc */
};

struct wr_argument {
	struct wr_path path;
	enum wr_type type;
};

/* Who may approve, and how many must. With no groups, any reviewer may. */
struct wr_reviewing {
	struct wr_texts groups;
	int64_t approvals;
};

/* See guard.h. They are in the order in which they run. */
struct wr_guards {
	const struct wr_guard *items;
	size_t count;
};

/* Kinds of guard, ending with null. */
typedef const struct wr_guard_kind *const *wr_guard_family;

struct wr_tool {
	const char *name; /* may be a pattern */
	struct wr_origin origin;
	const char *category;
	const char *data_class;
	enum wr_mode mode;
	enum wr_risk risk;
	struct wr_origin risk_origin;
	struct wr_texts evidence;
	struct wr_origin evidence_origin;
	struct wr_fields fields;
	struct wr_path shell; /* the argument that holds a shell line */
	struct wr_argument *arguments;
	size_t argument_count;
	struct wr_limit *limits;
	size_t limit_count;
	struct wr_path *redactions;
	size_t redaction_count;
	struct wr_reviewing reviewing;
	struct wr_texts returns;
	enum wr_surface surface;
	struct wr_origin surface_origin;
	struct wr_texts trusted_recipients;
	bool trusts_user_named;
	struct wr_guards guards;
	const struct wr_autonomy *autonomy; /* see autonomy.h; null if its category is automatic */
};

struct wr_currency {
	char code[WR_CURRENCY_SIZE];
	int places;
};

struct wr_group {
	const char *name;
	struct wr_texts patterns;
};

/* What a policy is made from, and what the ledger keeps of it. */
struct wr_policy_source {
	const char *name; /* the file's name, for messages */
	const char *text;
	const json_t *files; /* the text of each rule file and pack, by name; may be null */

	/* If set, gives the text of a rule file that `files` lacks. A loaded policy has none. */
	int (*find_file)(const char **out, void *context, const char *name);
	void *context;
};

struct wr_policy {
	struct wr_policy_source source;
	enum wr_mode mode;
	enum wr_verdict unknown_tools;
	struct wr_origin unknown_tools_origin;
	int64_t warrant_ttl;
	int64_t review_ttl;
	int64_t flow_ttl;
	struct wr_currency *currencies;
	size_t currency_count;
	struct wr_tool *tools; /* exact names in order, then patterns from the longest */
	size_t tool_count;
	size_t exact_count;
	struct wr_tool unlisted;   /* has no name, and only what every tool starts with */
	struct wr_budget *budgets; /* see budget.h */
	size_t budget_count;
	struct wr_autonomy *ladders;
	size_t ladder_count;
	struct wr_group *groups;
	size_t group_count;
	const struct wr_rules *rules; /* see rules.h; null if it has none */
	struct wr_texts warnings;

	/* Each match's owner is a position in `tools`, `budgets` or `groups`. */
	struct wr_matcher tool_names;
	struct wr_matcher budget_tools;
	struct wr_matcher group_members;
	const json_t *group_positions; /* by name */
};

/*
 * The arena owns the policy and its copy of the source. Messages start with "FILE:LINE: ".
 * `families`, which ends with null, are the guards that exist: pass the gate's wr_guard_families.
 */
int wr_policy_load(const struct wr_policy **out, struct wr_arena *arena,
		   const struct wr_policy_source *source, const wr_guard_family *families);

/* The hex SHA-256 of the source, which tells one policy from another. */
int wr_policy_digest(const char **out, struct wr_arena *arena,
		     const struct wr_policy_source *source);

/* The tool with that exact name, else the longest pattern that matches, else null. */
const struct wr_tool *wr_policy_find_tool(const struct wr_policy *policy, const char *action);

/* The same, but `unlisted` in place of null. */
const struct wr_tool *wr_policy_tool_for(const struct wr_policy *policy, const char *action);

/* Whether the pattern is `*`, falls under a listed tool, or matches one's name. */
bool wr_policy_names_a_tool(const struct wr_policy *policy, const char *pattern);

/* Null if there is no such group, and then `suggestion` has considered each that there is. */
const struct wr_group *wr_policy_find_group(struct wr_suggestion *suggestion,
					    const struct wr_policy *policy, const char *name);

bool wr_patterns_match(const struct wr_texts *patterns, const char *text);

/* The places of a currency's minor unit, from the policy or ISO 4217; -1 if neither knows. */
int wr_policy_places(const struct wr_policy *policy, const char *currency);

#endif
