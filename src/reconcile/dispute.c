#include "reconcile/dispute.h"

#include <stdlib.h>

#include "reconcile/search.h"

#define MOST_MATCHES 256

/* For each of the space's candidates, how many matches hold it. */
static size_t *count_appearances(const struct wr_payout_finding *finding, struct wr_arena *scratch,
				 const struct wr_search_matches *matches,
				 const struct wr_need *need)
{
	struct wr_set candidates = finding->space.candidates;
	size_t *counts = wr_arena_array(scratch, candidates.count, sizeof(*counts));

	for (size_t i = 0; counts != NULL && i <= matches->count; i++) {
		bool is_links = i == matches->count;
		struct wr_set set = is_links ? need->linked : matches->sets[i];

		for (size_t j = 0; j < set.count; j++) {
			const size_t *found =
				bsearch(&set.items[j], candidates.items, candidates.count,
					sizeof(size_t), wr_compare_places);

			if (found != NULL)
				counts[found - candidates.items] += is_links ? matches->count : 1;
		}
	}
	return counts;
}

/* The orders that are in from `fewest` to `most` matches. */
static int collect(struct wr_set *out, int64_t *net, struct wr_pool *pool, struct wr_arena *scratch,
		   struct wr_set candidates, const size_t *counts, size_t fewest, size_t most)
{
	size_t *orders = wr_arena_array(scratch, candidates.count, sizeof(*orders));
	size_t count = 0;

	if (orders == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < candidates.count; i++) {
		if (counts[i] >= fewest && counts[i] <= most) {
			orders[count++] = candidates.items[i];
			*net += wr_pool_value(pool, candidates.items[i]);
		}
	}
	return wr_pool_keep(out, pool, orders, count);
}

/* The order whose record rules out the most matches, whichever way it reads. */
static size_t deciding_order(struct wr_set candidates, const size_t *counts, size_t match_count)
{
	size_t order = WR_NO_RECORD;
	size_t best = 0;

	for (size_t i = 0; i < candidates.count; i++) {
		size_t ruled_out =
			counts[i] * 2 < match_count ? counts[i] : match_count - counts[i];

		if (ruled_out > best) {
			best = ruled_out;
			order = candidates.items[i];
		}
	}
	return order;
}

static int describe_ambiguous(struct wr_payout_finding *finding, struct wr_pool *pool,
			      struct wr_arena *scratch, const struct wr_search_matches *matches)
{
	struct wr_set candidates = finding->space.candidates;
	size_t *counts =
		count_appearances(finding, scratch, matches, &pool->needs[finding->payout]);

	if (counts == NULL)
		return wr_no_memory();
	finding->verdict = WR_AMBIGUOUS;
	finding->reason = WR_SEVERAL_SETS;
	finding->fetch.order = deciding_order(candidates, counts, matches->count);
	if (matches->is_complete)
		finding->fetch.kind = finding->fetch.order == WR_NO_RECORD ? WR_FETCH_ADJUSTMENT
									   : WR_FETCH_ORDER_PAYOUT;

	int status = collect(&finding->disputed, &finding->disputed_net, pool, scratch, candidates,
			     counts, 1, matches->count - 1);

	if (status != WR_OK || !matches->is_complete)
		return status;
	status = collect(&finding->undisputed, &finding->undisputed_net, pool, scratch, candidates,
			 counts, matches->count, matches->count);
	finding->unexplained -= finding->undisputed_net;
	return status;
}

/* The record of its largest order leaves the least for chance to explain. */
static void describe_single(struct wr_payout_finding *finding, const struct wr_pool *pool,
			    struct wr_set match)
{
	int64_t largest = 0;

	finding->reason = WR_MAY_BE_CHANCE;
	finding->fetch.kind = WR_FETCH_ADJUSTMENT;
	for (size_t i = 0; i < match.count; i++) {
		if (wr_pool_value(pool, match.items[i]) > largest) {
			largest = wr_pool_value(pool, match.items[i]);
			finding->fetch = (struct wr_fetch){WR_FETCH_ORDER_PAYOUT, match.items[i]};
		}
	}
}

static int describe_contradicted(struct wr_payout_finding *finding, struct wr_pool *pool,
				 struct wr_arena *scratch, const struct wr_candidates *candidates)
{
	struct wr_explanation nearest;
	struct wr_candidates wider;
	struct wr_set records;
	int status = wr_candidates_within(&wider, pool, scratch, finding->payout,
					  llabs(pool->needs[finding->payout].amount));

	if (status == WR_OK)
		status = wr_search_nearest(&records, scratch,
					   wider.is_over_limit ? candidates : &wider);
	if (status == WR_OK)
		status = wr_pool_explain(&nearest, pool, finding->payout, records);
	if (status != WR_OK)
		return status;
	finding->verdict = WR_CONTRADICTED;
	if (pool->needs[finding->payout].linked_orders > 0)
		finding->reason = WR_LINKS_DO_NOT_ADD_UP;
	else
		finding->reason = candidates->open_count > 0 ? WR_NO_SET : WR_NO_CANDIDATES;
	if (nearest.orders.count == 0)
		return WR_OK;
	finding->explanations[finding->explanation_count++] = nearest;
	finding->unexplained = nearest.residual;

	/* Without links, the nearest set is a guess, and so is the refund that it would need. */
	if (nearest.residual < 0 && finding->reason == WR_LINKS_DO_NOT_ADD_UP)
		finding->fetch.kind = WR_FETCH_ADJUSTMENT;
	return WR_OK;
}

/* Its own links show that the payout draws on orders which the search passes over. */
static bool is_compromised(const struct wr_need *need)
{
	return need->batch != WR_ANY_BATCH &&
	       (need->batch < need->first_batch || need->batch >= need->end_batch);
}

int wr_describe_open(struct wr_payout_finding *finding, struct wr_pool *pool,
		     struct wr_arena *scratch)
{
	struct wr_candidates candidates;
	struct wr_search_matches matches = {0};
	int status = wr_candidates_gather(&candidates, pool, scratch, finding->payout);

	if (status == WR_OK)
		status = wr_space_of_search(&finding->space, pool, scratch, &candidates);
	if (status == WR_OK)
		status = wr_search_matches(&matches, scratch, &candidates, MOST_MATCHES);
	for (size_t i = 0; status == WR_OK && i < matches.count && i < WR_MOST_EXPLANATIONS; i++)
		status = wr_pool_explain(&finding->explanations[finding->explanation_count++], pool,
					 finding->payout, matches.sets[i]);
	if (status != WR_OK)
		return status;
	if (is_compromised(&pool->needs[finding->payout]))
		finding->space.integrity = WR_SPACE_COMPROMISED;
	finding->verdict = WR_INSUFFICIENT;
	finding->reason = WR_TOO_MANY_CANDIDATES;
	finding->match_count = matches.count;
	finding->is_complete = matches.is_complete;
	finding->unexplained = pool->books->payouts[finding->payout].net;
	finding->fetch.kind = WR_FETCH_PAYOUT_REPORT;
	if (matches.count > 1)
		return describe_ambiguous(finding, pool, scratch, &matches);
	if (matches.is_complete && matches.count == 0)
		return describe_contradicted(finding, pool, scratch, &candidates);
	if (matches.is_complete)
		describe_single(finding, pool, matches.sets[0]);
	return WR_OK;
}
