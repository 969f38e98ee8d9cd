/* The hold commands. */
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/status.h"

void cli_say_hold(struct wr_arena *arena, const char *indent, const json_t *hold)
{
	static const char *const filters[] = {"actor", "tool", "target"};
	struct wr_buffer what = {.arena = arena};
	const char *note = cli_text(hold, "note");

	for (size_t i = 0; i < WR_COUNT(filters); i++) {
		if (strcmp(cli_text(hold, filters[i]), "*") != 0)
			wr_buffer_printf(&what, "%s%s %s", what.length > 0 ? ", " : "", filters[i],
					 cli_text(hold, filters[i]));
	}
	cli_say("%s%s stops %s, since %.19sZ%s%s", indent, cli_text(hold, "id"),
		what.length > 0 ? what.data : "everything", cli_text(hold, "time"),
		note[0] != '\0' ? ": " : "", note);
}

static int add(struct cli *cli)
{
	static const char *const options[] = {"actor", "tool", "target", "note", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "hold-add", NULL, options);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say_hold(&cli->arena, "", answer);
	cli_warn_all(wr_json_get(answer, "warnings"));
	return status;
}

const struct cli_command cli_hold_add_command = {
	.name = "hold add",
	.summary = "Stop matching actions at once; with no filter, all of them",
	.details = "A hold applies in every mode, cannot be approved away, and also stops warrants "
		   "that have not been redeemed.",
	.example = "warrant hold add --tool 'issue_*' --note 'Incident 12'",
	.options =
		{
			{"actor", "PATTERN", "Only these actors"},
			{"tool", "PATTERN", "Only these tools"},
			{"target", "PATTERN", "Only these targets"},
			CLI_NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = add,
};

static int lift(struct cli *cli)
{
	static const char *const options[] = {"note", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "hold-lift", "id", options);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("Lifted %s, recorded as %s.", cli_text(answer, "id"),
			cli_text(answer, "entry"));
	return status;
}

const struct cli_command cli_hold_lift_command = {
	.name = "hold lift",
	.operand = "ID",
	.summary = "End a hold",
	.example = "warrant hold lift h_2",
	.options = {CLI_NOTE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = lift,
	.listed_by = "hold list",
};

static int list(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "hold-list", NULL, NULL);
	const json_t *holds = wr_json_get(answer, "holds");

	if (status == WR_OK && !cli->json && json_array_size(holds) == 0)
		cli_say("There are no holds.");
	for (size_t i = 0; i < json_array_size(holds); i++) {
		if (cli->json)
			cli_say_json(json_array_get(holds, i));
		else
			cli_say_hold(&cli->arena, "", json_array_get(holds, i));
	}
	return status;
}

const struct cli_command cli_hold_list_command = {
	.name = "hold list",
	.summary = "List the holds in force",
	.example = "warrant hold list",
	.run = list,
};
