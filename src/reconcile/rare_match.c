/* The rules that look at one payout: the rare match and the lone order. */
#include "reconcile/prove_rules.h"

#define MOST_LAMBDA_OF_ANY_SIZE 2

/* A late payout is taken to be this many times rarer than one on the usual date. */
#define LATE_ODDS 10

/* Orders come first in a group, and so in a match. */
static bool is_on_usual_date(const struct wr_pool *pool, size_t payout, struct wr_set records)
{
	return records.count > 0 && records.items[0] < pool->books->order_count &&
	       pool->batches[pool->batch_of[records.items[0]]].first_due ==
		       pool->books->payouts[payout].settled;
}

/*
 * The only match is false only if the true set does not add up and another does by chance. Chance
 * favours sets of many small orders, and has no liking for the usual date. So lambda counts the
 * sets that would be as good a match as this one: no larger and, if it is on the usual date, not
 * late.
 */
static int weigh_match(double *lambda, struct wr_arena *scratch,
		       const struct wr_candidates *candidates, struct wr_set match)
{
	const struct wr_pool *pool = candidates->pool;
	bool has_free_date = pool->books->terms.one_day_per_payout &&
			     pool->needs[candidates->payout].linked_orders == 0;
	bool is_usual = has_free_date && is_on_usual_date(pool, candidates->payout, match);
	struct wr_candidates as_good = *candidates;
	struct wr_near_sums near;

	as_good.groups = wr_arena_array(scratch, candidates->group_count, sizeof(struct wr_set));
	as_good.group_count = 0;
	if (as_good.groups == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < candidates->group_count; i++) {
		if (!is_usual || is_on_usual_date(pool, candidates->payout, candidates->groups[i]))
			as_good.groups[as_good.group_count++] = candidates->groups[i];
	}

	int status = wr_search_near(&near, scratch, &as_good, match.count, MOST_LAMBDA_OF_ANY_SIZE);

	*lambda = near.is_complete ? wr_pool_lambda(pool, &near.small,
						    wr_search_tolerance(candidates, match.count))
				   : MOST_LAMBDA_OF_ANY_SIZE;
	if (has_free_date && !is_usual)
		*lambda *= LATE_ODDS;
	return status;
}

/* An unrecorded refund of a list price leaves an amount that other list prices add up to. */
static bool has_list_price(const struct wr_pool *pool, struct wr_set records)
{
	for (size_t i = 0; i < records.count; i++) {
		if (pool->is_list_price[records.items[i]])
			return true;
	}
	return false;
}

static int try_rare_match(struct wr_inference *out, struct wr_pool *pool, struct wr_arena *scratch,
			  const struct wr_candidates *candidates)
{
	struct wr_search_matches matches;
	int status = wr_search_matches(&matches, scratch, candidates, 2);

	if (status != WR_OK || !matches.is_complete || matches.count != 1 ||
	    has_list_price(pool, matches.sets[0]))
		return status;
	status = weigh_match(&out->lambda, scratch, candidates, matches.sets[0]);
	if (status != WR_OK || out->lambda > WR_MOST_RARE_MATCH_LAMBDA)
		return status;
	out->holds = true;
	out->rule = WR_BY_RARE_MATCH;
	return wr_pool_keep(&out->records, pool, matches.sets[0].items, matches.sets[0].count);
}

static int has_twin(bool *out, const struct wr_pool *pool, struct wr_arena *scratch, size_t payout,
		    size_t order)
{
	struct wr_set due = {0};
	int status = wr_pool_payouts_due(&due, pool, scratch, pool->batch_of[order]);

	*out = false;
	for (size_t i = 0; i < due.count; i++) {
		if (due.items[i] != payout &&
		    wr_pool_adds_up(pool, due.items[i], (struct wr_set){&order, 1}))
			*out = true;
	}
	return status;
}

/*
 * Among many candidates, some large set matches almost any amount, so such matches say nothing. One
 * order that equals the payout, on its usual date, is still as rare a coincidence as ever.
 */
static int try_lone_order(struct wr_inference *out, struct wr_pool *pool, struct wr_arena *scratch,
			  const struct wr_candidates *candidates)
{
	struct wr_small_matches small = wr_search_small(candidates);
	struct wr_near_sums near;
	bool is_contested = false;

	out->lambda =
		wr_pool_lambda(pool, &small.single_chance, wr_search_tolerance(candidates, 1));
	if (small.singles != 1 || small.pairs > 0 || out->lambda > WR_MOST_LONE_ORDER_LAMBDA ||
	    pool->needs[out->payout].linked_orders > 0 || pool->is_list_price[small.single] ||
	    !is_on_usual_date(pool, out->payout, (struct wr_set){&small.single, 1}))
		return WR_OK;

	int status = wr_search_near(&near, scratch, candidates, 0, WR_RARE);

	if (status == WR_OK)
		status = has_twin(&is_contested, pool, scratch, out->payout, small.single);
	if (status != WR_OK || wr_chance_even(&near.all) <= WR_RARE || is_contested)
		return status;
	out->holds = true;
	out->rule = WR_BY_LONE_ORDER;
	return wr_pool_keep(&out->records, pool, &small.single, 1);
}

int wr_infer_match(struct wr_inference *out, struct wr_pool *pool, struct wr_arena *scratch,
		   const struct wr_candidates *candidates)
{
	*out = (struct wr_inference){.payout = candidates->payout};

	int status = try_rare_match(out, pool, scratch, candidates);

	return status != WR_OK || out->holds ? status
					     : try_lone_order(out, pool, scratch, candidates);
}
