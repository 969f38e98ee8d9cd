/* Writes out what a rule inferred as a proof. */
#include "reconcile/prove_steps.h"
#include "reconcile/subset.h"

static unsigned assumptions_of(const struct wr_pool *pool, enum wr_proof_rule rule,
			       bool follows_others)
{
	unsigned assumptions = pool->uses_choices ? WR_ASSUMES_CHOICE : 0;

	if (wr_proof_rule_is_join(rule))
		return assumptions;
	assumptions |= WR_ASSUMES_LAG | WR_ASSUMES_NO_COINCIDENCE;
	if (pool->books->terms.one_day_per_payout)
		assumptions |= WR_ASSUMES_ONE_DAY;
	if (rule == WR_BY_CLOSED_DAY)
		assumptions |= WR_ASSUMES_NOTHING_CANCELS;
	if (rule == WR_BY_LONE_ORDER)
		assumptions |= WR_ASSUMES_LARGER_SETS_ARE_CHANCE;
	return follows_others ? assumptions | WR_ASSUMES_EARLIER_PROOFS : assumptions;
}

static void add_totals(struct wr_payout_proof *proof, const struct wr_books *books)
{
	struct wr_journal_sums sums =
		wr_sums_of(books, proof->payout, &proof->orders, &proof->adjustments);

	proof->gross = sums.gross;
	proof->fee = sums.fee;
	proof->tax = sums.tax;
	proof->adjustment = sums.kept_back;
	proof->residual = wr_journal_residual(&sums);
	proof->net = sums.payout - proof->residual;
	proof->tolerance = books->terms.tolerance * (int64_t)proof->orders.count;
}

/* `closure` is null except for a closed day. The finding must have its space already. */
static int record(struct wr_proving *proving, const struct wr_inference *inference,
		  const struct wr_closure *closure)
{
	struct wr_pool *pool = &proving->pool;
	struct wr_payout_finding *finding = &proving->findings->items[inference->payout];
	struct wr_payout_proof *proof = wr_arena_alloc(pool->arena, sizeof(*proof));
	struct wr_explanation *set = &finding->explanations[0];
	bool is_join = wr_proof_rule_is_join(inference->rule);

	if (proof == NULL ||
	    wr_pool_explain(set, pool, inference->payout, inference->records) != WR_OK)
		return wr_no_memory();
	*proof = (struct wr_payout_proof){
		.payout = inference->payout,
		.rule = inference->rule,
		.assumptions = assumptions_of(pool, inference->rule,
					      pool->step > proving->first_inference),
		.lambda = inference->lambda,
		.solver = is_join ? "join" : WR_SUBSET_SOLVER,
		.orders = set->orders,
		.adjustments = set->adjustments,
		.step = pool->step,
		.day = closure ? closure->day : 0,
		.with = closure ? closure->payouts : (struct wr_set){0},
		.depth = inference->depth,
	};
	add_totals(proof, pool->books);
	finding->verdict = WR_PROVEN;
	finding->proof = proof;
	finding->explanation_count = 1;
	finding->match_count = 1;
	finding->is_complete = inference->rule != WR_BY_LONE_ORDER;
	for (size_t i = 0; i < inference->records.count; i++)
		pool->is_taken[inference->records.items[i]] = true;
	pool->needs[inference->payout].is_proved = true;
	return WR_OK;
}

int wr_prove_by_links(struct wr_proving *proving, size_t payout)
{
	struct wr_inference inference = {.payout = payout,
					 .rule = proving->pool.uses_choices ? WR_BY_CHOICE
									    : WR_BY_REFERENCE};
	int status =
		wr_space_of_links(&proving->findings->items[payout].space, &proving->pool, payout);

	return status == WR_OK ? record(proving, &inference, NULL) : status;
}

int wr_prove_by_match(struct wr_proving *proving, const struct wr_inference *inference)
{
	struct wr_arena scratch = {0};
	struct wr_candidates candidates;
	int status = wr_candidates_gather(&candidates, &proving->pool, &scratch, inference->payout);

	if (status == WR_OK)
		status = wr_space_of_search(&proving->findings->items[inference->payout].space,
					    &proving->pool, &scratch, &candidates);
	wr_arena_free(&scratch);
	return status == WR_OK ? record(proving, inference, NULL) : status;
}

static int add_closure(struct wr_proving *proving, struct wr_closure closure)
{
	struct wr_payout_findings *findings = proving->findings;
	struct wr_pool *pool = &proving->pool;
	size_t *adjustments =
		wr_arena_array(pool->arena, closure.adjustments.count, sizeof(size_t));

	findings->closures = wr_arena_extend(pool->arena, findings->closures,
					     findings->closure_count, sizeof(closure));
	if (findings->closures == NULL || adjustments == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < closure.adjustments.count; i++)
		adjustments[i] = closure.adjustments.items[i] - pool->books->order_count;
	closure.adjustments.items = adjustments;
	closure.step = pool->step;
	findings->closures[findings->closure_count++] = closure;
	return WR_OK;
}

int wr_prove_by_closing(struct wr_proving *proving, const struct wr_closing *closing, size_t batch)
{
	struct wr_pool *pool = &proving->pool;
	int status = add_closure(proving, closing->closure);

	pool->batches[batch].is_closed = true;
	for (size_t i = 0; status == WR_OK && i < closing->closure.payouts.count; i++) {
		const struct wr_inference *inference = &closing->inferences[i];

		pool->needs[closing->closure.payouts.items[i]].batch = batch;
		if (!inference->holds || proving->barred[inference->payout] != WR_NOT_OPEN)
			continue;
		status = wr_space_of_batch(&proving->findings->items[inference->payout].space, pool,
					   inference->payout, batch);
		if (status == WR_OK)
			status = record(proving, inference, &closing->closure);
	}
	return status;
}
