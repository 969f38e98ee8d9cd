/* The findings as JSON lines. Amounts are whole minor units. */
#include "base/json_write.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/report.h"
#include "reconcile/score.h"

static const char *const bank_names[] = {
	[WR_BANK_AGREES] = "agrees",
	[WR_BANK_MISSING] = "missing",
	[WR_BANK_DIFFERS] = "differs",
};

void cli_reconcile_put_orders(struct wr_buffer *out, const char *name, const struct wr_books *books,
			      struct wr_set orders)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < orders.count; i++) {
		wr_json_next(out);
		wr_json_write_string(out, books->orders[orders.items[i]].id);
	}
	wr_buffer_char(out, ']');
}

static void put_adjustments(struct wr_buffer *out, const struct wr_books *books, struct wr_set set)
{
	wr_json_open(out, "adjustments", '[');
	for (size_t i = 0; i < set.count; i++) {
		wr_json_next(out);
		wr_json_write_string(out, books->adjustments[set.items[i]].id);
	}
	wr_buffer_char(out, ']');
}

void cli_reconcile_put_number(struct wr_buffer *out, const char *name, double value)
{
	wr_json_key(out, name);
	wr_buffer_printf(out, "%.6g", value);
}

static void put_likely(struct wr_buffer *out, const struct cli_reconciliation *run,
		       const struct wr_likely *likely)
{
	wr_json_open(out, "likely", '{');
	cli_reconcile_put_orders(out, "orders", &run->books,
				 (struct wr_set){likely->orders, likely->order_count});
	cli_reconcile_put_number(out, "probability", likely->probability);
	if (likely->order_count > 0 && likely->confused_with != WR_NO_RECORD)
		wr_json_put_text(out, "confusedWith", run->books.payouts[likely->confused_with].id);
	wr_buffer_char(out, '}');
}

static void put_proof(struct wr_buffer *out, const struct wr_books *books,
		      const struct wr_payout_proof *proof)
{
	wr_json_open(out, "proof", '{');
	wr_json_put_text(out, "rule", wr_proof_rule_name(proof->rule));
	wr_json_put_text(out, "solver", proof->solver);
	cli_reconcile_put_number(out, "lambda", proof->lambda);
	wr_json_open(out, "assumes", '[');
	for (unsigned bit = 0; bit < WR_ASSUMPTION_COUNT; bit++) {
		if ((proof->assumptions & (1U << bit)) == 0)
			continue;
		wr_json_next(out);
		wr_json_write_string(out, wr_assumption_name(bit));
	}
	wr_buffer_char(out, ']');
	put_adjustments(out, books, proof->adjustments);
	wr_json_put_integer(out, "gross", proof->gross);
	wr_json_put_integer(out, "fee", proof->fee);
	wr_json_put_integer(out, "tax", proof->tax);
	wr_json_put_integer(out, "adjustment", proof->adjustment);
	wr_json_put_integer(out, "net", proof->net);
	wr_json_put_integer(out, "residual", proof->residual);
	wr_json_put_integer(out, "tolerance", proof->tolerance);
	wr_buffer_char(out, '}');
}

static void put_open(struct wr_buffer *out, const struct wr_books *books,
		     const struct wr_payout_finding *finding)
{
	wr_json_put_text(out, "reason", wr_open_reason_name(finding->reason));
	wr_json_put_integer(out, "matches", (int64_t)finding->match_count);
	wr_json_put_bool(out, "complete", finding->is_complete);
	wr_json_open(out, "explanations", '[');
	for (size_t i = 0; i < finding->explanation_count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		cli_reconcile_put_orders(out, "orders", books, finding->explanations[i].orders);
		put_adjustments(out, books, finding->explanations[i].adjustments);
		wr_json_put_integer(out, "residual", finding->explanations[i].residual);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
	cli_reconcile_put_orders(out, "undisputed", books, finding->undisputed);
	cli_reconcile_put_orders(out, "disputed", books, finding->disputed);
	wr_json_put_integer(out, "undisputedNet", finding->undisputed_net);
	wr_json_put_integer(out, "disputedNet", finding->disputed_net);
	wr_json_put_integer(out, "unexplained", finding->unexplained);

	wr_json_open(out, "fetch", '{');
	wr_json_put_text(out, "record", wr_fetch_kind_name(finding->fetch.kind));
	if (finding->fetch.kind == WR_FETCH_ORDER_PAYOUT)
		wr_json_put_text(out, "order", books->orders[finding->fetch.order].id);
	wr_buffer_char(out, '}');
}

static void put_price(struct wr_buffer *out, const struct wr_price *price)
{
	wr_json_open(out, "price", '{');
	wr_json_put_text(out, "stratum", price->stratum);
	wr_json_put_integer(out, "trials", (int64_t)price->trials);
	wr_json_put_integer(out, "wrong", (int64_t)price->wrong);
	cli_reconcile_put_number(out, "bound", price->bound);
	wr_json_put_integer(out, "loss", price->loss);
	wr_json_put_integer(out, "review", price->review_cost);
	wr_buffer_char(out, '}');
}

static void write_finding(struct wr_buffer *out, const struct cli_reconciliation *run,
			  const struct wr_payout_finding *finding)
{
	const struct wr_payout *payout = &run->books.payouts[finding->payout];
	char day[WR_DAY_SIZE];
	const char *name;
	json_t *value;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "settlement", payout->id);
	wr_json_put_text(out, "verdict", wr_finding_verdict_name(finding->verdict));
	cli_reconcile_put_orders(out, "orders", &run->books,
				 finding->proof ? finding->proof->orders : (struct wr_set){0});
	wr_json_put_text(out, "action", wr_posting_action_name(finding->price.action));
	put_likely(out, run, &finding->likely);
	wr_json_put_text(out, "why", finding->price.why);
	wr_json_put_text(out, "date", wr_day_text(day, payout->settled));
	wr_json_put_integer(out, "amount", payout->net);
	wr_json_put_text(out, "utr", payout->utr);
	wr_json_put_text(out, "bank", bank_names[payout->bank]);
	wr_json_put_text(out, "credit", payout->credit);
	if (finding->proof != NULL) {
		put_proof(out, &run->books, finding->proof);
		put_price(out, &finding->price);
	} else {
		put_open(out, &run->books, finding);
	}
	wr_report_put_space(out, &finding->space);
	json_object_foreach (wr_json_get(run->additions, payout->id), name, value)
		wr_json_put(out, name, value);
	wr_buffer_char(out, '}');
}

static void put_total(struct wr_buffer *out, const char *name, struct wr_total total)
{
	wr_json_open(out, name, '{');
	wr_json_put_integer(out, "payouts", (int64_t)total.count);
	wr_json_put_integer(out, "amount", total.amount);
	wr_buffer_char(out, '}');
}

void cli_reconcile_put_warnings(struct wr_buffer *out, const struct wr_payout_findings *findings)
{
	wr_json_open(out, "warnings", '[');
	for (size_t i = 0; i < findings->warning_count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_text(out, "code", findings->warnings[i].code);
		wr_json_put_text(out, "text", findings->warnings[i].text);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static void write_summary(struct wr_buffer *out, const struct cli_reconciliation *run)
{
	struct wr_totals totals = wr_totals_of(&run->books, &run->findings);

	wr_buffer_char(out, '{');
	wr_json_open(out, "summary", '{');
	wr_json_put_text(out, "currency", run->books.terms.currency);
	wr_json_put_bool(out, "calibrated", run->findings.is_calibrated);
	wr_json_put_integer(out, "orders", (int64_t)run->books.order_count);
	put_total(out, "all", totals.all);
	wr_json_open(out, "verdicts", '{');
	for (enum wr_finding_verdict verdict = 0; verdict <= WR_PROVEN; verdict++)
		put_total(out, wr_finding_verdict_name(verdict), totals.verdicts[verdict]);
	wr_buffer_char(out, '}');
	wr_json_open(out, "actions", '{');
	for (enum wr_posting_action action = 0; action <= WR_POSTING_AUTO; action++)
		put_total(out, wr_posting_action_name(action), totals.actions[action]);
	wr_buffer_char(out, '}');
	cli_reconcile_put_warnings(out, &run->findings);
	wr_buffer_text(out, "}}");
}

int cli_reconcile_print(const struct cli_reconciliation *run)
{
	struct wr_buffer line = {.arena = &run->cli->arena};
	int status = WR_OK;

	if (!run->cli->json) {
		for (size_t i = 0; i < run->findings.count; i++)
			cli_reconcile_say_payout(run, i);
		cli_reconcile_say_totals(run);
		return WR_OK;
	}
	for (size_t i = 0; status == WR_OK && i < run->findings.count; i++) {
		write_finding(&line, run, &run->findings.items[i]);
		status = cli_say_buffer(&line);
	}
	write_summary(&line, run);
	return status == WR_OK ? cli_say_buffer(&line) : status;
}
