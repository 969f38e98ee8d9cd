/* reconcile razorpay: a month's settlement report, saved as the ordinary files. */
#include <stdio.h>
#include <string.h>

#include "base/month.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/razorpay.h"

static int digits_at(const char *text, size_t start, size_t length)
{
	int value = 0;

	for (size_t i = start; i < start + length; i++)
		value = value * 10 + (text[i] - '0');
	return value;
}

static const char *spell_month(char out[WR_MONTH_SIZE], const char *typed)
{
	int current = wr_month_of(wr_time_now());

	if (strcmp(typed, "current") == 0)
		return wr_month_format(out, current);
	return strcmp(typed, "previous") == 0 ? wr_month_format(out, current - 1) : typed;
}

static int read_period(struct wr_razorpay_query *query, const struct cli *cli)
{
	char spelled[WR_MONTH_SIZE];
	const char *month = spell_month(spelled, cli_option(cli, "month"));
	const char *day = cli_option(cli, "day");
	char text[2 * WR_DAY_SIZE];
	wr_day date;

	snprintf(text, sizeof(text), "%s-%s", month, day != NULL ? day : "1");
	if (wr_read_date(&date, text, WR_YEAR_FIRST) != NULL || strspn(month, "0123456789") != 4)
		return wr_fail(WR_INVALID, "--month is like 2026-05, or current or previous, and "
					   "--day is one of its days");
	wr_day_text(text, date);
	query->year = digits_at(text, 0, 4);
	query->month = digits_at(text, 5, 2);
	query->day = day != NULL ? digits_at(text, 8, 2) : 0;
	return WR_OK;
}

static int read_query(struct wr_razorpay_query *query, const struct cli *cli)
{
	query->base_url = cli_setting(cli, "base-url", "RAZORPAY_BASE_URL");
	query->key_id = cli_variable("RAZORPAY_KEY_ID");
	query->key_secret = cli_variable("RAZORPAY_KEY_SECRET");
	query->progress = cli_progress("Fetching rows");
	if (query->base_url == NULL)
		query->base_url = WR_RAZORPAY_URL;
	if (query->key_id == NULL || query->key_secret == NULL)
		return wr_fail(WR_INVALID, "set RAZORPAY_KEY_ID and RAZORPAY_KEY_SECRET");
	return read_period(query, cli);
}

static void report(struct cli *cli, const struct wr_razorpay_query *query,
		   const struct wr_razorpay_written *written)
{
	const char *folder = cli_option(cli, "out");
	bool is_live = strcmp(query->base_url, WR_RAZORPAY_URL) == 0;

	if (written->withheld > 0)
		cli->exit = CLI_FAILED;
	if (cli->json) {
		cli_say("{\"leftOut\":%zu,\"live\":%s,\"orders\":%zu,\"payouts\":%zu}",
			written->withheld, is_live ? "true" : "false", written->orders,
			written->payouts);
		return;
	}
	cli_say("Wrote %s and %s to %s%s.",
		cli_count(&cli->arena, (int64_t)written->payouts, "payout", "payouts"),
		cli_count(&cli->arena, (int64_t)written->orders, "order", "orders"), folder,
		is_live ? "" : ", from a server other than Razorpay's");
	if (written->withheld > 0)
		cli_say("Left out, for a rejected row: %s.",
			cli_count(&cli->arena, (int64_t)written->withheld, "payout", "payouts"));
	cli_say_text(
		"In that folder, run:\n  warrant reconcile --orders orders.csv --settlements "
		"settlements.csv \\\n    --refunds refunds.csv --chargebacks chargebacks.csv\n");
}

static int fetch(struct cli *cli)
{
	struct wr_remarks remarks = {&cli->arena};
	struct wr_razorpay_query query = {0};
	struct wr_razorpay_report rows;
	struct wr_razorpay_written written;
	int status = read_query(&query, cli);

	if (status == WR_OK)
		status = wr_table_make_folder(cli_option(cli, "out"));
	if (status == WR_OK)
		status = wr_razorpay_fetch(&rows, &cli->arena, &query);
	if (status == WR_OK)
		status = cli_reconcile_remark(&remarks, wr_razorpay_write(&written, &remarks, &rows,
									  cli_option(cli, "out")));
	if (status == WR_OK)
		report(cli, &query, &written);
	return status;
}

const struct cli_command cli_reconcile_razorpay_command = {
	.name = "reconcile razorpay",
	.summary = "Save Razorpay's settlement report as files to reconcile",
	.details = "It only reads, with RAZORPAY_KEY_ID and RAZORPAY_KEY_SECRET. Exits 1 if a row "
		   "is rejected; that row's payout is left out.",
	.example = "warrant reconcile razorpay --month 2026-05 --out may",
	.options = {{"month", "MONTH", "When the payouts were made: YYYY-MM, current or previous",
		     true},
		    {"out", "DIR", "A new or empty folder", true},
		    {"day", "DD", "Only this day of the month"},
		    {"base-url", "URL", "In place of Razorpay's API (RAZORPAY_BASE_URL)"}},
	.run = fetch,
};
