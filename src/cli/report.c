/* report: the console's views and the result of `verify`, in one HTML file. */
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "console/standalone.h"

#define MODULE "reports/ledger.js"

/* Each is a member of the report's data. The ledger is verified last, so that covers the rest. */
static const struct part {
	const char *member;
	const char *operation;
	const char *input[4]; /* names and values */
	bool is_text;
} parts[] = {
	{"identity", "identity"},
	{"overview", "overview"},
	{"autonomy", "autonomy-list", {"limit", "50"}},
	{"decisions", "search", {"kind", "decision", "limit", "50"}},
	{"overrides", "search", {"only", "overrides", "limit", "200"}},
	{"policy", "policy-show"},
	{"pubkey", "pubkey", .is_text = true},
	{"checkpoint", "checkpoint", .is_text = true},
};

/* A damaged ledger still gets a report, which says so. */
static int leave_out(struct wr_buffer *data, const struct part *part)
{
	wr_json_put_raw(data, part->member, "null");
	return WR_OK;
}

static int add_part(struct wr_buffer *data, struct cli *cli, const struct part *part)
{
	const char *window = cli_option_or(cli, "window", "7d");
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, part->operation);

	for (size_t i = 0; status == WR_OK && i < WR_COUNT(part->input); i += 2)
		status = wr_call_set(call, part->input[i], part->input[i + 1]);
	if (status == WR_OK && wr_text_equal(part->operation, "overview"))
		status = wr_call_set(call, "window", window);
	if (status == WR_OK)
		status = cli_run(NULL, cli, call);
	if (status != WR_OK)
		return status == WR_DAMAGED ? leave_out(data, part) : status;
	if (part->is_text)
		wr_json_put_text(data, part->member, call->answer.data);
	else
		wr_json_put_raw(data, part->member, call->answer.data);
	return WR_OK;
}

static void announce(struct cli *cli, const char *path, const json_t *verification)
{
	bool ok = wr_json_is_true(verification, "ok");

	if (!ok) {
		cli_complain("the ledger fails verification, and the report says so: %s",
			     cli_text(verification, "problem"));
		cli->exit = CLI_FAILED;
	}
	if (cli->json) {
		cli_say_json(wr_json_keep(&cli->arena,
					  json_pack("{ss? sb}", "file", path, "verified", ok)));
	} else {
		cli_say("Wrote %s.", path);
	}
}

static int report(struct cli *cli)
{
	const char *path = cli_option(cli, "out");
	struct wr_buffer data = {.arena = &cli->arena};
	json_t *verification = NULL;
	int status = WR_OK;

	wr_buffer_char(&data, '{');
	for (size_t i = 0; status == WR_OK && i < WR_COUNT(parts); i++)
		status = add_part(&data, cli, &parts[i]);
	if (status == WR_OK)
		status = cli_verify_ledger(&verification, cli, NULL);
	wr_json_put(&data, "verification", verification);
	wr_buffer_char(&data, '}');
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &data);
	if (status == WR_OK)
		status = wr_standalone_write(&cli->arena, path, MODULE, data.data);
	if (status == WR_OK)
		announce(cli, path, verification);
	return status;
}

const struct cli_command cli_report_command = {
	.name = "report",
	.summary = "Write one HTML file on what was decided, and whether the ledger verifies",
	.details = "The file makes no requests, and prints well. It has amounts, names and notes, "
		   "and no arguments. If the ledger fails verification, the exit status is 1.",
	.example = "warrant report --out report.html --window 30d",
	.options =
		{
			{"out", "FILE", "Where to write it", true, .is_output = true},
			{"window", "PERIOD", "What the totals cover: 24h, 7d (the default) or 30d"},
		},
	.run = report,
};
