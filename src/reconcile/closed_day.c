/* Finds the one set of payouts that adds up to all the open orders of a day. */
#include <stdlib.h>

#include "reconcile/prove_rules.h"
#include "reconcile/subset.h"

#define MOST_SUMS (1 << 13)
#define MOST_TERMS 64
#define MOST_MATCHES 1024

/* The terms of the sum are the payouts due, then the adjustments that they may bear. */
struct day {
	struct wr_pool *pool;
	const struct wr_batch *batch;
	struct wr_set payouts;
	struct wr_set adjustments;
	int64_t values[MOST_TERMS];
	int64_t total;
	int64_t tolerance;

	size_t term_count;
	int64_t target;
	size_t unpaid;

	struct wr_chance chance;
	bool is_complete;
	size_t ways;
	uint64_t wanted; /* the terms in any way */
	size_t left_over;
};

static bool visit(void *context, const struct wr_subset *subset)
{
	struct day *day = context;
	uint64_t terms = 0;
	bool has_payout = false;

	wr_chance_count(&day->chance, subset->sum - day->target);
	if (llabs(subset->sum - day->target) > day->tolerance)
		return wr_chance_even(&day->chance) <= WR_MOST_CLOSED_DAY_LAMBDA;
	for (size_t i = 0; i < day->term_count; i++) {
		if (wr_subset_has(subset, i)) {
			terms |= UINT64_C(1) << i;
			has_payout = has_payout || i < day->payouts.count;
		}
	}
	if (has_payout) {
		day->ways++;
		day->wanted |= terms;
		day->left_over = day->unpaid;
	}
	return true;
}

static int add_ways(struct day *day, size_t term_count, size_t unpaid)
{
	int64_t target =
		day->total - (unpaid == WR_NO_RECORD ? 0 : wr_pool_value(day->pool, unpaid));
	int64_t reach = WR_NEAR + day->tolerance;
	struct wr_subset_query query = {
		day->values, term_count, target - reach, target + reach, MOST_SUMS, visit, day};
	struct wr_subset_outcome outcome;

	day->term_count = term_count;
	day->target = target;
	day->unpaid = unpaid;

	int status = wr_subsets(&outcome, &query);

	day->is_complete = outcome.is_complete;
	return status;
}

/* Tries the payouts alone; failing that, with adjustments; failing that, with an order unpaid. */
static int find_ways(struct day *day, bool allows_unpaid)
{
	size_t all_terms = day->payouts.count + day->adjustments.count;
	int status = add_ways(day, day->payouts.count, WR_NO_RECORD);

	if (status == WR_OK && day->is_complete && day->ways == 0 && day->adjustments.count > 0) {
		day->is_complete = all_terms <= MOST_TERMS;
		day->chance = (struct wr_chance){0};
		for (size_t i = day->payouts.count; day->is_complete && i < all_terms; i++)
			day->values[i] = -wr_pool_value(
				day->pool, day->adjustments.items[i - day->payouts.count]);
		if (day->is_complete)
			status = add_ways(day, all_terms, WR_NO_RECORD);
	}
	if (day->ways > 0 || !allows_unpaid || day->batch->open_count > WR_MOST_CANDIDATES)
		return status;
	for (size_t i = 0; status == WR_OK && day->is_complete && i < day->batch->open_count; i++)
		status = add_ways(day, day->payouts.count, day->batch->open[i]);
	return status;
}

static void add_up(struct day *day)
{
	size_t orders = day->batch->open_count;

	for (size_t i = 0; i < day->batch->open_count; i++)
		day->total += wr_pool_value(day->pool, day->batch->open[i]);
	for (size_t i = 0; i < day->payouts.count; i++) {
		day->values[i] = day->pool->needs[day->payouts.items[i]].amount;
		orders += day->pool->needs[day->payouts.items[i]].linked_orders;
	}
	day->tolerance = day->pool->books->terms.tolerance * (int64_t)orders;
}

static int keep_terms(struct wr_set *out, struct wr_pool *pool, struct wr_set terms, uint64_t bits)
{
	size_t chosen[MOST_TERMS];
	size_t count = 0;

	for (size_t i = 0; i < terms.count && bits != 0; i++, bits >>= 1) {
		if (bits & 1)
			chosen[count++] = terms.items[i];
	}
	return wr_pool_keep(out, pool, chosen, count);
}

/* Clears `holds` if the payout also matches on another day, where chance does not explain that. */
static int look_for_rival(bool *holds, const struct wr_pool *pool, struct wr_arena *scratch,
			  size_t payout, size_t batch)
{
	struct wr_candidates candidates;
	struct wr_near_sums near = {0};
	struct wr_search_matches matches = {0};
	int status = wr_candidates_gather(&candidates, pool, scratch, payout);

	if (status == WR_OK)
		status = wr_search_near(&near, scratch, &candidates, 0, WR_RARE);
	if (status == WR_OK && near.is_complete)
		status = wr_search_matches(&matches, scratch, &candidates, MOST_MATCHES);
	for (size_t i = 0; status == WR_OK && i < matches.count; i++) {
		for (size_t j = 0; j < matches.sets[i].count; j++) {
			size_t record = matches.sets[i].items[j];

			if (record < pool->books->order_count && pool->batch_of[record] != batch)
				*holds = false;
		}
	}
	return status;
}

static int conclude(struct wr_closing *out, const struct day *day, struct wr_arena *scratch,
		    size_t batch)
{
	struct wr_closure *closure = &out->closure;
	int status = keep_terms(&out->wanted, day->pool, day->payouts, day->wanted);

	if (status != WR_OK || day->ways != 1 || out->wanted.count > WR_MOST_PARTS)
		return status;

	/* The order may as well have been paid, and another at the same price refunded. */
	if (day->left_over != WR_NO_RECORD && day->pool->is_list_price[day->left_over])
		return WR_OK;
	out->holds = true;
	closure->day = day->batch->day;
	closure->payouts = out->wanted;
	closure->unpaid = day->left_over;
	status = keep_terms(&closure->adjustments, day->pool, day->adjustments,
			    day->wanted >> day->payouts.count);
	for (size_t i = 0; status == WR_OK && out->holds && i < closure->payouts.count; i++)
		status = look_for_rival(&out->holds, day->pool, scratch, closure->payouts.items[i],
					batch);
	return status == WR_OK && out->holds ? wr_partition_day(out, day->pool, scratch, batch)
					     : status;
}

int wr_close_day(struct wr_closing *out, struct wr_pool *pool, struct wr_arena *scratch,
		 size_t batch, bool allows_unpaid)
{
	struct day day = {.pool = pool, .batch = &pool->batches[batch]};
	int status = wr_pool_payouts_due(&day.payouts, pool, scratch, batch);

	*out = (struct wr_closing){.inferences = out->inferences};
	if (status == WR_OK)
		status = wr_pool_adjustments_due(&day.adjustments, pool, scratch,
						 day.batch->first_due, day.batch->last_due);
	if (status != WR_OK || day.payouts.count >= MOST_TERMS || day.batch->open_count == 0)
		return status;
	add_up(&day);
	status = find_ways(&day, allows_unpaid);

	/* At round prices, one unrecorded refund can pass for an unpaid order. */
	out->closure.lambda = day.ways > 0 && day.left_over != WR_NO_RECORD
				      ? wr_pool_lambda(pool, &day.chance, day.tolerance)
				      : wr_chance_lambda(&day.chance, day.tolerance);
	if (status != WR_OK || !day.is_complete || day.ways == 0 ||
	    out->closure.lambda > WR_MOST_CLOSED_DAY_LAMBDA)
		return status;
	return conclude(out, &day, scratch, batch);
}
