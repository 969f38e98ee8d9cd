/* `warrant usage`: decisions by tenant and month, for people, scripts and spreadsheets. */
#include <stdio.h>

#include "base/csv_write.h"
#include "cli/commands.h"
#include "cli/log.h"
#include "cli/output.h"
#include "cli/tenant.h"
#include "plane/op_usage.h"

struct report {
	const char *operation;
	const char *list; /* the member of an answer that holds its items */
	const char *const *columns;
	void (*say_heading)(void);
	void (*say_item)(struct cli *cli, const json_t *item);
};

static long long number(const json_t *item, const char *name)
{
	return wr_json_integer(item, name, 0);
}

static void say_months_heading(void)
{
	cli_say("%-20s %-7s %11s %16s %9s  %s", "TENANT", "MONTH", "DECISIONS", "QUOTA", "OVERAGE",
		"ENTRIES");
}

static void say_month(struct cli *cli, const json_t *item)
{
	char entries[64] = "none";

	if (wr_json_get(item, "firstIndex") != NULL)
		snprintf(entries, sizeof(entries), "%lld to %lld", number(item, "firstIndex"),
			 number(item, "lastIndex"));
	cli_say("%-20s %-7s %11lld %16s %9lld  %s%s", cli_text(item, "tenant"),
		cli_text(item, "month"), number(item, "decisions"),
		cli_describe_quota(&cli->arena, item), number(item, "overage"), entries,
		wr_json_is_true(item, "closed") ? "" : " so far");
}

static void say_keys_heading(void)
{
	cli_say("%-20s %-7s %11s  %s", "TENANT", "MONTH", "DECISIONS", "KEY");
}

static void say_key(struct cli *cli, const json_t *item)
{
	const char *key = wr_json_text(item, "key");

	(void)cli;
	cli_say("%-20s %-7s %11lld  %s", cli_text(item, "tenant"), cli_text(item, "month"),
		number(item, "decisions"), key != NULL ? key : "(the operator)");
}

static const struct report by_month = {"usage", "months", wr_usage_columns, say_months_heading,
				       say_month};
static const struct report by_key = {"usage-by-key", "keys", wr_key_usage_columns, say_keys_heading,
				     say_key};

static int gather(json_t **answers, struct cli *cli, const struct report *report)
{
	const char *month = cli_option(cli, "month");
	json_t *answer = NULL;

	if (cli_option(cli, "all-tenants") != NULL)
		return cli_ask_all_tenants(answers, cli, report->operation, month);

	int status = cli_call(&answer, cli, report->operation, "month", month);

	if (status != WR_OK)
		return status;
	*answers = wr_json_keep(&cli->arena, json_pack("[O]", answer));
	return *answers == NULL ? wr_no_memory() : WR_OK;
}

static int print_csv(const json_t *answers, const struct report *report)
{
	struct wr_arena arena = {0};
	struct wr_buffer rows = {.arena = &arena};

	wr_csv_row(&rows, report->columns);
	for (size_t i = 0; i < json_array_size(answers); i++)
		wr_usage_write_csv(&rows, wr_json_get(json_array_get(answers, i), report->list),
				   report->columns);
	return cli_print_rows(&rows);
}

static void say_items(struct cli *cli, const json_t *items, const struct report *report)
{
	for (size_t i = 0; i < json_array_size(items); i++) {
		if (cli->json)
			cli_say_json(json_array_get(items, i));
		else
			report->say_item(cli, json_array_get(items, i));
	}
}

static int run(struct cli *cli)
{
	const struct report *report = cli_option(cli, "by-key") != NULL ? &by_key : &by_month;
	const char *format = cli_option(cli, "format");
	bool as_csv = format != NULL && wr_text_equal_folded(format, "csv");
	json_t *answers = NULL;

	if (format != NULL && !as_csv && !wr_text_equal_folded(format, "table"))
		return wr_fail(WR_INVALID, "--format takes table or csv, not \"%.80s\"", format);
	if (format != NULL && cli->json)
		return wr_fail(WR_INVALID, "give --format or --json, not both");
	if (cli_option(cli, "all-tenants") != NULL && cli_option(cli, "tenant") != NULL)
		return wr_fail(WR_INVALID, "give --tenant or --all-tenants, not both");

	int status = gather(&answers, cli, report);

	if (status != WR_OK)
		return status;
	if (as_csv)
		return print_csv(answers, report);
	if (!cli->json)
		report->say_heading();
	for (size_t i = 0; i < json_array_size(answers); i++)
		say_items(cli, wr_json_get(json_array_get(answers, i), report->list), report);
	return WR_OK;
}

const struct cli_command cli_usage_command = {
	.name = "usage",
	.summary = "Count decisions by tenant and month, for billing",
	.details = "Months are in UTC. Each names its entries, so an export can confirm it.\n",
	.example = "warrant usage --all-tenants --month previous --format csv",
	.options =
		{
			{"month", "MONTH", "YYYY-MM, current or previous (default: every month)"},
			{"all-tenants", NULL, "Every tenant on local state"},
			{"by-key", NULL, "One month's decisions by key (default: the current one)"},
			{"format", "NAME", "table (the default) or csv"},
		},
	.run = run,
};
