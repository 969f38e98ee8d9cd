#include "ledger/spending.h"

#include <string.h>

#include "ledger/shadows.h"
#include "ledger/state.h"

#define SPACE_TRACE "trace"

static const struct wr_decimal one = {.count = 1, .digits = "1"};

static const char *space_of(struct wr_tables *tables, const struct wr_meter *meter)
{
	return wr_tables_join(tables, "meter:", meter->id);
}

struct wr_texts wr_spending_scopes(const char **only, const struct wr_meter *meter,
				   const struct wr_entry *decision)
{
	const char *const scopes[] = {
		[WR_PER_TENANT] = "",
		[WR_PER_ACTOR] = decision->actor,
		[WR_PER_KEY] = decision->by != NULL ? decision->by : "",
		[WR_PER_SESSION] = decision->session,
		[WR_PER_TARGET] = decision->target,
	};

	if (!wr_patterns_match(&meter->tools, decision->tool) ||
	    (!meter->counts && (decision->amount == NULL || decision->currency == NULL)))
		return (struct wr_texts){0};
	if (meter->per == WR_PER_RECIPIENT)
		return decision->recipients;
	*only = scopes[meter->per];
	return (struct wr_texts){only, *only != NULL ? 1 : 0};
}

static struct wr_series series_of(struct wr_tables *tables, const struct wr_meter *meter,
				  const char *scope, const char *currency)
{
	return (struct wr_series){
		space_of(tables, meter),
		wr_tables_join(tables, wr_tables_quote(tables, scope),
			       meter->counts ? "" : currency, WR_SERIES_END),
	};
}

static struct wr_decimal granted_amount(struct wr_tables *tables, const struct wr_entry *decision)
{
	const char *text = decision->granted_amount ? decision->granted_amount : decision->amount;

	return wr_tables_decimal(tables, "amount", text);
}

static void charge(struct wr_tables *tables, const struct wr_meter *meter,
		   const struct wr_entry *decision)
{
	const char *only = NULL;
	struct wr_texts scopes = wr_spending_scopes(&only, meter, decision);
	struct wr_decimal amount = meter->counts ? one : granted_amount(tables, decision);

	for (size_t i = 0; i < scopes.count; i++)
		wr_series_charge(tables,
				 series_of(tables, meter, scopes.items[i], decision->currency),
				 decision, &amount);
}

/* Whether the meter is for the decision's tool, but finds no amount or scope to charge. */
static bool misses(const struct wr_meter *meter, const struct wr_entry *decision)
{
	const char *only = NULL;

	return wr_patterns_match(&meter->tools, decision->tool) &&
	       wr_spending_scopes(&only, meter, decision).count == 0;
}

static struct wr_entry as_read_for(struct wr_tables *tables, const struct wr_meter *meter,
				   const struct wr_entry *decision)
{
	struct wr_entry read = *decision;

	if (misses(meter, decision))
		wr_shadows_apply_reading(&read, tables);
	return read;
}

/* Counts never come back. Unless `returned` is set, it takes the amount again. */
static void give_back(struct wr_tables *tables, const struct wr_meter *meter,
		      const struct wr_entry *decision, bool returned)
{
	const char *only = NULL;
	struct wr_texts scopes = wr_spending_scopes(&only, meter, decision);
	struct wr_decimal amount = granted_amount(tables, decision);

	if (!returned)
		amount = wr_decimal_negated(amount);
	for (size_t i = 0; !meter->counts && i < scopes.count; i++)
		wr_series_return(tables,
				 series_of(tables, meter, scopes.items[i], decision->currency),
				 decision, &amount);
}

struct wr_series wr_trace_series(struct wr_tables *tables, const char *trace)
{
	int length = (int)strcspn(trace, WR_TRACE_WEIGHT);

	return (struct wr_series){SPACE_TRACE,
				  wr_tables_key(tables, "%.*s" WR_SERIES_END, length, trace)};
}

static struct wr_decimal weight_of(struct wr_tables *tables, const char *trace)
{
	const char *mark = strstr(trace, WR_TRACE_WEIGHT);

	return mark == NULL ? one : wr_tables_decimal(tables, SPACE_TRACE, mark + 1);
}

void wr_spending_charge(struct wr_tables *tables, const struct wr_plan *plan,
			const struct wr_entry *decision)
{
	for (size_t i = 0; wr_outcome_grants(&decision->outcome) && i < plan->meter_count; i++)
		charge(tables, &plan->meters[i], decision);
	for (size_t i = 0; i < decision->traces.count; i++) {
		const char *trace = decision->traces.items[i];
		struct wr_decimal weight = weight_of(tables, trace);

		wr_series_charge(tables, wr_trace_series(tables, trace), decision, &weight);
	}
}

void wr_spending_charge_reading(struct wr_tables *tables, const struct wr_plan *plan,
				const struct wr_entry *decision)
{
	bool by_candidate = decision->policy == plan->rollout.candidate;
	size_t end = by_candidate ? plan->shared_from : plan->meter_count;

	for (size_t i = by_candidate ? 0 : plan->shared_to; i < end; i++) {
		struct wr_entry read = as_read_for(tables, &plan->meters[i], decision);

		if (misses(&plan->meters[i], decision))
			charge(tables, &plan->meters[i], &read);
	}
}

void wr_spending_return(struct wr_tables *tables, const struct wr_plan *plan,
			const struct wr_entry *decision, bool returned)
{
	for (size_t i = 0; i < plan->meter_count; i++) {
		struct wr_entry read = as_read_for(tables, &plan->meters[i], decision);

		give_back(tables, &plan->meters[i], &read, returned);
	}
	for (size_t i = 0; i < decision->traces.count; i++) {
		const char *trace = decision->traces.items[i];
		struct wr_decimal weight = weight_of(tables, trace);

		if (!returned)
			weight = wr_decimal_negated(weight);
		wr_series_return(tables, wr_trace_series(tables, trace), decision, &weight);
	}
}

struct wr_series_sum wr_spending_of(struct wr_tables *tables, const struct wr_meter *meter,
				    const char *scope, const char *currency, int64_t now)
{
	return wr_series_since(tables, series_of(tables, meter, scope, currency),
			       now - meter->window);
}

struct wr_decimal wr_spending_before(struct wr_tables *tables, const struct wr_meter *meter,
				     const struct wr_entry *decision)
{
	const char *only = NULL;
	struct wr_texts scopes = wr_spending_scopes(&only, meter, decision);
	struct wr_decimal most = {0};

	for (size_t i = 0; i < scopes.count; i++) {
		struct wr_series_sum sum = wr_spending_of(tables, meter, scopes.items[i],
							  decision->currency, decision->time);

		if (wr_decimal_compare(&sum.kept, &most) > 0)
			most = sum.kept;
	}
	return most;
}

bool wr_spending_next(struct wr_usage *usage, struct wr_tables *tables,
		      const struct wr_meter *meter, int64_t now)
{
	const char *space = space_of(tables, meter);
	const char *key = wr_tables_seek(tables, space, "", usage->cursor, WR_FORWARD).key;
	size_t quoted = 0;

	if (key == NULL)
		return false;
	usage->scope = wr_tables_unquote(&quoted, tables, key);

	int length = (int)strcspn(key + quoted, WR_SERIES_END);
	const char *name = wr_tables_key(tables, "%.*s" WR_SERIES_END, (int)quoted + length, key);

	usage->currency = wr_tables_key(tables, "%.*s", length, key + quoted);
	usage->sum = wr_series_since(tables, (struct wr_series){space, name}, now - meter->window);
	usage->cursor = wr_tables_key(tables, "%s" WR_KEY_END, name);
	return tables->status == WR_OK;
}

static bool has_meter(const struct wr_plan *plan, const struct wr_meter *meter)
{
	for (size_t i = 0; i < plan->meter_count; i++) {
		if (strcmp(plan->meters[i].id, meter->id) == 0)
			return true;
	}
	return false;
}

/* The first entry after `time`, of those before `end`. */
static int64_t find_start(struct wr_fold *fold, struct wr_tables *tables, int64_t time, int64_t end)
{
	int64_t start = 1;

	while (tables->status == WR_OK && start < end) {
		int64_t middle = start + (end - start) / 2;
		struct wr_entry entry = {0};

		wr_fold_read_decision(&entry, fold, tables, middle);
		if (entry.time > time)
			end = middle;
		else
			start = middle + 1;
	}
	return start;
}

static void charge_past_grant(struct wr_fold *fold, struct wr_tables *tables,
			      const struct wr_plan *added, int64_t index)
{
	struct wr_entry decision;

	if (!wr_fold_read_decision(&decision, fold, tables, index) ||
	    !wr_outcome_grants(&decision.outcome))
		return;

	for (size_t i = 0; i < added->meter_count; i++) {
		const struct wr_meter *meter = &added->meters[i];
		struct wr_entry read = as_read_for(tables, meter, &decision);

		charge(tables, meter, &read);
		if (!meter->counts && wr_patterns_match(&meter->tools, decision.tool) &&
		    wr_standing_get(tables, index).returned != 0)
			give_back(tables, meter, &read, true);
	}
}

void wr_spending_fold_policy(struct wr_fold *fold, struct wr_tables *tables,
			     const struct wr_plan *before, const struct wr_entry *policy)
{
	const struct wr_plan *after = wr_fold_plan(fold, tables);
	struct wr_plan added = {
		wr_arena_array(tables->arena, after->meter_count, sizeof(*added.meters))};
	int64_t longest = 0;

	if (added.meters == NULL) {
		wr_tables_note(tables, wr_no_memory());
		return;
	}
	for (size_t i = 0; i < before->meter_count; i++) {
		if (!has_meter(after, &before->meters[i]))
			wr_tables_clear(tables, space_of(tables, &before->meters[i]));
	}
	for (size_t i = 0; i < after->meter_count; i++) {
		if (has_meter(before, &after->meters[i]))
			continue;
		added.meters[added.meter_count++] = after->meters[i];
		longest = after->meters[i].window > longest ? after->meters[i].window : longest;
	}
	if (added.meter_count == 0)
		return;

	struct wr_arena arena = {0};
	int64_t index = find_start(fold, tables, policy->time - longest, policy->index);

	for (; tables->status == WR_OK && index < policy->index; index++) {
		struct wr_tables passing = {tables->store, &arena};

		wr_arena_reset(&arena);
		charge_past_grant(fold, &passing, &added, index);
		tables->status = passing.status;
	}
	wr_arena_free(&arena);
}
