/* Ending a witness's alarm: witness accept and witness dismiss. */
#include <errno.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/witness.h"

static int open_alarm(struct wr_witness_memory *out, struct cli *cli)
{
	if (access(cli_witness_folder(cli), F_OK) != 0 && errno == ENOENT)
		return wr_fail(WR_NOT_FOUND,
			       "there is no folder %s; name the witness's with --folder",
			       cli_witness_folder(cli));

	int status = wr_witness_memory_open(out, &cli->arena, cli_witness_folder(cli), false);

	if (status == WR_OK && out->alarm.kind == NULL)
		return wr_fail(WR_REFUSED, "there is no alarm in %s", out->folder);
	return status;
}

static int accept_history(struct cli *cli)
{
	struct wr_buffer line = {.arena = &cli->arena};
	struct wr_witness_memory memory;
	struct wr_round round;
	int status = open_alarm(&memory, cli);

	if (status == WR_OK)
		status = wr_witness_accept(&round, &memory, cli_option(cli, "key"),
					   cli_option(cli, "note"));
	if (status != WR_OK)
		return status;
	if (cli->json) {
		cli_witness_start_line(&line, "accepted");
		cli_witness_put_round(&line, &round);
		return cli_say_object(&line);
	}
	cli_say("Accepted the history of %s with %s, signed by %s.", round.origin,
		cli_count(&cli->arena, round.size, "entry", "entries"), round.key);
	return WR_OK;
}

const struct cli_command cli_witness_accept_command = {
	.name = "witness accept",
	.summary = "End an alarm by accepting the new history, as after a restore",
	.details = "It accepts the checkpoint that raised the alarm, and asks the server nothing. "
		   "The evidence stays in the folder.",
	.example = "warrant witness accept --note \"Restored Monday's backup\"",
	.options =
		{
			CLI_FOLDER_OPTION,
			{"key", "VKEY", "The new history's verifier key, if the witness lacks it"},
			{"note", "TEXT", "Why; it is kept in the folder"},
		},
	.run = accept_history,
};

static int dismiss(struct cli *cli)
{
	struct wr_buffer line = {.arena = &cli->arena};
	struct wr_witness_memory memory;
	int status = open_alarm(&memory, cli);

	if (status == WR_OK && memory.checkpoint == NULL)
		return wr_fail(WR_REFUSED,
			       "no checkpoint has passed yet, so there is none to go back "
			       "to; use `witness accept --key VKEY`, or another --folder");
	if (status == WR_OK)
		status = wr_witness_memory_end_alarm(&memory, "dismissed", cli_option(cli, "note"));
	if (status == WR_OK)
		status = wr_witness_memory_save(&memory);
	if (status != WR_OK)
		return status;
	if (cli->json) {
		cli_witness_start_line(&line, "dismissed");
		return cli_say_object(&line);
	}
	cli_say("Dismissed the alarm. The server must still extend the checkpoint that was kept.");
	return WR_OK;
}

const struct cli_command cli_witness_dismiss_command = {
	.name = "witness dismiss",
	.summary = "End an alarm and keep the old history, once the server has it again",
	.example = "warrant witness dismiss --note \"DNS pointed at staging\"",
	.options = {CLI_FOLDER_OPTION, {"note", "TEXT", "Why; it is kept in the folder"}},
	.run = dismiss,
};
