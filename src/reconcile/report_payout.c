/* One payout's part of a report. It names orders by id, and no customer. */
#include "base/json_write.h"
#include "reconcile/money.h"
#include "reconcile/report.h"

#define MOST_IDS_LISTED 50

void wr_report_put_money(struct wr_buffer *out, const struct wr_report *report, const char *name,
			 int64_t amount)
{
	const char *text = wr_money_plain(out->arena, amount, report->books->terms.currency);

	out->failed = out->failed || text == NULL;
	wr_json_put_text(out, name, text);
}

static void put_fraction(struct wr_buffer *out, const char *name, double value)
{
	wr_json_key(out, name);
	wr_buffer_printf(out, "%.4f", value);
}

static void put_ids(struct wr_buffer *out, const struct wr_report *report, struct wr_set orders)
{
	wr_json_put_integer(out, "count", (int64_t)orders.count);
	wr_json_open(out, "ids", '[');
	for (size_t i = 0; i < orders.count && i < MOST_IDS_LISTED; i++) {
		wr_json_next(out);
		wr_json_write_string(out, report->books->orders[orders.items[i]].id);
	}
	wr_buffer_char(out, ']');
}

void wr_report_put_space(struct wr_buffer *out, const struct wr_space *space)
{
	wr_json_open(out, "space", '{');
	wr_json_put_integer(out, "universe", (int64_t)space->universe);
	wr_json_open(out, "reductions", '[');
	for (size_t i = 0; i < space->reduction_count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_text(out, "name", space->reductions[i].name);
		wr_json_put_text(out, "reason", space->reductions[i].reason);
		wr_json_put_integer(out, "removed", (int64_t)space->reductions[i].removed);
		wr_json_put_bool(out, "deterministic", space->reductions[i].is_deterministic);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
	wr_json_put_integer(out, "candidates", (int64_t)space->candidates.count);
	wr_json_put_text(out, "integrity", wr_integrity_name(space->integrity));
	wr_buffer_char(out, '}');
}

static void put_proof(struct wr_buffer *out, const struct wr_report *report,
		      const struct wr_payout_proof *proof)
{
	wr_json_open(out, "proof", '{');
	wr_json_put_text(out, "rule", wr_proof_rule_name(proof->rule));
	put_ids(out, report, proof->orders);
	wr_json_open(out, "assumes", '[');
	for (unsigned bit = 0; bit < WR_ASSUMPTION_COUNT; bit++) {
		if ((proof->assumptions & (1U << bit)) != 0) {
			wr_json_next(out);
			wr_json_write_string(out, wr_assumption_text(bit));
		}
	}
	wr_buffer_char(out, ']');
	put_fraction(out, "lambda", proof->lambda);
	if (proof->adjustment != 0)
		wr_report_put_money(out, report, "keptBack", proof->adjustment);
	if (proof->residual != 0)
		wr_report_put_money(out, report, "residual", proof->residual);
	wr_buffer_char(out, '}');
}

static void put_journal(struct wr_buffer *out, const struct wr_report *report,
			const struct wr_payout_proof *proof)
{
	struct wr_journal_sums sums =
		wr_sums_of(report->books, proof->payout, &proof->orders, &proof->adjustments);
	struct wr_journal_entry entry = wr_journal_compose(&sums);
	json_t *lines = wr_journal_display(out->arena, &entry, report->books->terms.currency);

	out->failed = out->failed || lines == NULL;
	wr_json_put(out, "journal", lines);
	json_decref(lines);
}

static void put_price(struct wr_buffer *out, const struct wr_report *report,
		      const struct wr_price *price)
{
	wr_json_open(out, "price", '{');
	wr_json_put_integer(out, "trials", (int64_t)price->trials);
	wr_json_put_integer(out, "wrong", (int64_t)price->wrong);
	put_fraction(out, "bound", price->bound);
	wr_report_put_money(out, report, "loss", price->loss);
	wr_report_put_money(out, report, "review", price->review_cost);
	wr_buffer_char(out, '}');
}

static void put_explanations(struct wr_buffer *out, const struct wr_report *report,
			     const struct wr_payout_finding *finding)
{
	wr_json_open(out, "explanations", '[');
	for (size_t i = 0; i < finding->explanation_count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		put_ids(out, report, finding->explanations[i].orders);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static void put_part(struct wr_buffer *out, const struct wr_report *report, const char *name,
		     struct wr_set orders, int64_t net)
{
	if (orders.count == 0)
		return;
	wr_json_open(out, name, '{');
	put_ids(out, report, orders);
	wr_report_put_money(out, report, "amount", net);
	wr_buffer_char(out, '}');
}

static void put_open(struct wr_buffer *out, const struct wr_report *report,
		     const struct wr_payout_finding *finding)
{
	const struct wr_likely *likely = &finding->likely;

	wr_json_open(out, "open", '{');
	wr_json_put_text(out, "reason", wr_open_reason_text(finding->reason));
	put_explanations(out, report, finding);
	put_part(out, report, "undisputed", finding->undisputed, finding->undisputed_net);
	put_part(out, report, "disputed", finding->disputed, finding->disputed_net);
	if (finding->unexplained != 0)
		wr_report_put_money(out, report, "unexplained", finding->unexplained);
	wr_json_put_text(out, "fetch", wr_fetch_kind_name(finding->fetch.kind));
	if (finding->fetch.kind == WR_FETCH_ORDER_PAYOUT)
		wr_json_put_text(out, "fetchOrder", report->books->orders[finding->fetch.order].id);
	if (likely->order_count > 0) {
		wr_json_open(out, "likely", '{');
		put_ids(out, report, (struct wr_set){likely->orders, likely->order_count});
		put_fraction(out, "probability", likely->probability);
		if (likely->confused_with != WR_NO_RECORD)
			wr_json_put_text(out, "confusedWith",
					 report->books->payouts[likely->confused_with].id);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, '}');
}

void wr_report_put_advice(struct wr_buffer *out, const struct wr_report *report, size_t payout)
{
	const struct wr_payout_finding *finding = &report->findings->items[payout];
	const struct wr_payout_advice *advice =
		report->advice != NULL ? &report->advice[payout] : NULL;

	if (advice == NULL || advice->status == WR_ADVICE_UNNEEDED)
		return;
	wr_json_open(out, "advice", '{');
	wr_json_put_text(out, "status", wr_advice_status_names[advice->status]);
	wr_json_put_text(out, "detail", advice->detail);
	if (advice->status == WR_ADVICE_SELECTED)
		wr_json_put_integer(out, "explanation", (int64_t)advice->selected);
	wr_json_put_bool(out, "judgedAgainstAll",
			 finding->is_complete &&
				 finding->match_count == finding->explanation_count);
	wr_json_open(out, "steps", '[');
	for (size_t i = 0; i < advice->step_count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_texts(out, "orders", &advice->steps[i].orders);
		wr_json_put_text(out, "reason", advice->steps[i].reason);
		wr_json_put_text(out, "refusal", advice->steps[i].refusal);
		wr_buffer_char(out, '}');
	}
	wr_buffer_text(out, "]}");
}

void wr_report_put_posting(struct wr_buffer *out, const struct wr_report *report, size_t payout)
{
	if (report->results == NULL)
		return;

	const struct wr_post_result *result = &report->results[payout];

	wr_json_open(out, "posting", '{');
	wr_json_put_text(out, "status", wr_post_status_names[result->status]);
	wr_json_put_text(out, "entry", result->entry);
	wr_json_put_text(out, "decisionId", result->decision);
	wr_json_put_text(out, "reviewId", result->review);
	if (result->reasons.count > 0)
		wr_json_put_texts(out, "reasonCodes", &result->reasons);
	wr_json_put_text(out, "detail", result->detail);
	wr_buffer_char(out, '}');
}

void wr_report_put_payout(struct wr_buffer *out, const struct wr_report *report, size_t payout)
{
	const struct wr_payout_finding *finding = &report->findings->items[payout];
	const struct wr_payout *record = &report->books->payouts[payout];
	char day[WR_DAY_SIZE];

	wr_json_put_text(out, "id", record->id);
	wr_json_put_text(out, "date", wr_day_text(day, record->settled));
	wr_report_put_money(out, report, "amount", record->net);
	wr_json_put_text(out, "utr", record->utr);
	wr_json_put_text(out, "verdict", wr_finding_verdict_name(finding->verdict));
	wr_json_put_text(out, "action", wr_posting_action_name(finding->price.action));
	wr_json_put_text(out, "why", finding->price.why);
	wr_report_put_space(out, &finding->space);
	wr_json_put_integer(out, "matches", (int64_t)finding->match_count);
	wr_json_put_bool(out, "complete", finding->is_complete);
	if (finding->proof != NULL) {
		put_proof(out, report, finding->proof);
		put_price(out, report, &finding->price);
		put_journal(out, report, finding->proof);
	} else {
		put_open(out, report, finding);
	}
	wr_report_put_advice(out, report, payout);
	wr_report_put_posting(out, report, payout);
}
