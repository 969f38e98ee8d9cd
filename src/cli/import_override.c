/* Upholdr's reject and reverse records. They name a category, "TYPE:TOOL", and no one action. */
#include <string.h>

#include "base/time.h"
#include "cli/import_log.h"
#include "cli/output.h"
#include "import/record.h"

static bool names_tool(const char *category, const char *tool)
{
	for (const char *colon = strchr(category, ':'); colon; colon = strchr(colon + 1, ':')) {
		if (strcmp(colon + 1, tool) == 0)
			return true;
	}
	return false;
}

static void warn_unused(const struct cli_log *log, const char *cause)
{
	cli_warn("%s:%zu: the override of \"%.256s\" changes nothing: %s", log->stream->file->name,
		 log->stream->line, log->overridden, cause);
}

/* It never raises a ladder or takes a pin out. */
static int demote(const struct cli_log *log, const char *category, const json_t *ladder)
{
	struct wr_call *call = NULL;
	json_t *answer = NULL;

	if (wr_text_equal(wr_json_text(ladder, "level"), "report_only"))
		return WR_OK;

	int status = cli_new_call_in(&call, &log->cli->arena, "autonomy-set");

	if (status != WR_OK)
		return status;
	call->input = wr_json_keep(
		&call->arena,
		json_pack("{ss ss sb so}", "category", category, "level", "suggest", "pin",
			  wr_json_is_true(wr_json_get(ladder, "needs"), "override"), "note",
			  json_sprintf("Upholdr's log overrides %s", log->overridden)));
	return call->input == NULL ? wr_no_memory() : cli_run(&answer, log->cli, call);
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
		if (status == WR_OK && names_tool(log->overridden, category)) {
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

/*
 * A simulation rejects only what it holds, and the overridden action may have been blocked or may
 * have run. So a stand-in takes the rejection. With no type it is held and counts for nothing, and
 * with a target of its own its rejection blocks no real action.
 */
static json_t *make_stand_in(const struct cli_log *log, struct wr_arena *arena)
{
	const json_t *latest = json_object_get(log->latest, log->overridden);
	const char *tool =
		latest != NULL ? wr_json_text(latest, "action") : strchr(log->overridden, ':') + 1;
	char time[WR_TIME_SIZE];

	json_t *proposal =
		json_pack("{ss ss so sO* s{ss}}", "actor", WR_UPHOLDR_ACTOR, "action", tool,
			  "target", json_sprintf("override on line %zu", log->stream->line), "args",
			  wr_json_get(latest, "args"), "facts", "action_type", "");

	return wr_json_keep(arena, json_pack("{so ss* ss ss}", "proposal", proposal, "time",
					     log->now > 0 ? wr_time_format(time, log->now) : NULL,
					     "review", "reject", "receipt", "reversed"));
}

int cli_log_simulate_override(struct cli_log *log, struct wr_simulation *simulation,
			      struct wr_arena *arena)
{
	struct wr_buffer line = {.arena = arena};
	json_t *decision = NULL;

	if (log->overridden == NULL)
		return WR_OK;

	const json_t *stand_in = make_stand_in(log, arena);
	int status =
		stand_in == NULL ? wr_no_memory() : wr_simulation_step(&line, simulation, stand_in);

	if (status == WR_OK)
		status = wr_json_parse(&decision, arena, line.data, line.length);
	if (status == WR_OK && wr_text_equal(wr_json_text(decision, "effect"), "block"))
		warn_unused(log, "the policy blocks its action outright");
	log->overridden = NULL;
	return status;
}
