/* verify: the ledger, an export, a packet or another system's ledger. It exits 1 on a fault. */
#include <string.h>

#include "base/file.h"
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

	if (!cli_has(cli, "export"))
		return wr_fail(WR_INVALID, "--key needs --export or --packet");

	int status = wr_file_open(&file, &cli->arena, cli_option(cli, "export"));

	if (status == WR_OK)
		status = wr_export_verify(&report, file, cli_option(cli, "key"), saved, &progress);
	return status == WR_OK ? wr_json_parse(out, &cli->arena, report.data, report.length)
			       : status;
}

int cli_verify_ledger(json_t **out, struct cli *cli, const char *saved)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "verify");

	if (status != WR_OK)
		return status;
	call->progress = cli_progress("Verifying");
	status = wr_call_set(call, "checkpoint", saved);
	if (status == WR_OK)
		status = cli_run(out, cli, call);
	cli_end_progress();
	return status;
}

static void say_verified(struct cli *cli, const json_t *report)
{
	int64_t erased = wr_json_integer(report, "erased", 0);
	int64_t extends = wr_json_integer(report, "extends", -1);

	cli_say("Verified %s of %s.",
		cli_count(&cli->arena, cli_integer(report, "entries"), "entry", "entries"),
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
	if (cli_is_guardian_audit(cli))
		return cli_verify_guardian(cli);
	if (cli->operand != NULL)
		return wr_fail(WR_INVALID,
			       "`warrant verify` takes its file after --export or --packet; only "
			       "Guardian's ledgers stand alone, and they need --from guardian");
	if (cli_has(cli, "packet"))
		return cli_verify_packet(cli);

	bool offline = cli_has(cli, "key");
	const char *saved = NULL;
	json_t *report = NULL;
	int status = read_saved(&saved, cli);

	if (status == WR_OK)
		status = offline ? verify_export(&report, cli, saved)
				 : cli_verify_ledger(&report, cli, saved);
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
	.details = "Only a checkpoint kept elsewhere can show that the ledger was rolled back.",
	.example = "warrant verify --export ledger.jsonl --key \"$VKEY\" --checkpoint monday.txt",
	.options =
		{
			{"checkpoint", "FILE",
			 "Require the ledger to extend this checkpoint or warrant"},
			{"export", "FILE", "Check an export instead, with no state",
			 .needs = "key"},
			{"packet", "FILE", "Check an evidence packet instead, with no state",
			 .needs = "key"},
			{"key", "VKEY",
			 "One or more verifier keys for either, from `warrant pubkey`"},
			{"from", "SYSTEM", "guardian: check its LEDGER, with no state",
			 .choices = cli_source_names},
			{"head", "SHA256", "The hash that LEDGER must end with"},
			{"length", "N", "How many entries LEDGER must have"},
			{"policy", "FILE", "Replay LEDGER under this Guardian policy"},
		},
	.run = verify,
};
