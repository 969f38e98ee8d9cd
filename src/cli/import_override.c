/* Carrying out Upholdr's overrides, on the ledger or in a simulation. */
#include "cli/import_log.h"
#include "cli/output.h"
#include "import/upholdr_override.h"

static void warn_unused(const struct cli_log *log, const char *cause)
{
	cli_warn("%s:%zu: the override of \"%.256s\" changes nothing: %s", log->stream->file->name,
		 log->stream->line, log->overridden, cause);
}

static int demote(const struct cli_log *log, const char *name, const json_t *ladder)
{
	struct wr_call *call = NULL;
	json_t *input = NULL;
	json_t *answer = NULL;
	int status = wr_upholdr_demotion(&input, &log->cli->arena, log->overridden, name, ladder);

	if (status != WR_OK || input == NULL)
		return status;
	status = cli_new_call_in(&call, &log->cli->arena, "autonomy-set");
	if (status != WR_OK)
		return status;
	call->input = input;
	return cli_run(&answer, log->cli, call);
}

static int demote_all(const struct cli_log *log)
{
	struct wr_call *call = NULL;
	json_t *answer = NULL;
	bool found = false;
	const char *category;
	json_t *ladder;
	int status = cli_new_call_in(&call, &log->cli->arena, "status");

	if (status == WR_OK)
		status = cli_run(&answer, log->cli, call);
	json_object_foreach (wr_json_get(answer, "autonomy"), category, ladder) {
		if (status == WR_OK && wr_upholdr_names_tool(log->overridden, category)) {
			found = true;
			status = demote(log, category, ladder);
		}
	}
	if (status == WR_OK && !found)
		warn_unused(log, "no ladder is named after its tool");
	return status;
}

int cli_log_apply_override(struct cli_log *log)
{
	int status = log->overridden != NULL ? demote_all(log) : WR_OK;

	log->overridden = NULL;
	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", log->stream->file->name, log->stream->line);
	return WR_OK;
}

int cli_log_simulate_override(struct cli_log *log, struct wr_simulation *simulation,
			      struct wr_arena *arena)
{
	struct wr_buffer line = {.arena = arena};
	json_t *decision = NULL;

	if (log->overridden == NULL)
		return WR_OK;

	const json_t *stand_in =
		wr_upholdr_stand_in(arena, &log->history, log->overridden, log->stream->line);
	int status =
		stand_in == NULL ? wr_no_memory() : wr_simulation_step(&line, simulation, stand_in);

	if (status == WR_OK)
		status = wr_json_parse(&decision, arena, line.data, line.length);
	if (status == WR_OK && wr_text_equal(wr_json_text(decision, "effect"), "block"))
		warn_unused(log, "the policy blocks its action outright");
	log->overridden = NULL;
	return status;
}
