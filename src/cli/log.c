/* log: the entries that pass the filters, as text, JSON or CSV. */
#include "cli/log.h"

#include "base/json_make.h"
#include "cli/commands.h"
#include "cli/entry_text.h"
#include "cli/output.h"
#include "ledger/selection.h"

#define PAGE_SIZE 1000

static int say_listed(struct cli *cli, const json_t *entry)
{
	if (cli->json)
		cli_say_json(entry);
	else
		cli_say_entry("", cli_text(entry, "id"), entry);
	return WR_OK;
}

static int say_as_row(struct cli *cli, const json_t *entry)
{
	struct wr_arena arena = {0};
	struct wr_buffer summary = {.arena = &arena};
	struct wr_buffer row = {.arena = &arena};

	(void)cli;
	cli_summarize_entry(&summary, entry);
	cli_csv_entry(&row, entry, summary.data);
	row.failed = row.failed || summary.failed;
	return cli_say_rows(&row);
}

int cli_set_filters(struct wr_call *call, const struct cli *cli)
{
	int status = WR_OK;

	for (const char *const *name = wr_selection_names; status == WR_OK && *name != NULL; name++)
		status = wr_call_set(call, *name, cli_option(cli, *name));
	return status;
}

/* One page of the entries that pass the filters. The call owns the answer. */
static int fetch_page(json_t **out, struct wr_call *call, struct cli *cli, const char *order,
		      int64_t from, int64_t limit)
{
	int status = call == NULL ? wr_no_memory() : wr_call_set(call, "order", order);

	if (status == WR_OK)
		status = cli_set_filters(call, cli);
	if (status == WR_OK)
		status = wr_json_set(call->input, "from", json_integer(from));
	if (status == WR_OK)
		status = wr_json_set(call->input, "limit",
				     json_integer(limit < PAGE_SIZE ? limit : PAGE_SIZE));
	return status == WR_OK ? cli_run(out, cli, call) : status;
}

/* The index at which the last `count` matching entries begin. */
static int find_start(int64_t *out, struct cli *cli, int64_t count)
{
	int status = WR_OK;

	for (int64_t from = INT64_MAX; status == WR_OK && count > 0 && from >= 0;) {
		struct wr_call *call = wr_call_new("log");
		json_t *page = NULL;

		status = fetch_page(&page, call, cli, "newest", from, count);
		count -= (int64_t)json_array_size(wr_json_get(page, "entries"));
		from = wr_json_integer(page, "next", -1);
		*out = from + 1;
		wr_call_free(call);
	}
	return status;
}

/* Prints at most `*count` entries, and takes those that it printed off that. */
static int print_from(struct cli *cli, int64_t from, int64_t *count,
		      int (*say)(struct cli *cli, const json_t *entry))
{
	struct wr_progress progress = cli_progress("Reading");
	int status = WR_OK;

	while (status == WR_OK && *count > 0 && from >= 0) {
		struct wr_call *call = wr_call_new("log");
		json_t *page = NULL;

		status = fetch_page(&page, call, cli, "oldest", from, *count);

		const json_t *entries = wr_json_get(page, "entries");

		for (size_t i = 0; status == WR_OK && i < json_array_size(entries); i++, --*count)
			status = say(cli, json_array_get(entries, i));
		from = wr_json_integer(page, "next", -1);
		wr_call_free(call);
		if (progress.report != NULL && from > 0)
			progress.report(progress.context, from, 0);
	}
	return status;
}

static int list(struct cli *cli)
{
	int64_t wanted = cli_number(cli, "last", INT64_MAX);
	int64_t left = wanted;
	int64_t from = 0;
	int status = cli_has(cli, "last") ? find_start(&from, cli, wanted) : WR_OK;

	if (status == WR_OK)
		status = print_from(cli, from, &left, say_listed);

	/* On standard error, since scripts count the lines of `log`. */
	if (status == WR_OK && !cli->json && wanted > 0 && left == wanted)
		cli_complain("there are no entries that match");
	return status;
}

int cli_log_as_csv(struct cli *cli)
{
	struct wr_arena arena = {0};
	struct wr_buffer header = {.arena = &arena};
	struct wr_call *call = wr_call_new("log");

	/* Past the end, only so that a bad filter or key is reported before anything is printed. */
	int status = fetch_page(NULL, call, cli, "oldest", INT64_MAX, 1);

	wr_call_free(call);
	if (status != WR_OK)
		return status;
	cli_csv_header(&header);
	status = cli_say_rows(&header);
	return status == WR_OK ? print_from(cli, 0, &(int64_t){INT64_MAX}, say_as_row) : status;
}

const struct cli_command cli_log_command = {
	.name = "log",
	.summary = "List the ledger's entries, oldest first",
	.example = "warrant log --decision block --last 20",
	.options =
		{
			{"last", "N", "Only the last N that match"},
			CLI_FILTER_OPTIONS,
		},
	.run = list,
};
