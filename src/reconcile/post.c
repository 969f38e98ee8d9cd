#include "reconcile/post.h"

#include <stdlib.h>

#include "base/json_row.h"
#include "door/door.h"
#include "reconcile/checker.h"

const char *const wr_post_status_names[] = {
	"unproved", "unpriced", "not-tried", "refused",  "posted", "already-posted",
	"held",     "narrowed", "blocked",   "conflict", NULL,
};

/* A list that lacks an item ran out of memory, and is released. */
static json_t *whole_list(json_t *list, size_t count)
{
	if (json_array_size(list) == count)
		return list;
	json_decref(list);
	return NULL;
}

static json_t *describe_orders(const struct wr_books *books, const struct wr_set *set)
{
	json_t *list = json_array();

	for (size_t i = 0; i < set->count; i++) {
		const struct wr_order *order = &books->orders[set->items[i]];

		json_array_append_new(list, json_pack("{s:s, s:I, s:I, s:I}", "id", order->id,
						      "gross", (json_int_t)order->gross, "fee",
						      (json_int_t)order->fee, "tax",
						      (json_int_t)order->tax));
	}
	return whole_list(list, set->count);
}

static json_t *describe_adjustments(const struct wr_books *books, const struct wr_set *set)
{
	json_t *list = json_array();

	for (size_t i = 0; i < set->count; i++) {
		const struct wr_adjustment *adjustment = &books->adjustments[set->items[i]];

		json_array_append_new(list, json_pack("{s:s, s:I}", "id", adjustment->id, "amount",
						      (json_int_t)adjustment->amount));
	}
	return whole_list(list, set->count);
}

static json_t *describe_proof(const struct wr_payout_finding *finding)
{
	const struct wr_payout_proof *proof = finding->proof;
	const char *names[WR_ASSUMPTION_COUNT];
	struct wr_texts assumptions = {names};

	for (unsigned bit = 0; bit < WR_ASSUMPTION_COUNT; bit++) {
		if ((proof->assumptions & (1U << bit)) != 0)
			names[assumptions.count++] = wr_assumption_name(bit);
	}
	return json_pack(
		"{s:s, s:s, s:s, s:o, s:I}", "verdict", wr_finding_verdict_name(finding->verdict),
		"rule", wr_proof_rule_name(proof->rule), "solver", proof->solver, "assumptions",
		wr_json_from_texts(&assumptions), "tolerance", (json_int_t)proof->tolerance);
}

static json_t *describe_posting(const struct wr_books *books, size_t place,
				const struct wr_payout_finding *finding)
{
	const struct wr_payout *payout = &books->payouts[place];
	const struct wr_payout_proof *proof = finding->proof;
	struct wr_journal_sums sums = wr_sums_of(books, place, &proof->orders, &proof->adjustments);
	struct wr_journal_entry entry = wr_journal_compose(&sums);
	struct wr_json_row row = {json_object()};
	char date[WR_DAY_SIZE];

	wr_json_row_text(&row, "settlement", payout->id);
	wr_json_row_text(&row, "date", wr_day_text(date, payout->settled));
	wr_json_row_text(&row, "currency", books->terms.currency);
	wr_json_row_set(&row, "amount", json_integer(payout->net));
	wr_json_row_text(&row, "utr", payout->utr);
	wr_json_row_text(&row, "credit", payout->credit);
	wr_json_row_set(&row, "orders", describe_orders(books, &proof->orders));
	wr_json_row_set(&row, "adjustments", describe_adjustments(books, &proof->adjustments));
	wr_json_row_set(&row, "lines", wr_journal_lines(&entry));
	wr_json_row_set(&row, "proof", describe_proof(finding));
	wr_json_row_set(&row, "price",
			json_pack("{s:s, s:s}", "action",
				  wr_posting_action_name(finding->price.action), "why",
				  finding->price.why));
	return row.json;
}

static int read_answer(struct wr_post_result *out, struct wr_arena *arena, const json_t *answer)
{
	int status = wr_json_position(answer, "status", wr_post_status_names);

	if (status < WR_POST_POSTED)
		return wr_fail(WR_UNAVAILABLE, "the answer to a posting has an unknown status");
	*out = (struct wr_post_result){
		.status = (enum wr_post_status)status,
		.entry = wr_json_text(answer, "entry"),
		.review = wr_json_text(answer, "reviewId"),
		.detail = wr_json_text(answer, "detail"),
	};
	if (status != WR_POST_ALREADY_POSTED && status != WR_POST_CONFLICT)
		out->decision = wr_json_text(answer, "id");
	return wr_json_to_texts(&out->reasons, arena, wr_json_get(answer, "reasonCodes"));
}

static int post_one(struct wr_post_result *out, struct wr_arena *arena,
		    const struct wr_post_job *job, const struct wr_checker *checker, size_t payout)
{
	json_t *answer = NULL;
	int status = wr_checker_check(checker, payout);

	if (status == WR_OK) {
		status = wr_door_call(
			&answer, job->client, arena, "posting-add",
			describe_posting(job->books, payout, &job->findings->items[payout]));
	}
	if (status == WR_OK)
		return read_answer(out, arena, answer);

	/* These are about one payout. Any other fault would meet the next one too. */
	if (status != WR_REFUSED && status != WR_INVALID && status != WR_TOO_LARGE)
		return status;
	out->status = WR_POST_REFUSED;
	out->detail = wr_arena_string(arena, wr_error_message());
	return out->detail == NULL ? wr_no_memory() : WR_OK;
}

static int compare_dates(const void *left, const void *right, void *context)
{
	const struct wr_payout *payouts = context;
	size_t first = *(const size_t *)left;
	size_t second = *(const size_t *)right;

	if (payouts[first].settled != payouts[second].settled)
		return payouts[first].settled < payouts[second].settled ? -1 : 1;
	return (first > second) - (first < second);
}

const size_t *wr_post_sequence(struct wr_arena *arena, const struct wr_books *books)
{
	size_t *places = wr_arena_array(arena, books->payout_count + 1, sizeof(*places));

	if (places == NULL)
		return NULL;
	for (size_t i = 0; i < books->payout_count; i++)
		places[i] = i;
	qsort_r(places, books->payout_count, sizeof(*places), compare_dates, books->payouts);
	return places;
}

static struct wr_post_result before_posting(const struct wr_payout_finding *finding)
{
	if (finding->verdict != WR_PROVEN)
		return (struct wr_post_result){WR_POST_UNPROVED};
	if (finding->price.action == WR_POSTING_BLOCK)
		return (struct wr_post_result){WR_POST_UNPRICED, .detail = finding->price.why};
	return (struct wr_post_result){WR_POST_NOT_TRIED};
}

int wr_post_all(struct wr_post_result **out, struct wr_arena *arena, const struct wr_post_job *job)
{
	size_t count = job->findings->count;
	struct wr_post_result *results = wr_arena_array(arena, count + 1, sizeof(*results));
	const size_t *sequence = wr_post_sequence(arena, job->books);
	struct wr_checker *checker = NULL;

	if (results == NULL || sequence == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < count; i++)
		results[i] = before_posting(&job->findings->items[i]);
	*out = results;

	int status = wr_checker_open(&checker, arena, job->books, job->findings);

	for (size_t i = 0; status == WR_OK && i < count; i++) {
		struct wr_post_result *result = &results[sequence[i]];

		if (job->progress.report != NULL)
			job->progress.report(job->progress.context, (int64_t)i, (int64_t)count);
		if (result->status == WR_POST_NOT_TRIED)
			status = post_one(result, arena, job, checker, sequence[i]);
	}
	return status;
}
