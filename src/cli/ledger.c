/* Taking things out of the ledger: export, checkpoint and prove. */
#include <stdio.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/log.h"
#include "cli/output.h"

enum format {
	JSONL,
	CSV,
};

static const char *const formats[] = {"jsonl", "csv", NULL};

static int print_line(void *context, const char *line, size_t length)
{
	(void)context;
	cli_say_line(line, length);
	return ferror(stdout) ? cli_flush() : WR_OK;
}

static int export(struct cli *cli)
{
	struct wr_call *call = NULL;

	if (cli_choice(cli, "format", JSONL) == CSV)
		return cli->json ? wr_fail(WR_INVALID, "give --format csv or --json, not both")
				 : cli_log_as_csv(cli);

	int status = cli_new_call(&call, cli, "export");

	if (status == WR_OK)
		status = cli_set_filters(call, cli);
	if (status != WR_OK)
		return status;
	if (json_object_size(call->input) > 0)
		return wr_fail(WR_INVALID, "filters need --format csv; for some entries with their "
					   "proofs, use `warrant packet`");
	call->sink = (struct wr_sink){print_line};
	call->progress = cli_progress("Exporting");
	return cli_run(NULL, cli, call);
}

const struct cli_command cli_export_command = {
	.name = "export",
	.summary = "Print the whole ledger, for an auditor",
	.details = "One JSON line per entry, then the checkpoint. It holds proposals' arguments, "
		   "except those that were redacted or erased. CSV has a row for each entry that "
		   "passes the filters, and no arguments.",
	.example = "warrant export > ledger.jsonl",
	.options = {{"format", "FORMAT", "jsonl (the default) or csv", .choices = formats},
		    CLI_FILTER_OPTIONS},
	.run = export,
};

/* Prints an operation's text. With --json it is the member `name`. */
static int print_text(struct cli *cli, const char *operation, const char *name)
{
	struct wr_buffer line = {.arena = &cli->arena};
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, operation);

	if (status == WR_OK)
		status = wr_call_set(call, "id", cli->operand);
	if (status == WR_OK)
		status = cli_run(NULL, cli, call);
	if (status != WR_OK)
		return status;
	if (!cli->json) {
		cli_say_text(call->answer.data);
		return WR_OK;
	}

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "id", cli->operand);
	wr_json_put_text(&line, name, call->answer.data);
	return cli_say_object(&line);
}

static int checkpoint(struct cli *cli)
{
	return print_text(cli, "checkpoint", "checkpoint");
}

const struct cli_command cli_checkpoint_command = {
	.name = "checkpoint",
	.summary = "Print the latest signed checkpoint",
	.details = "Keep it on another machine. `verify --checkpoint` then exposes a rollback.",
	.example = "warrant checkpoint > monday.txt",
	.run = checkpoint,
};

static int prove(struct cli *cli)
{
	return print_text(cli, "prove", "proof");
}

const struct cli_command cli_prove_command = {
	.name = "prove",
	.operand = "ID",
	.summary = "Print a proof that an entry is in the ledger",
	.details = "The format is c2sp.org/tlog-proof, with the entry's text as its extra data.",
	.example = "warrant prove d_2 > d_2.tlog-proof",
	.run = prove,
	.listed_by = "log",
};
