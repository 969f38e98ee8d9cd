#include "reconcile/advice.h"

#include <stdlib.h>

#include "base/time.h"

#define MOST_CANDIDATES 1000

/* After so many payouts without an answer, an endpoint is left in peace. */
#define MOST_FAULTS_IN_A_ROW 3

const char *const wr_advice_status_names[] = {
	"unneeded", "selected", "refused", "no-opinion", "rate-limited", "failed", "not-asked",
};

struct session {
	const struct wr_consultation *consultation;
	struct wr_arena *arena;
	struct wr_arena scratch; /* for one payout's question */
	int64_t deadline;
	size_t faults_in_a_row;
	enum wr_advice_status last_fault;
};

static const char *date_text(struct wr_arena *arena, wr_day day)
{
	char text[WR_DAY_SIZE];

	return wr_arena_string(arena, wr_day_text(text, day));
}

static int pose(struct wr_advisor_question *out, struct wr_arena *arena,
		const struct wr_books *books, const struct wr_payout_finding *finding)
{
	const struct wr_payout *payout = &books->payouts[finding->payout];
	const struct wr_set *pool = &finding->space.candidates;
	struct wr_advisor_candidate *candidates =
		wr_arena_array(arena, pool->count + 1, sizeof(*candidates));

	*out = (struct wr_advisor_question){
		.settlement = payout->id,
		.date = date_text(arena, payout->settled),
		.utr = payout->utr,
		.candidates = candidates,
		.candidate_count = pool->count,
	};
	if (candidates == NULL || out->date == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < pool->count; i++) {
		const struct wr_order *order = &books->orders[pool->items[i]];

		candidates[i] = (struct wr_advisor_candidate){order->id, order->customer,
							      date_text(arena, order->captured)};
		if (candidates[i].date == NULL)
			return wr_no_memory();
	}
	return wr_advisor_set_narration(out, arena, payout->narration);
}

static bool holds_all(const struct wr_set *set, const struct wr_books *books,
		      const struct wr_texts *ids)
{
	for (size_t i = 0; i < ids->count; i++) {
		size_t place = wr_books_find_order(books, ids->items[i]);

		if (set->count == 0 || bsearch(&place, set->items, set->count, sizeof(place),
					       wr_compare_places) == NULL)
			return false;
	}
	return true;
}

static bool adds_up(const struct wr_books *books, size_t payout,
		    const struct wr_explanation *explanation)
{
	struct wr_journal_sums sums =
		wr_sums_of(books, payout, &explanation->orders, &explanation->adjustments);

	return llabs(wr_journal_residual(&sums)) <=
	       books->terms.tolerance * (int64_t)explanation->orders.count;
}

/* The refusal, or null with `*selected` set. */
static const char *judge(size_t *selected, const struct wr_books *books,
			 const struct wr_payout_finding *finding, const struct wr_texts *ids)
{
	size_t holders = 0;

	if (!holds_all(&finding->space.candidates, books, ids))
		return "existence";
	for (size_t i = 0; i < finding->explanation_count; i++) {
		if (holds_all(&finding->explanations[i].orders, books, ids)) {
			holders++;
			*selected = i;
		}
	}
	if (holders != 1)
		return holders == 0 ? "consistency" : "uniqueness";
	return adds_up(books, finding->payout, &finding->explanations[*selected]) ? NULL : "kernel";
}

static int leave_unknown(struct wr_payout_advice *advice, struct wr_arena *arena,
			 enum wr_advice_status status, const char *detail)
{
	advice->status = status;
	advice->detail = wr_arena_string(arena, detail);
	return advice->detail == NULL ? wr_no_memory() : WR_OK;
}

static int take_round(struct wr_payout_advice *advice, struct session *session,
		      const struct wr_payout_finding *finding, struct wr_advisor_question *question)
{
	const struct wr_advisor *advisor = session->consultation->advisor;
	struct wr_advisor_step step = {0};
	bool is_rate_limited = false;

	if (wr_time_steady() >= session->deadline)
		return leave_unknown(advice, session->arena, WR_ADVICE_NOT_ASKED,
				     "the time allowed for advice ran out");
	question->refused = advice->steps;
	question->refused_count = advice->step_count;

	int status = advisor->propose(&step, &is_rate_limited, session->arena, advisor, question,
				      session->deadline);

	if (status == WR_NO_MEMORY)
		return status;
	if (status != WR_OK) {
		session->faults_in_a_row++;
		session->last_fault = is_rate_limited ? WR_ADVICE_RATE_LIMITED : WR_ADVICE_FAILED;
		return leave_unknown(advice, session->arena, session->last_fault,
				     wr_error_message());
	}
	session->faults_in_a_row = 0;
	advice->status = WR_ADVICE_NO_OPINION;
	if (step.orders.count > 0) {
		step.refusal = judge(&advice->selected, session->consultation->books, finding,
				     &step.orders);
		advice->status = step.refusal != NULL ? WR_ADVICE_REFUSED : WR_ADVICE_SELECTED;
	}
	advice->steps[advice->step_count++] = step;
	return WR_OK;
}

static int advise_on(struct wr_payout_advice *advice, struct session *session,
		     const struct wr_payout_finding *finding)
{
	struct wr_advisor_question question;

	if (finding->space.candidates.count > MOST_CANDIDATES)
		return leave_unknown(advice, session->arena, WR_ADVICE_NOT_ASKED,
				     "it has more than 1,000 candidates");
	if (session->faults_in_a_row >= MOST_FAULTS_IN_A_ROW)
		return leave_unknown(advice, session->arena, session->last_fault,
				     "not asked, since three calls in a row had no answer");

	int status = pose(&question, &session->scratch, session->consultation->books, finding);

	while (status == WR_OK) {
		status = take_round(advice, session, finding, &question);
		if (advice->status != WR_ADVICE_REFUSED || advice->step_count == WR_ADVICE_ROUNDS)
			break;
	}
	wr_arena_reset(&session->scratch);
	return status;
}

int wr_advice_seek(struct wr_payout_advice **out, struct wr_arena *arena,
		   const struct wr_consultation *consultation)
{
	const struct wr_payout_findings *findings = consultation->findings;
	const struct wr_progress *progress = &consultation->progress;
	struct session session = {consultation, arena,
				  .deadline = wr_time_steady() + consultation->patience};
	struct wr_payout_advice *advice =
		wr_arena_array(arena, findings->count + 1, sizeof(*advice));
	int status = advice == NULL ? wr_no_memory() : WR_OK;

	for (size_t i = 0; status == WR_OK && i < findings->count; i++) {
		if (findings->items[i].verdict != WR_AMBIGUOUS)
			continue;
		if (progress->report != NULL)
			progress->report(progress->context, (int64_t)i, (int64_t)findings->count);
		status = advise_on(&advice[i], &session, &findings->items[i]);
	}
	wr_arena_free(&session.scratch);
	*out = advice;
	return status;
}
