/* decide: proposals in, decisions out, in order. Those that are already waiting share a commit. */
#include <string.h>
#include <unistd.h>

#include "base/json_stream.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/import_log.h"
#include "cli/output.h"
#include "plane/plane.h"

#define BATCH_BYTES (4 * 1024 * 1024)

struct batch {
	struct wr_call *calls[WR_BATCH_SIZE];
	size_t lines[WR_BATCH_SIZE];
	size_t count;
	bool read_any; /* another system's log has records that are no proposal */
};

struct run {
	struct cli *cli;
	struct wr_json_stream stream;
	struct cli_log log;
	int64_t proposals; /* read so far */
};

static void describe_grant(struct wr_arena *arena, const json_t *decision)
{
	const char *granted = "";

	wr_json_canonical(&granted, arena, wr_json_get(decision, "granted"));
	cli_say("  granted  %s", granted);
	if (json_is_true(wr_json_get(decision, "redeemed"))) {
		cli_say("  warrant  redeemed");
		return;
	}
	cli_say("  expires  %.19sZ", cli_text(decision, "expiresAt"));
	cli_say("  warrant  %s", cli_text(decision, "warrant"));
}

static void describe(struct wr_arena *arena, const json_t *decision)
{
	const json_t *feedback = wr_json_get(decision, "feedback");
	const char *verdict = cli_text(decision, "decision");
	const char *effect = cli_text(decision, "effect");
	const struct {
		const char *label;
		const json_t *list;
	} lists[] = {
		{"reasons", wr_json_get(decision, "reasonCodes")},
		{"missing", wr_json_get(feedback, "missingFields")},
		{"invalid", wr_json_get(feedback, "invalidFields")},
		{"evidence", wr_json_get(feedback, "requiredEvidenceKinds")},
	};

	cli_say("%s %s: %s", cli_text(decision, "id"), verdict, cli_text(decision, "reason"));
	if (strcmp(verdict, effect) != 0) {
		cli_say("  mode     %s, so it is %s", cli_text(decision, "mode"),
			strcmp(effect, "admit") == 0 ? "allowed anyway" : "held for a person");
	}
	for (size_t i = 0; i < WR_COUNT(lists); i++) {
		if (json_array_size(lists[i].list) > 0)
			cli_say("  %-8s %s", lists[i].label, cli_join(arena, lists[i].list));
	}
	if (wr_json_get(decision, "reviewId") != NULL)
		cli_say("  review   %s", cli_text(decision, "reviewId"));
	if (wr_json_get(decision, "granted") != NULL)
		describe_grant(arena, decision);
	if (json_is_true(wr_json_get(decision, "replayed")))
		cli_say("  replayed from an earlier run with this idempotency key");
}

static int report(struct cli *cli, struct wr_call *call)
{
	static const int exits[] = {CLI_DONE, CLI_NARROWED, CLI_HELD, CLI_BLOCKED};
	json_t *decision = NULL;
	int status = wr_json_parse(&decision, &call->arena, call->answer.data, call->answer.length);
	int effect = wr_text_find(wr_verdict_names, cli_text(decision, "effect"));

	if (status != WR_OK || effect < 0)
		return wr_fail(WR_UNAVAILABLE, "the answer is not a decision");
	if (exits[effect] > cli->exit)
		cli->exit = exits[effect];
	if (cli->json)
		cli_say_line(call->answer.data, call->answer.length);
	else
		describe(&call->arena, decision);
	return WR_OK;
}

/* The first proposal takes the key as it is, and later ones take it with their number. */
static int set_key(struct wr_call *call, const struct run *run)
{
	const char *key = cli_option(run->cli, "idempotency-key");

	if (key == NULL || run->proposals == 1)
		call->idempotency_key = key;
	else
		call->idempotency_key =
			wr_arena_printf(&call->arena, "%s#%lld", key, (long long)run->proposals);
	return key != NULL && call->idempotency_key == NULL ? wr_no_memory() : WR_OK;
}

/* Waits for one proposal, then takes those that need no waiting. A bad one ends the batch. */
static int fill(struct batch *batch, struct run *run)
{
	const char *operation = cli_has(run->cli, "redeem") ? "decide-and-redeem" : "decide";

	for (size_t bytes = 0; batch->count < WR_BATCH_SIZE && bytes < BATCH_BYTES;
	     bytes += run->stream.size) {
		struct wr_call *call = wr_call_new(operation);

		if (call == NULL)
			return wr_no_memory();

		int status = wr_json_stream_next(&call->input, &run->stream, &call->arena,
						 batch->count == 0);

		batch->read_any = batch->read_any || call->input != NULL;
		if (status == WR_OK && call->input != NULL)
			status = cli_log_to_proposal(&call->input, &run->log, &call->arena);
		if (status == WR_OK && call->input != NULL) {
			run->proposals++;
			status = set_key(call, run);
		}
		if (status != WR_OK || call->input == NULL) {
			wr_call_free(call);
			return status;
		}
		batch->lines[batch->count] = run->stream.line;
		batch->calls[batch->count++] = call;
		if (run->log.overridden != NULL)
			break;
	}
	return WR_OK;
}

static int settle(const struct batch *batch, const struct run *run)
{
	struct cli *cli = run->cli;
	int status = WR_OK;

	cli->client->run(cli->client, batch->calls, batch->count);
	for (size_t i = 0; status == WR_OK && i < batch->count; i++) {
		struct wr_call *call = batch->calls[i];

		status = call->status == WR_OK ? report(cli, call)
					       : wr_fail(call->status, "%s", call->detail);
		if (status != WR_OK)
			wr_error_prefix("%s:%zu", run->stream.file->name, batch->lines[i]);
	}
	return status == WR_OK ? cli_flush() : status;
}

/* Sets `*more` unless the input has ended. */
static int decide_batch(bool *more, struct run *run)
{
	struct batch batch = {.count = 0};
	int reading = fill(&batch, run);
	char reading_message[WR_ERROR_SIZE];

	/* What came before a bad proposal is decided before the fault is reported. */
	memcpy(reading_message, wr_error_message(), strlen(wr_error_message()) + 1);

	int status = settle(&batch, run);

	for (size_t i = 0; i < batch.count; i++)
		wr_call_free(batch.calls[i]);
	if (status == WR_OK && reading == WR_OK)
		status = cli_log_apply_override(&run->log);
	*more = batch.read_any;
	return status == WR_OK && reading != WR_OK ? wr_fail(reading, "%s", reading_message)
						   : status;
}

static int decide(struct cli *cli)
{
	struct run run = {cli, {.limit = WR_PROPOSAL_MAX_SIZE}};
	struct wr_progress progress = cli_progress("Deciding");
	const char *path = cli_input_path(cli);
	int status = cli_log_open(&run.log, cli, &run.stream);

	if (status == WR_OK)
		status = cli_connect(cli, false);
	if (status == WR_OK && strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
		cli_complain("type proposals as JSON; Ctrl-D ends");
	if (status == WR_OK)
		status = wr_file_open(&run.stream.file, &cli->arena, path);

	for (bool more = true; status == WR_OK && more;) {
		status = decide_batch(&more, &run);
		if (progress.report != NULL && run.proposals > WR_BATCH_SIZE)
			progress.report(progress.context, run.proposals, 0);
	}

	/* Exit status 0 means "allowed", which must not be said of nothing. */
	if (status == WR_OK && run.proposals == 0)
		return wr_fail(WR_INVALID, "%s: there is no proposal in it", run.stream.file->name);
	return status;
}

const struct cli_command cli_decide_command = {
	.name = "decide",
	.operand = "[FILE]",
	.summary = "Decide proposals and record the decisions",
	.details = "Reads one JSON object, an array or JSON Lines, from FILE or standard input. A "
		   "bad proposal stops it, and those before stay decided. Exits 0 if all were "
		   "allowed as proposed, else the highest of 3 (narrowed), 4 (held), 5 (blocked).",
	.example = "echo "
		   "'{\"actor\":\"ops-1\",\"action\":\"export_customers\",\"args\":{\"rows\":50}}' "
		   "| warrant decide",
	.options =
		{
			{"redeem", NULL, "Also spend each warrant, in the same commit"},
			CLI_FROM_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = decide,
};
