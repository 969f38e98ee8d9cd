/* `warrant usage`: decisions by tenant and month, for people, scripts and spreadsheets. */
#include "base/csv_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/tenant.h"
#include "plane/op_usage.h"

enum format {
	TABLE,
	CSV,
};

static const char *const formats[] = {"table", "csv", NULL};

struct report {
	const char *operation;
	const char *list; /* the member of an answer that holds its items */
	const char *const *columns;
	const struct cli_column *table;
	void (*add_item)(struct cli_table *table, const json_t *item);
};

static const struct cli_column month_table[] = {
	{"TENANT"},  {"MONTH"}, {"DECISIONS", true}, {"QUOTA", true}, {"OVERAGE", true},
	{"ENTRIES"}, {NULL},
};

static void add_common(struct cli_table *table, const json_t *item)
{
	cli_table_add(table, "%s", cli_text(item, "tenant"));
	cli_table_add(table, "%s", cli_text(item, "month"));
	cli_table_add(table, "%lld", cli_integer(item, "decisions"));
}

static void add_month(struct cli_table *table, const json_t *item)
{
	const char *so_far = wr_json_is_true(item, "closed") ? "" : " so far";

	add_common(table, item);
	cli_table_add(table, "%s", cli_describe_quota(table->arena, item));
	cli_table_add(table, "%lld", cli_integer(item, "overage"));
	if (wr_json_get(item, "firstIndex") == NULL)
		cli_table_add(table, "none%s", so_far);
	else
		cli_table_add(table, "%lld to %lld%s", cli_integer(item, "firstIndex"),
			      cli_integer(item, "lastIndex"), so_far);
}

static const struct cli_column key_table[] = {
	{"TENANT"}, {"MONTH"}, {"DECISIONS", true}, {"KEY"}, {NULL},
};

static void add_key(struct cli_table *table, const json_t *item)
{
	const char *key = wr_json_text(item, "key");

	add_common(table, item);
	cli_table_add(table, "%s", key != NULL ? key : "(the operator)");
}

static const struct report by_month = {"usage", "months", wr_usage_columns, month_table, add_month};
static const struct report by_key = {"usage-by-key", "keys", wr_key_usage_columns, key_table,
				     add_key};

static int gather(json_t **answers, struct cli *cli, const struct report *report)
{
	const char *month = cli_option(cli, "month");
	json_t *answer = NULL;

	if (cli_has(cli, "all-tenants"))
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
	return cli_say_rows(&rows);
}

static int print_items(struct cli *cli, const json_t *answers, const struct report *report)
{
	struct cli_table table = {&cli->arena, report->table};

	for (size_t i = 0; i < json_array_size(answers); i++) {
		const json_t *items = wr_json_get(json_array_get(answers, i), report->list);

		for (size_t j = 0; j < json_array_size(items); j++) {
			if (cli->json)
				cli_say_json(json_array_get(items, j));
			else
				report->add_item(&table, json_array_get(items, j));
		}
	}
	return cli->json ? WR_OK : cli_table_say(&table, "There are no decisions to count.");
}

static int run(struct cli *cli)
{
	const struct report *report = cli_has(cli, "by-key") ? &by_key : &by_month;
	json_t *answers = NULL;
	int status = gather(&answers, cli, report);

	if (status != WR_OK)
		return status;
	if (cli_choice(cli, "format", TABLE) == CSV)
		return print_csv(answers, report);
	return print_items(cli, answers, report);
}

const struct cli_command cli_usage_command = {
	.name = "usage",
	.summary = "Count decisions by tenant and month, for billing",
	.details = "Months are in UTC. Each names its entries, so an export can confirm it.",
	.example = "warrant usage --all-tenants --month previous --format csv",
	.options =
		{
			{"month", "MONTH", "YYYY-MM, current or previous (default: every month)"},
			CLI_ALL_TENANTS_OPTION,
			{"by-key", NULL, "One month's decisions by key (default: the current one)"},
			{"format", "FORMAT", "table (the default) or csv", .excludes = "json",
			 .choices = formats},
		},
	.run = run,
};
