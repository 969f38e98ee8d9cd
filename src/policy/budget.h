/* Budgets: how much may be granted within a sliding window. docs/policy.md describes them. */
#ifndef WR_POLICY_BUDGET_H
#define WR_POLICY_BUDGET_H

#include "policy/policy.h"

enum wr_per {
	WR_PER_TENANT,
	WR_PER_ACTOR,
	WR_PER_KEY,
	WR_PER_SESSION,
	WR_PER_RECIPIENT,
	WR_PER_TARGET,
};

extern const char *const wr_per_names[];

/* What a budget measures. It leaves out the ceiling, so changing that keeps the meter. */
struct wr_meter {
	const char *id; /* a digest of the rest */
	struct wr_texts tools;
	enum wr_per per;
	int64_t window;
	bool counts; /* grants, and not their amounts */
};

/* A budget that is written with both `amount` and `count` is two of these. */
struct wr_budget {
	const char *name;
	struct wr_origin origin;
	struct wr_meter meter;
	enum wr_verdict over;
	struct wr_sum *sums;
	size_t sum_count;
	struct wr_decimal count;
};

/* The form that a policy's entry holds. Null if memory runs out. */
json_t *wr_meter_to_json(const struct wr_meter *meter);
int wr_meter_from_json(struct wr_meter *out, struct wr_arena *arena, const char *id,
		       const json_t *json);

struct wr_budget_list {
	const struct wr_budget **items;
	size_t count;
};

/* The budgets that an action is charged to, in the policy's order. The arena owns the list. */
int wr_budgets_covering(struct wr_budget_list *out, struct wr_arena *arena,
			const struct wr_policy *policy, const char *action);

#endif
