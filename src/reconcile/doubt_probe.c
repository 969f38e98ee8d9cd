/* Tries the open payouts under other terms than the declared ones. */
#include <math.h>
#include <string.h>

#include "reconcile/doubt.h"
#include "reconcile/parallel.h"
#include "reconcile/prove_rules.h"

/* The rates tried, in basis points. */
#define RATE_STEP 5
#define MOST_RATE 1000
#define RATE_COUNT (MOST_RATE / RATE_STEP + 1)
#define WHOLE 10000.0

struct probe {
	const struct wr_pool *declared;
	struct wr_pool other;
	struct wr_doubt_evidence *evidence; /* for each payout */
};

static bool is_worth_probing(const struct wr_pool *pool, size_t payout)
{
	const struct wr_need *need = &pool->needs[payout];

	return !need->is_proved && need->batch == WR_ANY_BATCH && need->linked_orders == 0;
}

/* Where a match of any size would be rare, that is the test; elsewhere, one of one or two orders.
 */
static int weigh(struct wr_doubt_evidence *out, struct wr_arena *scratch,
		 const struct wr_candidates *declared, const struct wr_candidates *other)
{
	struct wr_small_matches small = wr_search_small(declared);
	struct wr_search_matches matches = {0};
	struct wr_near_sums near = {0};
	int status = WR_OK;

	if (small.singles + small.pairs > 0 || declared->is_over_limit)
		return WR_OK;
	small = wr_search_small(other);
	out->seen = small.singles + small.pairs > 0;
	out->expected = wr_chance_lambda(&small.chance, wr_search_tolerance(other, 2));
	status = wr_search_matches(&matches, scratch, declared, 1);
	if (status == WR_OK && matches.is_complete)
		status = wr_search_near(&near, scratch, other, 0, WR_RARE);
	if (status != WR_OK || !near.is_complete)
		return status;
	status = wr_search_matches(&matches, scratch, other, 1);
	out->seen = matches.count;
	out->expected = wr_chance_lambda(&near.all, wr_search_tolerance(other, 2));
	return status;
}

static int probe_one(void *context, size_t payout, struct wr_arena *scratch)
{
	struct probe *probe = context;
	struct wr_candidates declared;
	struct wr_candidates other;

	if (!is_worth_probing(probe->declared, payout))
		return WR_OK;
	if (wr_candidates_gather(&declared, probe->declared, scratch, payout) != WR_OK ||
	    wr_candidates_gather(&other, &probe->other, scratch, payout) != WR_OK)
		return WR_NO_MEMORY;
	return weigh(&probe->evidence[payout], scratch, &declared, &other);
}

int wr_probe_terms(struct wr_doubt_evidence *out, const struct wr_pool *pool,
		   const struct wr_terms *terms)
{
	struct wr_arena scratch = {0};
	struct wr_books books = *pool->books;
	struct probe probe = {
		pool, .evidence = wr_arena_array(&scratch, books.payout_count, sizeof(*out))};
	struct wr_jobs jobs = {probe_one, &probe, books.payout_count};

	books.terms = *terms;
	*out = (struct wr_doubt_evidence){0};

	int status = probe.evidence ? wr_pool_open(&probe.other, &scratch, &books) : wr_no_memory();

	if (status == WR_OK) {
		memcpy(probe.other.is_taken, pool->is_taken,
		       (books.order_count + books.adjustment_count) * sizeof(bool));
		wr_pool_advance(&probe.other);
		status = wr_parallel(&jobs);
	}
	for (size_t i = 0; status == WR_OK && i < books.payout_count; i++) {
		if (out->seen == 0)
			out->example = i;
		out->seen += probe.evidence[i].seen;
		out->expected += fmin(1, probe.evidence[i].expected);
	}
	wr_arena_free(&scratch);
	return status;
}

/* The evidence for each rate of one method. */
struct ballot {
	const struct wr_pool *pool;
	const struct wr_fee *declared;
	struct wr_doubt_evidence rates[RATE_COUNT];
	struct wr_chance chance;
};

static void vote(struct ballot *ballot, size_t payout, const struct wr_order *order)
{
	const struct wr_terms *terms = &ballot->pool->books->terms;
	int64_t amount = ballot->pool->needs[payout].amount;
	struct wr_fee fee = *ballot->declared;
	double fee_paid =
		(double)(order->gross - amount) / (1 + (double)terms->tax_basis_points / WHOLE);
	double steps =
		round((fee_paid - (double)fee.fixed) / (double)order->gross * WHOLE / RATE_STEP);

	if (order->has_stated_charges || strcmp(order->method, fee.method) != 0)
		return;
	wr_chance_count(&ballot->chance, order->net - amount);
	if (steps < 0 || steps * RATE_STEP > MOST_RATE)
		return;
	fee.basis_points = (int64_t)steps * RATE_STEP;

	struct wr_charges charges = wr_terms_charges(terms, &fee, order->gross);
	struct wr_doubt_evidence *rate = &ballot->rates[(size_t)steps];

	if (order->gross - charges.fee - charges.tax == amount && order->net != amount &&
	    (rate->seen == 0 || rate->example != payout)) {
		rate->seen++;
		rate->example = payout;
	}
}

static int hold_ballot(struct ballot *ballot, struct wr_arena *scratch, size_t payout)
{
	const struct wr_pool *pool = ballot->pool;
	const struct wr_need *need = &pool->needs[payout];
	struct wr_candidates candidates;
	int status = wr_candidates_gather(&candidates, pool, scratch, payout);

	if (status != WR_OK || candidates.is_over_limit || wr_search_small(&candidates).singles > 0)
		return status;
	for (size_t i = need->first_batch; i < need->end_batch; i++) {
		for (size_t j = 0; j < pool->batches[i].open_count; j++)
			vote(ballot, payout, &pool->books->orders[pool->batches[i].open[j]]);
	}
	return WR_OK;
}

int wr_probe_fees(struct wr_doubt_evidence *out, struct wr_fee *fee, const struct wr_pool *pool)
{
	const struct wr_terms *terms = &pool->books->terms;
	struct wr_arena scratch = {0};
	int status = WR_OK;

	*out = (struct wr_doubt_evidence){0};
	for (size_t method = 0; status == WR_OK && method < terms->fee_count; method++) {
		struct ballot ballot = {pool, &terms->fees[method]};

		for (size_t i = 0; status == WR_OK && i < pool->books->payout_count; i++) {
			if (is_worth_probing(pool, i))
				status = hold_ballot(&ballot, &scratch, i);
			wr_arena_reset(&scratch);
		}
		for (size_t i = 0; i < RATE_COUNT; i++) {
			if (ballot.rates[i].seen <= out->seen)
				continue;
			*out = ballot.rates[i];
			out->expected =
				fmax(wr_chance_lambda(&ballot.chance, 0), 1.0 / (2 * WR_NEAR + 1));
			*fee = (struct wr_fee){ballot.declared->method, (int64_t)i * RATE_STEP};
		}
	}
	wr_arena_free(&scratch);
	return status;
}

int wr_probe_days(struct wr_doubt_days *out, struct wr_pool *pool)
{
	struct wr_inference inferences[WR_MOST_PARTS];
	struct wr_arena scratch = {0};
	size_t next = 0;
	int status = WR_OK;

	*out = (struct wr_doubt_days){0};
	for (size_t i = 0; status == WR_OK && i < pool->batch_count; i++) {
		const struct wr_batch *batch = &pool->batches[i];
		struct wr_closing closing = {.inferences = inferences};
		bool is_done = batch->is_closed || batch->open_count == 0;

		while (next < pool->books->payout_count &&
		       pool->payouts[next].day < batch->first_due)
			next++;
		if (next == pool->books->payout_count || pool->payouts[next].day > batch->first_due)
			continue;
		if (!is_done)
			status = wr_close_day(&closing, pool, &scratch, i, false);
		wr_arena_reset(&scratch);
		out->paid++;
		out->decided += closing.closure.lambda <= WR_MOST_CLOSED_DAY_LAMBDA;
		out->adding_up += is_done || closing.wanted.count > 0;
	}
	wr_arena_free(&scratch);
	return status;
}
