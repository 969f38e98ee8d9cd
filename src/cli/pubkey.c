/* The keys that verify what the ledger signs: pubkey and pubkey rotate. */
#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "tlog/verifiers.h"
#include "tlog/vouch.h"

static int say_key(struct cli *cli, const char *key)
{
	struct wr_buffer line = {.arena = &cli->arena};

	if (!cli->json) {
		cli_say("%s", key);
		return WR_OK;
	}
	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "key", key);
	return cli_say_object(&line);
}

static int print_current(struct cli *cli)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "pubkey");

	if (status == WR_OK)
		status = cli_run(NULL, cli, call);
	if (status != WR_OK)
		return status;
	wr_buffer_truncate(&call->answer, strcspn(call->answer.data, "\n"));
	return say_key(cli, call->answer.data);
}

static int print_all(struct cli *cli, const json_t *answer)
{
	json_t *listed = wr_json_get(answer, "keys");
	int status = !cli_has(cli, "key")
			     ? WR_OK
			     : wr_keep_vouched_keys(listed, &cli->arena, cli_option(cli, "key"),
						    wr_json_get(answer, "handovers"));

	for (size_t i = 0; status == WR_OK && i < json_array_size(listed); i++) {
		const json_t *item = json_array_get(listed, i);
		int64_t last_size = wr_json_integer(item, "lastSize", WR_NOT_RETIRED);

		if (cli->json)
			cli_say_json(item);
		else if (last_size == WR_NOT_RETIRED)
			cli_say("%s", cli_text(item, "key"));
		else
			cli_say("%s@%lld", cli_text(item, "key"), (long long)last_size);
	}
	return status;
}

static int pubkey(struct cli *cli)
{
	bool wants_all = cli_has(cli, "all");
	bool wants_next = cli_has(cli, "next");
	json_t *answer = NULL;

	if (!wants_all && !wants_next)
		return print_current(cli);

	int status = cli_call(&answer, cli, "pubkey-list", NULL, NULL);

	if (status != WR_OK)
		return status;
	return wants_all ? print_all(cli, answer) : say_key(cli, cli_text(answer, "next"));
}

const struct cli_command cli_pubkey_command = {
	.name = "pubkey",
	.summary = "Print the key that verifies warrants and exports",
	.details = "A retired key ends in @ and the number of entries that it last signed for. "
		   "`check` and `verify` take such a list as their --key.",
	.example = "warrant pubkey",
	.options =
		{
			{"all", NULL, "Print every key that the ledger has had, oldest first",
			 .excludes = "next"},
			{"key", "VKEY", "With --all: only this key and those that it vouches for",
			 .needs = "all"},
			{"next", NULL, "Print the key that `pubkey rotate` would bring in"},
		},
	.run = pubkey,
};

static int rotate(struct cli *cli)
{
	static const char *const options[] = {"overlap", "note", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "pubkey-rotate", NULL, options);

	if (status != WR_OK)
		return status;
	if (cli->json) {
		cli_say_json(answer);
		return WR_OK;
	}
	cli_say("Signing key %lld is in force, recorded as %s. Its verifier key is",
		cli_integer(answer, "number"), cli_text(answer, "id"));
	cli_say("%s", cli_text(answer, "key"));
	if (wr_json_text(answer, "overlapEnds") != NULL)
		cli_say("Whatever checks warrants offline needs it by %.19sZ, when the key before "
			"it "
			"stops signing.",
			cli_text(answer, "overlapEnds"));
	else
		cli_say("Whatever checks warrants offline needs it now.");
	cli_say("A ledger that requires this one's bundles needs it for the next bundle.");
	return WR_OK;
}

const struct cli_command cli_pubkey_rotate_command = {
	.name = "pubkey rotate",
	.summary = "Replace the key that signs checkpoints and warrants",
	.details = "Earlier warrants and checkpoints stay good. Every signing key derives from the "
		   "state folder's secret, so this does not help if that has leaked.",
	.example = "warrant pubkey rotate --note \"Yearly rotation\"",
	.options =
		{
			{"overlap", "DURATION",
			 "How long the old key signs too (default 30d; may be 0)"},
			CLI_NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = rotate,
};
