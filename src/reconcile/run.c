#include "reconcile/run.h"

#include "reconcile/calibration.h"
#include "reconcile/prove.h"

static void report_sampling(void *context, size_t done, size_t total)
{
	wr_stage_report(context, "sampling", done, total);
}

static int guess(struct wr_payout_findings *findings, struct wr_arena *arena,
		 const struct wr_run *run)
{
	struct wr_stage_progress progress = run->progress;
	struct wr_likely_question question = {.books = run->books,
					      .proved_in =
						      wr_proved_in(arena, run->books, findings),
					      .effort = run->effort,
					      .progress = report_sampling,
					      .context = &progress};
	struct wr_likely *guesses = NULL;

	if (question.proved_in == NULL)
		return wr_no_memory();

	int status =
		wr_likely_learn(&question.model, arena, run->calibration, run->calibration_count);

	if (status == WR_OK)
		status = wr_likely_guess(&guesses, arena, &question);
	if (status != WR_OK)
		return status;
	findings->is_calibrated = wr_likely_is_calibrated(question.model);
	for (size_t i = 0; i < findings->count; i++)
		findings->items[i].likely = guesses[i];
	return WR_OK;
}

int wr_reconcile(struct wr_payout_findings *out, struct wr_arena *arena, const struct wr_run *run)
{
	struct wr_calibration calibration;
	int status = wr_prove_payouts(out, arena, run->books, &run->progress);

	if (status == WR_OK)
		status = wr_calibrate(&calibration, out, arena, run);
	if (status != WR_OK)
		return status;
	for (size_t i = 0; i < out->count; i++)
		out->items[i].price =
			wr_price_finding(run->books, &out->items[i],
					 wr_calibration_tally(&calibration, &out->items[i]));
	return guess(out, arena, run);
}
