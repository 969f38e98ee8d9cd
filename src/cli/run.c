/* run. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/run_child.h"
#include "door/door.h"
#include "hook/files.h"
#include "hook/project.h"
#include "inspect/shell.h"

#define NOT_STARTED 125

static int make_proposal(const json_t **out, struct cli *cli)
{
	struct wr_buffer line = {&cli->arena};
	const char *tool = cli_option_or(cli, "tool", "run");
	json_t *files = NULL;
	char cwd[PATH_MAX];
	char root[PATH_MAX];

	for (size_t i = 0; i < cli->operands.count; i++) {
		wr_buffer_text(&line, i > 0 ? " " : "");
		wr_shell_quote(&line, cli->operands.items[i]);
	}
	if (getcwd(cwd, sizeof(cwd)) == NULL)
		return wr_fail(WR_UNAVAILABLE, "the working folder is not known");
	if (line.failed)
		return wr_no_memory();

	struct wr_workplace site = {cwd, wr_project_root(root, cwd),
				    cli_server(cli) ? NULL : cli_state(cli)};
	json_t *args = wr_json_keep(&cli->arena, json_pack("{s:s}", "command", line.data));
	int status = wr_files_observe(&files, &cli->arena, &site, "run", args);

	if (status != WR_OK)
		return status;
	*out = wr_json_keep(&cli->arena,
			    json_pack("{s:s, s:s, s:s, s:O, s:s*, s:{s:O}}", "actor",
				      cli_option_or(cli, "actor", "run"), "action", tool, "target",
				      cwd, "args", args, "session", cli_option(cli, "session"),
				      "facts", "files", files));
	return *out != NULL ? WR_OK
			    : wr_fail(WR_INVALID, "the command and the options must be UTF-8");
}

static bool announce_wait(void *announced, const json_t *decision)
{
	if (!*(bool *)announced)
		cli_complain("waiting for review %s", cli_text(decision, "reviewId"));
	*(bool *)announced = true;
	return true;
}

/* The line is the words, quoted, so an equal grant means exactly these words. */
static int start_granted(struct cli *cli, const struct wr_passage *passage)
{
	char **words = wr_arena_array(&cli->arena, cli->operands.count + 1, sizeof(*words));

	if (words == NULL)
		return wr_no_memory();
	if (wr_door_was_narrowed(passage) || !json_equal(wr_json_get(passage->granted, "args"),
							 wr_json_get(passage->proposal, "args")))
		return wr_fail(WR_REFUSED, "a different command was granted, so nothing was run");
	memcpy(words, cli->operands.items, cli->operands.count * sizeof(*words));
	return cli_run_child(&cli->exit, words);
}

/* A program that ends badly may still have had its effect, so only one that never started failed.
 */
static int run_and_report(struct cli *cli, const struct wr_passage *passage)
{
	int status = start_granted(cli, passage);
	enum wr_receipt_status outcome = cli->exit == 0 ? WR_SUCCEEDED : WR_UNKNOWN;
	char note[WR_ERROR_SIZE];

	if (status == WR_OK)
		snprintf(note, sizeof(note), "exit status %d", cli->exit);
	else
		snprintf(note, sizeof(note), "%s", wr_error_message());
	if (wr_door_report(cli->client, wr_json_text(passage->decision, "id"),
			   status == WR_OK ? outcome : WR_FAILED, note) != WR_OK)
		cli_warn("the receipt was not recorded: %s", wr_error_message());
	return status == WR_OK ? WR_OK : wr_fail(status, "%s", note);
}

static int run(struct cli *cli)
{
	bool announced = false;
	struct wr_passage passage = {
		.arena = &cli->arena,
		.keep_waiting = announce_wait,
		.context = &announced,
		.patience = cli_patience(cli),
	};
	int status = cli_connect(cli, false);

	if (status == WR_OK)
		status = make_proposal(&passage.proposal, cli);
	passage.client = cli->client;
	if (status == WR_OK)
		status = wr_door_admit(&passage);
	if (status != WR_OK)
		return status;
	if (passage.granted != NULL)
		return run_and_report(cli, &passage);

	const char *why = wr_door_explain(&passage);

	return why != NULL ? wr_fail(WR_REFUSED, "%s", why) : wr_no_memory();
}

const struct cli_command cli_run_command = {
	.name = "run",
	.operand = "-- CMD...",
	.summary = "Run a command if the policy allows it",
	.details = "Exits with the command's status, or 125 if it was not started.",
	.example = "warrant run --wait -- make deploy",
	.options =
		{
			{"actor", "NAME", "Who proposes (default run)"},
			{"tool", "NAME", "The policy's tool (default run)"},
			{"session", "NAME", "The session that it belongs to"},
			CLI_WAIT_OPTIONS,
		},
	.run = run,
	.takes_program = true,
	.failure_exit = NOT_STARTED,
};
