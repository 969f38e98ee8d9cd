/* The checks over a whole ledger: verify, replay and correlate. Each exits 1 on a fault. */
#include <string.h>

#include "base/json_stream.h"
#include "cli/commands.h"
#include "cli/import.h"
#include "cli/output.h"
#include "cli/packet.h"
#include "ledger/export.h"
#include "plane/handlers.h"

/* The file holds a note, a proof or a warrant, alone or as a member of what --json printed. */
static int read_saved(const char **out, struct cli *cli)
{
	static const char *const members[] = {"checkpoint", "proof", "warrant"};
	const char *path = cli_option(cli, "checkpoint");
	json_t *json = NULL;

	*out = NULL;
	if (path == NULL)
		return WR_OK;

	int status = wr_file_read_text(out, &cli->arena, path, WR_SMALL_INPUT / 2);

	if (status != WR_OK || wr_json_parse(&json, &cli->arena, *out, strlen(*out)) != WR_OK)
		return status;
	for (size_t i = 0; i < WR_COUNT(members); i++) {
		*out = wr_json_text(json, members[i]);
		if (*out != NULL)
			return WR_OK;
	}
	return wr_fail(WR_INVALID, "%s: there is no checkpoint in it", path);
}

static int verify_export(json_t **out, struct cli *cli, const char *saved)
{
	struct wr_buffer report = {.arena = &cli->arena};
	struct wr_progress progress = cli_progress("Verifying");
	struct wr_file *file = NULL;

	if (cli_option(cli, "export") == NULL || cli_option(cli, "key") == NULL)
		return wr_fail(WR_INVALID, "--export FILE and --key VKEY go together");

	int status = wr_file_open(&file, &cli->arena, cli_option(cli, "export"));

	if (status == WR_OK)
		status = wr_export_verify(&report, file, cli_option(cli, "key"), saved, &progress);
	return status == WR_OK ? wr_json_parse(out, &cli->arena, report.data, report.length)
			       : status;
}

static int verify_ledger(json_t **out, struct cli *cli, const char *saved)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "verify");

	if (status != WR_OK)
		return status;
	call->progress = cli_progress("Verifying");
	status = wr_call_set(call, "checkpoint", saved);
	return status == WR_OK ? cli_run(out, cli, call) : status;
}

static void say_verified(struct cli *cli, const json_t *report)
{
	int64_t erased = wr_json_integer(report, "erased", 0);
	int64_t extends = wr_json_integer(report, "extends", -1);

	cli_say("Verified %s of %s.",
		cli_count(&cli->arena, wr_json_integer(report, "entries", 0), "entry", "entries"),
		cli_text(report, "origin"));
	if (erased > 0)
		cli_say("%s erased.",
			cli_count(&cli->arena, erased, "payload was", "payloads were"));
	if (extends >= 0)
		cli_say("It extends the saved checkpoint of %s.",
			cli_count(&cli->arena, extends, "entry", "entries"));
}

static int verify(struct cli *cli)
{
	if (cli->operand != NULL || cli_is_guardian_audit(cli))
		return cli_verify_guardian(cli);
	if (cli_option(cli, "packet") != NULL)
		return cli_verify_packet(cli);

	bool offline = cli_option(cli, "export") != NULL || cli_option(cli, "key") != NULL;
	const char *saved = NULL;
	json_t *report = NULL;
	int status = read_saved(&saved, cli);

	if (status == WR_OK)
		status = offline ? verify_export(&report, cli, saved)
				 : verify_ledger(&report, cli, saved);
	if (status != WR_OK)
		return status;

	if (cli->json)
		cli_say_json(report);
	if (!json_is_true(wr_json_get(report, "ok")))
		return wr_fail(WR_DAMAGED, "the ledger does not verify: %s",
			       cli_text(report, "problem"));
	if (!cli->json)
		say_verified(cli, report);
	return WR_OK;
}

const struct cli_command cli_verify_command = {
	.name = "verify",
	.operand = "[LEDGER]",
	.summary = "Check the ledger's tree, signature, payloads and state",
	.details = "Only a checkpoint kept elsewhere can show that the ledger was rolled back.\n",
	.example = "warrant verify --export ledger.jsonl --key \"$VKEY\" --checkpoint monday.txt",
	.options =
		{
			{"checkpoint", "FILE",
			 "Require the ledger to extend this checkpoint or warrant"},
			{"export", "FILE", "Check an export instead, with no state"},
			{"packet", "FILE", "Check an evidence packet instead, with no state"},
			{"key", "VKEY",
			 "One or more verifier keys for either, from `warrant pubkey`"},
			{"from", "guardian", "Check LEDGER, which Guardian wrote, with no state"},
			{"head", "HASH", "The hash that LEDGER must end with"},
			{"length", "N", "How many entries LEDGER must have"},
			{"policy", "FILE", "Replay LEDGER under this Guardian policy"},
		},
	.run = verify,
};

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
	return cli_count(&findings->cli->arena, wr_json_integer(findings->summary, member, 0), one,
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
		   "payloads were\n"
		   "erased are counted apart.\n",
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
		   "and\n"
		   "grants with no receipt. FILE adds receipts that another system kept, as JSON "
		   "objects\n"
		   "with `id`, `status`, and optionally `action` and `time`.\n",
	.example = "warrant correlate --grace 10m payments.jsonl",
	.options =
		{
			{"grace", "DURATION", "Let grants this recent be without a receipt"},
			{"from", "guardian", "FILE holds Guardian's receipts; use no state"},
			{"ledger", "FILE", "The Guardian ledger to hold them against"},
			{"decisions", "FILE", "Or Guardian's decision records"},
			{"head", "HASH", "The hash that --ledger must end with"},
			{"length", "N", "How many entries --ledger must have"},
		},
	.run = correlate,
};
