#include "reconcile/posting.h"

#include <stdlib.h>
#include <string.h>

#include "base/crypto.h"
#include "base/currency.h"
#include "base/date.h"
#include "base/json_row.h"
#include "base/json_shape.h"
#include "base/json_write.h"
#include "reconcile/finding.h"
#include "reconcile/money.h"

/* A reviewer reads no more, and a proposal has a size limit. Its digest binds the rest. */
#define MOST_IDS_PROPOSED 1000

static const struct wr_member posting_members[] = {
	{"settlement", WR_SHAPE_NAME, true},
	{"date", WR_SHAPE_NAME, true},
	{"currency", WR_SHAPE_NAME, true},
	{"amount", WR_SHAPE_ANY, true},
	{"utr", WR_SHAPE_NAME},
	{"credit", WR_SHAPE_NAME},
	{"orders", WR_SHAPE_LIST, true},
	{"adjustments", WR_SHAPE_LIST},
	{"lines", WR_SHAPE_LIST, true},
	{"proof", WR_SHAPE_OBJECT, true},
	{"price", WR_SHAPE_OBJECT, true},
	{NULL},
};
static const struct wr_member order_members[] = {
	{"id", WR_SHAPE_NAME, true},
	{"gross", WR_SHAPE_COUNT, true},
	{"fee", WR_SHAPE_COUNT, true},
	{"tax", WR_SHAPE_COUNT, true},
	{NULL},
};
static const struct wr_member adjustment_members[] = {
	{"id", WR_SHAPE_NAME, true},
	{"amount", WR_SHAPE_COUNT, true},
	{NULL},
};
static const struct wr_member proof_members[] = {
	{"verdict", WR_SHAPE_NAME, true},    {"rule", WR_SHAPE_NAME, true},
	{"solver", WR_SHAPE_NAME, true},     {"assumptions", WR_SHAPE_TEXT_LIST},
	{"tolerance", WR_SHAPE_COUNT, true}, {NULL},
};
static const struct wr_member price_members[] = {
	{"action", WR_SHAPE_NAME, true},
	{"why", WR_SHAPE_TEXT, true},
	{NULL},
};

static int add_amount(int64_t *sum, const json_t *record, const char *name)
{
	int64_t amount = wr_json_count(record, name, 0);

	if (amount > WR_LARGEST_AMOUNT)
		return wr_fail(WR_INVALID, "\"%s\" is more than %lld", name,
			       (long long)WR_LARGEST_AMOUNT);
	*sum += amount;
	return WR_OK;
}

static int read_order(struct wr_journal_sums *sums, const json_t *order)
{
	int status = wr_json_check(order, order_members, "an order");

	if (status == WR_OK)
		status = add_amount(&sums->gross, order, "gross");
	if (status == WR_OK)
		status = add_amount(&sums->fee, order, "fee");
	return status == WR_OK ? add_amount(&sums->tax, order, "tax") : status;
}

static int read_adjustment(struct wr_journal_sums *sums, const json_t *adjustment)
{
	int status = wr_json_check(adjustment, adjustment_members, "an adjustment");

	return status == WR_OK ? add_amount(&sums->kept_back, adjustment, "amount") : status;
}

static int read_records(struct wr_texts *ids, struct wr_journal_sums *sums, struct wr_arena *arena,
			const json_t *list, int (*add)(struct wr_journal_sums *, const json_t *))
{
	size_t count = json_array_size(list);
	int status = WR_OK;

	if (count > WR_POSTING_MOST_RECORDS)
		return wr_fail(WR_TOO_LARGE, "a posting holds at most %d records of one kind",
			       WR_POSTING_MOST_RECORDS);
	for (size_t i = 0; status == WR_OK && i < count; i++) {
		const json_t *record = json_array_get(list, i);

		status = add(sums, record);
		if (status == WR_OK)
			status = wr_texts_add(ids, arena, wr_json_text(record, "id"));
	}
	wr_texts_sort(ids);
	if (status == WR_OK && ids->count < count)
		return wr_fail(WR_REFUSED, "a record is cited twice");
	return status;
}

static int read_proof(struct wr_posting *posting, const json_t *proof)
{
	int status = wr_json_check(proof, proof_members, "the proof");

	if (status != WR_OK)
		return status;
	if (!wr_text_equal(wr_json_text(proof, "verdict"), wr_finding_verdict_name(WR_PROVEN)))
		return wr_fail(WR_REFUSED, "only a proved payout is posted");
	posting->rule = wr_json_text(proof, "rule");
	for (enum wr_proof_rule rule = 0; rule < WR_PROOF_RULE_COUNT; rule++) {
		if (wr_text_equal(posting->rule, wr_proof_rule_name(rule)))
			return add_amount(&posting->tolerance, proof, "tolerance");
	}
	return wr_fail(WR_REFUSED, "\"%s\" is not a rule of proof", posting->rule);
}

static int read_price(struct wr_posting *posting, const json_t *price)
{
	const char *action = wr_json_text(price, "action");
	int status = wr_json_check(price, price_members, "the price");

	if (status != WR_OK || wr_text_equal(action, wr_posting_action_name(WR_POSTING_AUTO)))
		return status;
	if (!wr_text_equal(action, wr_posting_action_name(WR_POSTING_REVIEW)))
		return wr_fail(WR_REFUSED, "a payout priced %s is not posted", action);
	posting->review = wr_json_text(price, "why");
	return WR_OK;
}

static int read_heading(struct wr_posting *posting, const json_t *json)
{
	int64_t midnight;

	*posting = (struct wr_posting){
		.json = json,
		.settlement = wr_json_text(json, "settlement"),
		.date = wr_json_text(json, "date"),
		.currency = wr_json_text(json, "currency"),
		.utr = wr_json_text(json, "utr"),
		.credit = wr_json_text(json, "credit"),
	};

	if (!wr_date_parse(&midnight, posting->date))
		return wr_fail(WR_INVALID, "\"date\" must be a date such as 2026-05-04");
	if (wr_currency_places(posting->currency) < 0)
		return wr_fail(WR_INVALID, "\"currency\" must be an ISO 4217 code such as INR");

	/* It is below zero when the gateway takes back more than it owes. */
	posting->sums.payout = wr_json_integer(json, "amount", INT64_MAX);
	if (posting->sums.payout > WR_LARGEST_AMOUNT || posting->sums.payout < -WR_LARGEST_AMOUNT)
		return wr_fail(WR_INVALID, "\"amount\" must be a whole number within %lld of zero",
			       (long long)WR_LARGEST_AMOUNT);
	return WR_OK;
}

static int check_entry(struct wr_posting *posting)
{
	struct wr_journal_entry expected = wr_journal_compose(&posting->sums);
	int64_t residual = wr_journal_residual(&posting->sums);
	int status = wr_journal_read(&posting->entry, wr_json_get(posting->json, "lines"));

	if (status != WR_OK)
		return status;
	if (posting->orders.count + posting->adjustments.count == 0)
		return wr_fail(WR_REFUSED, "the posting cites no record");
	if (posting->tolerance > WR_LARGEST_TOLERANCE * (int64_t)posting->orders.count)
		return wr_fail(WR_REFUSED, "the tolerance is more than %d for each order",
			       WR_LARGEST_TOLERANCE);
	if (llabs(residual) > posting->tolerance)
		return wr_fail(WR_REFUSED,
			       "the records do not add up to the payout: it is off by %lld",
			       (long long)residual);
	if (memcmp(expected.amounts, posting->entry.amounts, sizeof(expected.amounts)) != 0)
		return wr_fail(WR_REFUSED, "the lines are not those that the records give");
	return WR_OK;
}

int wr_posting_read(struct wr_posting *out, struct wr_arena *arena, const json_t *json)
{
	int status = wr_json_check(json, posting_members, "a posting");

	if (status == WR_OK)
		status = read_heading(out, json);
	if (status == WR_OK)
		status = read_proof(out, wr_json_get(json, "proof"));
	if (status == WR_OK)
		status = read_price(out, wr_json_get(json, "price"));
	if (status == WR_OK)
		status = read_records(&out->orders, &out->sums, arena, wr_json_get(json, "orders"),
				      read_order);
	if (status == WR_OK)
		status = read_records(&out->adjustments, &out->sums, arena,
				      wr_json_get(json, "adjustments"), read_adjustment);
	return status == WR_OK ? check_entry(out) : status;
}

static void set_first_ids(struct wr_json_row *args, const char *name, struct wr_texts ids)
{
	if (ids.count > MOST_IDS_PROPOSED)
		ids.count = MOST_IDS_PROPOSED;
	wr_json_row_texts(args, name, &ids);
}

/* The price and the rule stay out of the action, so that a rejection outlasts a change in them. */
static json_t *arguments_of(struct wr_arena *arena, const struct wr_posting *posting,
			    const char *amount)
{
	struct wr_json_row args = {json_object()};
	struct wr_buffer ids = {.arena = arena};
	char digest[WR_HASH_HEX_SIZE];

	wr_json_put_texts(&ids, "orders", &posting->orders);
	wr_json_put_texts(&ids, "adjustments", &posting->adjustments);
	wr_json_row_set(&args, "recordsDigest",
			ids.failed ? NULL : json_string(wr_sha256_hex(digest, ids.data)));
	wr_json_row_text(&args, "amount", amount);
	wr_json_row_text(&args, "currency", posting->currency);
	wr_json_row_text(&args, "date", posting->date);
	wr_json_row_integer(&args, "orderCount", (int64_t)posting->orders.count);
	set_first_ids(&args, "orders", posting->orders);
	set_first_ids(&args, "adjustments", posting->adjustments);
	wr_json_row_set(&args, "lines",
			wr_journal_display(arena, &posting->entry, posting->currency));
	return args.json;
}

static json_t *evidence_of(const struct wr_posting *posting)
{
	json_t *proof = json_sprintf("proof:%s", posting->rule);

	if (posting->credit == NULL)
		return json_pack("[o]", proof);
	return json_pack("[o, o]", proof, json_sprintf("credit:%s", posting->credit));
}

int wr_posting_propose(json_t **out, struct wr_arena *arena, const struct wr_posting *posting)
{
	const char *amount = wr_money_plain(arena, llabs(posting->sums.payout), posting->currency);
	struct wr_json_row proposal = {json_object()};

	wr_json_row_text(&proposal, "actor", WR_POSTING_ACTOR);
	wr_json_row_text(&proposal, "action", WR_POSTING_TOOL);
	wr_json_row_set(&proposal, "target", json_sprintf("settlement:%s", posting->settlement));
	wr_json_row_set(&proposal, "amount",
			json_pack("{s:s, s:s}", "value", amount, "currency", posting->currency));
	wr_json_row_set(&proposal, "args", arguments_of(arena, posting, amount));
	wr_json_row_set(&proposal, "evidenceRefs", evidence_of(posting));
	wr_json_row_set(
		&proposal, "facts",
		json_pack("{s:s, s:s*}", "rule", posting->rule, "needsReview", posting->review));

	/* A shadow mode would wave through what the policy stops, and a posting is for ever. */
	wr_json_row_text(&proposal, "mode", "enforce");
	*out = wr_json_keep(arena, proposal.json);
	return *out == NULL ? wr_no_memory() : WR_OK;
}
