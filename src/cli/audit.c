/* replay and correlate. Each exits 1 on a finding. */

#include "base/json_stream.h"
#include "cli/commands.h"
#include "cli/import.h"
#include "cli/output.h"
#include "plane/handlers.h"

/* Replay and correlate both send a line for each finding, then a summary. */
struct findings {
	struct cli *cli;
	const char *file; /* of outside receipts, with each one's line */
	size_t *lines;
	size_t line_count;
	json_t *summary;
};

static void say_finding(const struct findings *findings, const json_t *finding)
{
	int64_t position = wr_json_integer(finding, "position", 0);
	const char *receipt = wr_json_text(finding, "receipt");
	const char *id = cli_text(finding, "id");
	const char *code = cli_text(finding, "finding");
	const char *detail = cli_text(finding, "detail");

	if (position > 0 && (size_t)position <= findings->line_count)
		cli_say("%s %s: %s (%s:%zu)", id, code, detail, findings->file,
			findings->lines[position - 1]);
	else if (receipt != NULL)
		cli_say("%s %s: %s (%s)", id, code, detail, receipt);
	else
		cli_say("%s %s: %s", id, code, detail);
}

static int take_line(void *context, const char *line, size_t length)
{
	struct findings *findings = context;
	struct wr_arena arena = {0};
	json_t *json = NULL;
	int status = wr_json_parse(&json, &arena, line, length);
	bool is_summary = wr_json_get(json, "ok") != NULL;

	if (is_summary)
		findings->summary = wr_json_keep(&findings->cli->arena, json_incref(json));
	if (status == WR_OK && findings->cli->json)
		cli_say_line(line, length);
	else if (status == WR_OK && !is_summary)
		say_finding(findings, json);
	wr_arena_free(&arena);
	return status;
}

static int gather(struct findings *findings, struct wr_call *call, const char *verb)
{
	call->sink = (struct wr_sink){take_line, findings};
	call->progress = cli_progress(verb);

	int status = cli_run(NULL, findings->cli, call);

	if (status == WR_OK && findings->summary == NULL)
		return wr_fail(WR_UNAVAILABLE, "the answer ended before its summary");
	if (!json_is_true(wr_json_get(findings->summary, "ok")))
		findings->cli->exit = CLI_FAILED;
	return status;
}

static const char *counted(const struct findings *findings, const char *one, const char *member)
{
	return cli_count(&findings->cli->arena, cli_integer(findings->summary, member), one,
			 member);
}

static int replay(struct cli *cli)
{
	struct findings findings = {cli};
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "replay");

	if (status == WR_OK)
		status = gather(&findings, call, "Replaying");
	if (status == WR_OK && !cli->json) {
		cli_say("Replayed %s: %s, %s, %s.", counted(&findings, "decision", "decisions"),
			counted(&findings, "matched", "matched"),
			counted(&findings, "diverged", "diverged"),
			counted(&findings, "erased", "erased"));
	}
	if (status == WR_OK && !cli->json && wr_json_get(findings.summary, "withheld") != NULL)
		cli_say("%s: a rollout's other policy redacted what decided them.",
			counted(&findings, "withheld", "withheld"));
	return status;
}

const struct cli_command cli_replay_command = {
	.name = "replay",
	.summary = "Decide each recorded proposal again, and compare",
	.details = "Each is decided under the policy and facts recorded with it. Those whose "
		   "payloads were erased are counted apart.",
	.example = "warrant replay",
	.run = replay,
};

static int add_receipt(struct findings *findings, json_t *receipts, json_t *receipt, size_t line)
{
	struct wr_outside_receipt unused;
	struct wr_arena scratch = {0};
	int status = wr_outside_receipt_read(&unused, &scratch, receipt);

	wr_arena_free(&scratch);
	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", findings->file, line);

	findings->lines = wr_arena_extend(&findings->cli->arena, findings->lines,
					  findings->line_count, sizeof(line));
	if (findings->lines == NULL || json_array_append(receipts, receipt) != 0)
		return wr_no_memory();
	findings->lines[findings->line_count++] = line;
	return WR_OK;
}

static int read_receipts(struct findings *findings, struct wr_call *call, const char *path)
{
	struct wr_json_stream stream = {.limit = WR_ACTION_INPUT};
	json_t *receipts = json_array();
	json_t *receipt = NULL;

	if (json_object_set_new(call->input, "receipts", receipts) != 0)
		return wr_no_memory();

	int status = wr_file_open(&stream.file, &call->arena, path);

	for (size_t bytes = 0; status == WR_OK; bytes += stream.size) {
		findings->file = stream.file->name;
		if (bytes > WR_CORRELATE_INPUT)
			return wr_fail(WR_TOO_LARGE, "%s: more than 32 MiB of receipts",
				       findings->file);
		status = wr_json_stream_next(&receipt, &stream, &call->arena, true);
		if (status != WR_OK || receipt == NULL)
			break;
		status = add_receipt(findings, receipts, receipt, stream.line);
	}
	return status;
}

static int correlate(struct cli *cli)
{
	if (cli_is_guardian_audit(cli))
		return cli_correlate_guardian(cli);

	struct findings findings = {cli};
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "correlate");

	if (status == WR_OK)
		status = wr_call_set(call, "grace", cli_option(cli, "grace"));
	if (status == WR_OK && cli->operand != NULL)
		status = read_receipts(&findings, call, cli->operand);
	if (status == WR_OK)
		status = gather(&findings, call, "Correlating");
	if (status == WR_OK && !cli->json) {
		cli_say("Held %s against %s: %s.", counted(&findings, "receipt", "receipts"),
			counted(&findings, "decision", "decisions"),
			counted(&findings, "finding", "findings"));
	}
	return status;
}

const struct cli_command cli_correlate_command = {
	.name = "correlate",
	.operand = "[FILE]",
	.summary = "Hold receipts against decisions",
	.details = "Finds receipts for what was not granted, actions that differ from their grant, "
		   "and grants with no receipt. FILE adds receipts that another system kept, as "
		   "JSON objects with `id`, `status`, and optionally `action` and `time`.",
	.example = "warrant correlate --grace 10m payments.jsonl",
	.options =
		{
			{"grace", "DURATION", "Let grants this recent be without a receipt"},
			{"from", "SYSTEM", "guardian: FILE holds its receipts; use no state",
			 .choices = cli_source_names},
			{"ledger", "FILE", "The Guardian ledger to hold them against"},
			{"decisions", "FILE", "Or Guardian's decision records"},
			{"head", "SHA256", "The hash that --ledger must end with"},
			{"length", "N", "How many entries --ledger must have"},
		},
	.run = correlate,
};
