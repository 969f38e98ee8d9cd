#include "cli/reconcile_post.h"

#include "cli/output.h"

int cli_sequel_prepare(struct cli_sequel *sequel)
{
	struct cli_reconciliation *run = sequel->run;
	int status = cli_advice_prepare(sequel);

	sequel->report = (struct wr_report){&run->books, &run->findings};
	if (status == WR_OK && cli_report_is_published(run->cli))
		status = cli_connect(run->cli, false);
	return status;
}

static int post(struct cli_sequel *sequel)
{
	struct cli_reconciliation *run = sequel->run;
	struct wr_post_job job = {&run->books, &run->findings, run->cli->client,
				  cli_progress("Posting")};
	struct wr_post_result *results = NULL;
	int status = wr_post_all(&results, &run->cli->arena, &job);

	cli_end_progress();
	sequel->report.results = results;
	return status == WR_OK
		       ? WR_OK
		       : wr_fail_within(status, "posting stopped, and is safe to run again");
}

static int add_members(struct cli_sequel *sequel, size_t payout)
{
	struct cli_reconciliation *run = sequel->run;
	struct wr_buffer text = {.arena = &run->cli->arena};
	json_t *members = NULL;

	wr_buffer_char(&text, '{');
	if (cli_advice_is_shown(run->cli))
		wr_report_put_advice(&text, &sequel->report, payout);
	wr_report_put_posting(&text, &sequel->report, payout);
	wr_buffer_char(&text, '}');

	int status = wr_buffer_finish(NULL, &text);

	if (status == WR_OK)
		status = wr_json_parse(&members, text.arena, text.data, text.length);
	if (status == WR_OK &&
	    json_object_set(run->additions, run->books.payouts[payout].id, members) != 0)
		return wr_no_memory();
	return status;
}

static void say_result(const struct cli_sequel *sequel, size_t payout)
{
	const struct wr_post_result *result = &sequel->report.results[payout];
	struct wr_arena *arena = &sequel->run->cli->arena;
	const char *id = sequel->run->books.payouts[payout].id;
	const char *status = wr_post_status_names[result->status];
	const char *reasons =
		cli_join(arena, wr_json_keep(arena, wr_json_from_texts(&result->reasons)));

	if (result->status == WR_POST_REFUSED || result->status == WR_POST_CONFLICT)
		cli_say("%s  %s: %s", id, status, result->detail != NULL ? result->detail : "");
	else if (result->status > WR_POST_ALREADY_POSTED && result->decision != NULL)
		cli_say("%s  %s  %s  %s", id, status,
			result->review != NULL ? result->review : result->decision, reasons);
}

static bool has_status(const struct wr_report *report, enum wr_post_status status)
{
	return wr_report_posting_total(report, status).count > 0;
}

static bool has_reason(const struct wr_report *report, const char *code)
{
	for (size_t i = 0; i < report->findings->count; i++) {
		if (wr_texts_contain(&report->results[i].reasons, code))
			return true;
	}
	return false;
}

static void say_next_steps(const struct wr_report *report)
{
	if (has_status(report, WR_POST_HELD))
		cli_say("Held payouts wait in `warrant review list`. Run this again after "
			"approval.");
	if (has_status(report, WR_POST_NARROWED))
		cli_say("Part of a payout is never posted. Raise the limit, or approve it whole.");
	if (has_status(report, WR_POST_UNPRICED))
		cli_say("An unpriced proof is not proposed. --calibrate DIR gives it a price.");
	if (has_reason(report, "unknown-tool"))
		cli_say("The policy does not list post_settlement. `warrant reconcile policy` "
			"prints one that does.");
	if (has_status(report, WR_POST_POSTED))
		cli_say("`warrant reconcile journal` prints the entries.");
}

static void say_postings(const struct cli_sequel *sequel)
{
	const struct wr_report *report = &sequel->report;
	char money[WR_MONEY_SIZE];

	cli_say_blank();
	cli_say("%-14s %7s %22s", "Posting", "Payouts", "Money");
	for (enum wr_post_status status = 0; status < WR_POST_STATUS_COUNT; status++) {
		struct wr_total total = wr_report_posting_total(report, status);

		if (total.count > 0 || status == WR_POST_POSTED)
			cli_say("%-14s %7zu %22s", wr_post_status_names[status], total.count,
				wr_money_text(money, total.amount, report->books->terms.currency));
	}
	cli_say_blank();
	for (size_t i = 0; i < report->findings->count; i++)
		say_result(sequel, i);
	say_next_steps(report);
}

static int print(struct cli_sequel *sequel)
{
	struct cli_reconciliation *run = sequel->run;
	struct cli *cli = run->cli;
	bool has_additions =
		cli->json && (cli_advice_is_shown(cli) || sequel->report.results != NULL);
	int status = WR_OK;

	run->additions = wr_json_keep(&cli->arena, json_object());
	for (size_t i = 0; status == WR_OK && has_additions && i < run->findings.count; i++)
		status = add_members(sequel, i);
	if (status == WR_OK)
		status = cli_reconcile_print(run);
	if (status != WR_OK || cli->json)
		return status;
	if (cli_advice_is_shown(cli))
		cli_advice_say(sequel);
	if (sequel->report.results != NULL)
		say_postings(sequel);
	return WR_OK;
}

static enum cli_exit exit_after(const struct wr_report *report)
{
	if (has_status(report, WR_POST_REFUSED) || has_status(report, WR_POST_CONFLICT))
		return CLI_FAILED;
	if (has_status(report, WR_POST_BLOCKED))
		return CLI_BLOCKED;
	if (has_status(report, WR_POST_HELD))
		return CLI_HELD;
	return has_status(report, WR_POST_NARROWED) ? CLI_NARROWED : CLI_DONE;
}

/* What was posted before a fault is printed all the same. */
static int post_and_print(struct cli_sequel *sequel)
{
	struct cli *cli = sequel->run->cli;
	int posted = post(sequel);
	const char *fault = posted != WR_OK ? wr_arena_string(&cli->arena, wr_error_message()) : "";
	int printed = print(sequel);

	if (posted != WR_OK)
		return wr_fail(posted, "%s", fault != NULL ? fault : "out of memory");
	cli->exit = exit_after(&sequel->report);
	return printed;
}

int cli_sequel_finish(struct cli_sequel *sequel)
{
	bool posts = cli_has(sequel->run->cli, "post");
	int status = cli_advice_gather(sequel);

	if (status == WR_OK)
		status = posts ? post_and_print(sequel) : print(sequel);
	if (status != WR_OK)
		return status;
	cli_advice_warn(sequel);
	status = cli_report_to_ledger(sequel);
	return status == WR_OK ? cli_report_to_file(sequel) : status;
}
