/* policy bundle and policy signers. */
#include "base/json_make.h"
#include "cli/commands.h"
#include "cli/output.h"

static int bundle(struct cli *cli)
{
	json_t *answer = NULL;
	int status =
		cli_call(&answer, cli, "policy-bundle", "validFor", cli_option(cli, "valid-for"));

	if (status == WR_OK)
		cli_say_json(answer);
	return status;
}

const struct cli_command cli_policy_bundle_command = {
	.name = "policy bundle",
	.summary = "Print the active policy as a signed bundle, for another ledger",
	.details = "Apply it there with `policy apply --bundle` or `rollout start --bundle`. Each "
		   "ledger takes it once.",
	.example = "warrant policy bundle > refunds.bundle",
	.options = {{"valid-for", "DURATION",
		     "How long it can be applied (default 24h, at most 30d)"}},
	.run = bundle,
};

/* Without --require the list is empty, which lifts the requirement. */
static int set_signers(json_t **out, struct cli *cli)
{
	const json_t *keys = cli_values(cli, "require");
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "signers-set");

	if (status == WR_OK)
		status = wr_json_set(call->input, "signers", json_array());
	for (size_t i = 0; status == WR_OK && i < json_array_size(keys); i++)
		status = cli_add_items(call, "signers", json_string_value(json_array_get(keys, i)));
	if (status == WR_OK)
		status = wr_call_set(call, "note", cli_option(cli, "note"));
	if (status == WR_OK)
		status = cli_connect(cli, keys != NULL);
	return status == WR_OK ? cli_run(out, cli, call) : status;
}

static int signers(struct cli *cli)
{
	bool sets = cli_has(cli, "require") || cli_has(cli, "lift");
	json_t *answer = NULL;
	int status = sets ? set_signers(&answer, cli)
			  : cli_call(&answer, cli, "signers-list", NULL, NULL);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	const json_t *list = wr_json_get(answer, "signers");

	cli_say("%s", json_array_size(list) > 0 ? "A new policy must come in a bundle signed by:"
						: "A new policy needs no signature.");
	for (size_t i = 0; i < json_array_size(list); i++)
		cli_say("  %s", json_string_value(json_array_get(list, i)));
	return WR_OK;
}

const struct cli_command cli_policy_signers_command = {
	.name = "policy signers",
	.summary = "Show or set whose signature a new policy needs",
	.details = "Once there is a requirement, only the operator can change or lift it, on local "
		   "state.",
	.example = "warrant policy signers --require \"$STAGING_VKEY\"",
	.options =
		{
			{"require", "VKEY",
			 "Accept only bundles signed by this key; may be repeated", .repeats = true,
			 .excludes = "lift"},
			{"lift", NULL, "Accept any policy again"},
			CLI_NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = signers,
};
