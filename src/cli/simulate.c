/* simulate: cases in, decisions out, with no state. */
#include "base/json_stream.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/import_log.h"
#include "cli/output.h"
#include "cli/status.h"
#include "plane/simulation.h"

struct run {
	struct cli *cli;
	struct wr_simulation *simulation;
	struct wr_json_stream stream;
	struct cli_log log;
	int64_t cases;
	int64_t verdicts[WR_BLOCK + 1];
	int64_t surprises;
};

static void report(struct run *run, struct wr_arena *arena, const json_t *decision,
		   const json_t *json)
{
	const json_t *proposal = wr_json_get(json, "proposal");
	const char *note = cli_text(json, "note");
	const char *verdict = cli_text(decision, "decision");
	const char *reasons = cli_join(arena, wr_json_get(decision, "reasonCodes"));

	run->verdicts[wr_text_find(wr_verdict_names, verdict)]++;
	if (!run->cli->json)
		cli_say("%4zu  %-7s %s %s%s%s%s", run->stream.line, verdict,
			cli_text(proposal, "actor"), cli_text(proposal, "action"),
			reasons[0] ? " (" : "", reasons, reasons[0] ? ")" : "");
	if (wr_json_get(decision, "expected") == NULL)
		return;
	run->surprises++;
	cli_complain("%s:%zu: expected %s, but the decision is %s%s%s", run->stream.file->name,
		     run->stream.line, cli_text(decision, "expected"), verdict, note[0] ? ": " : "",
		     note);
}

static int run_case(struct run *run, struct wr_arena *arena, const json_t *json)
{
	struct wr_buffer line = {.arena = arena};
	json_t *decision = NULL;
	int status = wr_simulation_step(&line, run->simulation, json);

	if (status == WR_OK)
		status = wr_json_parse(&decision, arena, line.data, line.length);
	if (status != WR_OK)
		return status;

	run->cases++;
	if (run->cli->json)
		cli_say_line(line.data, line.length);
	report(run, arena, decision, json);
	return WR_OK;
}

/* Sets `*more` unless the input has ended. */
static int step(bool *more, struct run *run, struct wr_arena *arena)
{
	json_t *json = NULL;
	int status = wr_json_stream_next(&json, &run->stream, arena, true);

	*more = json != NULL;
	if (status != WR_OK || json == NULL)
		return status;
	status = cli_log_to_case(&json, &run->log, arena);
	if (status == WR_OK && json != NULL)
		status = run_case(run, arena, json);
	if (status == WR_OK)
		status = cli_log_simulate_override(&run->log, run->simulation, arena);
	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", run->stream.file->name, run->stream.line);
	return WR_OK;
}

static int finish(struct run *run, struct wr_arena *arena)
{
	struct wr_buffer line = {.arena = arena};
	const int64_t *verdicts = run->verdicts;
	json_t *summary = NULL;
	int status = wr_simulation_report(&line, run->simulation);

	if (run->surprises > 0)
		run->cli->exit = CLI_FAILED;
	if (status == WR_OK && run->cli->json)
		cli_say_line(line.data, line.length);
	if (status != WR_OK || run->cli->json)
		return status;

	cli_say_blank();
	cli_say("%s: %lld admit, %lld narrow, %lld review, %lld block; %lld not as expected.",
		cli_count(arena, run->cases, "case", "cases"), (long long)verdicts[WR_ADMIT],
		(long long)verdicts[WR_NARROW], (long long)verdicts[WR_REVIEW],
		(long long)verdicts[WR_BLOCK], (long long)run->surprises);
	status = wr_json_parse(&summary, arena, line.data, line.length);
	cli_say_ladders(arena, wr_json_get(summary, "autonomy"));
	return status;
}

static int run_cases(struct run *run)
{
	struct wr_progress progress = cli_progress("Simulating");
	struct wr_arena arena = {0};
	int status = WR_OK;

	for (bool more = true; status == WR_OK && more;) {
		wr_arena_reset(&arena);
		status = step(&more, run, &arena);
		wr_progress_note(&progress, run->cases, 0);
	}

	/* Exit status 0 means "as expected", which must not be said of nothing. */
	if (status == WR_OK && run->cases == 0)
		status = wr_fail(WR_INVALID, "%s: there is no case in it", run->stream.file->name);
	if (status == WR_OK)
		status = finish(run, &arena);
	wr_arena_free(&arena);
	return status;
}

static int simulate(struct cli *cli)
{
	struct run run = {cli, .stream.limit = WR_PROPOSAL_MAX_SIZE + WR_SMALL_INPUT};
	const struct wr_policy *policy = NULL;
	int status = cli_load_policy(&policy, cli, cli_option(cli, "policy"));

	if (status == WR_OK)
		status = cli_log_open(&run.log, cli, &run.stream);
	if (status == WR_OK)
		status = wr_file_open(&run.stream.file, &cli->arena, cli_input_path(cli));
	if (status == WR_OK)
		status = wr_simulation_open(&run.simulation, policy, cli_tenant(cli));
	if (status != WR_OK)
		return status;
	status = run_cases(&run);
	wr_simulation_close(run.simulation);
	return status;
}

const struct cli_command cli_simulate_command = {
	.name = "simulate",
	.operand = "[CASES]",
	.summary = "Run cases through a policy, touching no state",
	.details = "Each line is {\"proposal\":{...}}, perhaps with \"time\", \"expect\" (a "
		   "decision, or a list), \"review\" (approve or reject) and \"receipt\" (a "
		   "status). Exits 1 if a decision is not the one expected.",
	.example = "warrant simulate --policy warrant.yaml cases.jsonl",
	.options = {{"policy", "FILE", "The policy to try", true}, CLI_FROM_OPTION},
	.run = simulate,
};
