#include "reconcile/calibration.h"

#include <math.h>
#include <string.h>

#include "reconcile/doubt.h"
#include "reconcile/prove.h"

/* In orders a day. Below this, books count as equally sparse. */
#define SPARSE 25.0
#define MOST_DENSITY_RATIO 2

/* Above the 100 of prices in whole rupees. */
#define MOST_GRAIN_RATIO 200

/* Rare matches share the closed days' record only once this many were tried, and none was false. */
#define FEWEST_RARE_MATCHES 10

/* The unlinked orders of the average day that has any. */
static int measure_density(double *out, struct wr_arena *arena, const struct wr_books *books)
{
	struct wr_books by_day = *books;
	struct wr_pool pool;
	size_t orders = 0;
	size_t days = 0;

	by_day.terms.one_day_per_payout = true;

	int status = wr_pool_open(&pool, arena, &by_day);

	for (size_t i = 0; status == WR_OK && i < pool.batch_count; i++) {
		orders += pool.batches[i].open_count;
		days += pool.batches[i].open_count > 0;
	}
	*out = days > 0 ? fmax(SPARSE, (double)orders / (double)days) : SPARSE;
	return status;
}

/* Null if inferences on the one say something of inferences on the other. */
static const char *difference(const struct wr_books *books, const struct wr_books *known,
			      double density_ratio)
{
	const struct wr_terms *ours = &books->terms;
	const struct wr_terms *theirs = &known->terms;

	if (ours->one_day_per_payout != theirs->one_day_per_payout)
		return "another one-day rule";
	if (ours->tolerance != theirs->tolerance)
		return "another tolerance";
	if (ours->longest_lag - ours->usual_lag != theirs->longest_lag - theirs->usual_lag)
		return "another range of lags";
	if (wr_chance_grain(books) > MOST_GRAIN_RATIO * wr_chance_grain(known))
		return "far fewer round or repeated prices";
	if (density_ratio > MOST_DENSITY_RATIO)
		return "under half as many orders a day";
	return density_ratio * MOST_DENSITY_RATIO < 1 ? "over twice as many orders a day" : NULL;
}

static void count(struct wr_proof_tally *tally, bool is_wrong)
{
	tally->trials++;
	tally->wrong += is_wrong;
}

/* A join is no less sure than an inference, so every proof vouches for joins. */
static void count_proof(struct wr_calibration *out, enum wr_proof_rule rule, bool is_wrong)
{
	count(&out->joined, is_wrong);
	if (rule == WR_BY_CLOSED_DAY || rule == WR_BY_RARE_MATCH)
		count(&out->inferred, is_wrong);
	if (rule == WR_BY_RARE_MATCH)
		count(&out->rare_match, is_wrong);
	if (rule == WR_BY_LONE_ORDER)
		count(&out->lone_order, is_wrong);
}

static int score(struct wr_calibration *out, struct wr_arena *scratch, const struct wr_truth *truth,
		 const struct wr_payout_findings *findings, bool is_alike)
{
	const struct wr_books *books = &truth->books;
	size_t *proved_in = wr_proved_in(scratch, books, findings);
	bool *is_wrong = wr_arena_array(scratch, books->payout_count, sizeof(bool));

	if (proved_in == NULL || is_wrong == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < books->order_count; i++) {
		if (proved_in[i] != truth->payout_of[i] && proved_in[i] != WR_NO_RECORD)
			is_wrong[proved_in[i]] = true;
		if (proved_in[i] != truth->payout_of[i] && truth->payout_of[i] != WR_NO_RECORD)
			is_wrong[truth->payout_of[i]] = true;
	}
	for (size_t i = 0; i < findings->count; i++) {
		const struct wr_payout_proof *proof = findings->items[i].proof;

		if (proof == NULL || (proof->assumptions & WR_ASSUMES_CHOICE))
			continue;
		if (is_alike || wr_proof_rule_is_join(proof->rule))
			count_proof(out, proof->rule, is_wrong[i]);
	}
	return WR_OK;
}

static bool have_same_amounts(const struct wr_books *one, const struct wr_books *other)
{
	bool is_same = one->payout_count == other->payout_count;

	for (size_t i = 0; is_same && i < one->payout_count; i++)
		is_same = one->payouts[i].net == other->payouts[i].net;
	return is_same;
}

/* The same proofs, counted twice, would narrow the bound for nothing. */
static bool is_repeated(const struct wr_run *run, size_t index)
{
	for (size_t i = 0; i < index; i++) {
		if (have_same_amounts(&run->calibration[i].books, &run->calibration[index].books))
			return true;
	}
	return false;
}

static bool do_days_close(const struct wr_payout_findings *findings)
{
	for (size_t i = 0; i < findings->warning_count; i++) {
		if (strcmp(findings->warnings[i].code, WR_DAYS_DO_NOT_CLOSE) == 0)
			return false;
	}
	return true;
}

static int use_truth(struct wr_calibration *out, const char **unlike, const struct wr_run *run,
		     size_t index, bool our_days_close)
{
	const struct wr_truth *truth = &run->calibration[index];
	struct wr_payout_findings findings;
	struct wr_arena scratch = {0};
	double ours = 0;
	double theirs = 0;

	if (is_repeated(run, index)) {
		*unlike = "the same payouts as an earlier one";
		return WR_OK;
	}

	int status = measure_density(&ours, &scratch, run->books);

	if (status == WR_OK)
		status = measure_density(&theirs, &scratch, &truth->books);
	if (status == WR_OK)
		status = wr_prove_payouts(&findings, &scratch, &truth->books, NULL);
	if (status == WR_OK) {
		*unlike = difference(run->books, &truth->books, ours / theirs);
		if (*unlike == NULL && !our_days_close && do_days_close(&findings))
			*unlike = "far more days that add up to their payouts";
		status = score(out, &scratch, truth, &findings, *unlike == NULL);
	}
	wr_arena_free(&scratch);
	return status;
}

int wr_calibrate(struct wr_calibration *out, struct wr_payout_findings *findings,
		 struct wr_arena *arena, const struct wr_run *run)
{
	int status = WR_OK;

	*out = (struct wr_calibration){{"inferred"}, {"joined"}, {"rare_match"}, {"lone_order"}};
	for (size_t i = 0; status == WR_OK && i < run->calibration_count; i++) {
		const char *unlike = NULL;

		status = use_truth(out, &unlike, run, i, do_days_close(findings));
		if (status == WR_OK && unlike != NULL)
			status = wr_findings_warn(
				findings, arena, "calibration_unlike",
				wr_arena_printf(
					arena,
					"Calibration folder %zu has %s, so it does not vouch for "
					"what this run infers.",
					i + 1, unlike));
		wr_stage_report(&run->progress, "calibrating", i + 1, run->calibration_count);
	}
	return status;
}

const struct wr_proof_tally *wr_calibration_tally(const struct wr_calibration *calibration,
						  const struct wr_payout_finding *finding)
{
	const struct wr_payout_proof *proof = finding->proof;
	const struct wr_proof_tally *rare = &calibration->rare_match;

	if (proof == NULL || proof->rule == WR_BY_CLOSED_DAY)
		return &calibration->inferred;
	if (wr_proof_rule_is_join(proof->rule))
		return &calibration->joined;
	if (proof->rule == WR_BY_LONE_ORDER)
		return &calibration->lone_order;
	return rare->trials >= FEWEST_RARE_MATCHES && rare->wrong == 0 ? &calibration->inferred
								       : rare;
}
