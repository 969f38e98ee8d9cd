#include "reconcile/likely.h"

#include <stdlib.h>

#include "reconcile/likely/sample.h"
#include "reconcile/set.h"

#define POOR_FIT 0.8

static int add_order(struct wr_likely *guess, struct wr_arena *arena, size_t order)
{
	size_t *orders =
		wr_arena_extend(arena, (size_t *)guess->orders, guess->order_count, sizeof(order));

	if (orders == NULL)
		return wr_no_memory();
	orders[guess->order_count++] = order;
	guess->orders = orders;
	return WR_OK;
}

/* Gives each payout its proved or linked orders, as if they were certain to be all. */
static int start_guesses(struct wr_likely *guesses, struct wr_arena *arena,
			 const struct wr_likely_question *question)
{
	const struct wr_books *books = question->books;
	int status = WR_OK;

	for (size_t i = 0; i < books->payout_count; i++)
		guesses[i] = (struct wr_likely){.probability = 1, .confused_with = WR_NO_RECORD};
	for (size_t i = 0; i < books->order_count && status == WR_OK; i++) {
		size_t payout = question->proved_in != NULL ? question->proved_in[i] : WR_NO_RECORD;

		if (payout == WR_NO_RECORD && books->orders[i].link != WR_UNLINKED)
			payout = books->orders[i].payout;
		if (payout != WR_NO_RECORD)
			status = add_order(&guesses[payout], arena, i);
	}
	return status;
}

static int finish_guess(struct wr_likely *guess, struct wr_arena *arena,
			const struct wr_puzzle *puzzle, const struct wr_best *best)
{
	int status = WR_OK;

	if (best->rival != WR_NO_RECORD)
		guess->confused_with = puzzle->claims[best->rival].payout;
	if (best->set == NULL)
		guess->order_count = 0;
	for (size_t i = 0; best->set != NULL && i < best->set->size && status == WR_OK; i++)
		status = add_order(guess, arena, best->set->orders[i]);
	guess->probability = guess->order_count > 0 ? best->probability : 0;
	if (guess->order_count > 0)
		qsort((size_t *)guess->orders, guess->order_count, sizeof(size_t),
		      wr_compare_places);
	return status;
}

/* Where few payouts add up, a match is less often real and a gap more often: both cut the odds. */
static double discounted(double probability, double fit)
{
	double kept = probability * fit * fit;

	return kept / (kept + 1 - probability);
}

static int finish_guesses(struct wr_likely *guesses, struct wr_arena *arena,
			  const struct wr_sampling *sampling)
{
	const struct wr_puzzle *puzzle = &sampling->puzzle;
	double fit = wr_sampling_fit(sampling);
	struct wr_arena scratch = {0};
	int status = WR_OK;

	for (size_t i = 0; i < puzzle->claim_count && status == WR_OK; i++) {
		struct wr_best best;

		wr_arena_reset(&scratch);
		status = wr_votes_best(&best, &scratch, sampling->tallies, WR_CHAINS, i);
		if (status != WR_OK)
			break;
		best.probability = discounted(best.probability, fit);
		status = finish_guess(&guesses[puzzle->claims[i].payout], arena, puzzle, &best);
	}
	wr_arena_free(&scratch);
	return status;
}

/* Books that do not fit the rule of one day a payout are sampled again without it. */
static int sample(struct wr_sampling *sampling, const struct wr_likely_question *question)
{
	*sampling = (struct wr_sampling){question, !question->books->terms.one_day_per_payout};

	int status = wr_sampling_run(sampling);
	size_t jobs = sampling->job_count;

	if (status != WR_OK || sampling->spanning || wr_sampling_fit(sampling) >= POOR_FIT)
		return status;
	wr_sampling_free(sampling);
	*sampling = (struct wr_sampling){question, true, jobs};
	return wr_sampling_run(sampling);
}

int wr_likely_guess(struct wr_likely **out, struct wr_arena *arena,
		    const struct wr_likely_question *question)
{
	struct wr_sampling sampling = {0};

	if (question->effort > WR_LIKELY_MOST_EFFORT)
		return wr_fail(WR_INVALID, "the effort must be at most %d", WR_LIKELY_MOST_EFFORT);
	*out = wr_arena_array(arena, question->books->payout_count, sizeof(**out));
	if (*out == NULL)
		return wr_no_memory();

	int status = start_guesses(*out, arena, question);

	if (status == WR_OK)
		status = sample(&sampling, question);
	if (status == WR_OK)
		status = finish_guesses(*out, arena, &sampling);
	wr_sampling_free(&sampling);
	return status;
}
