/* policy check, apply, show and schema. */
#include "cli/policy.h"

#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/policy_file.h"
#include "policy/rules.h"

extern const char cli_policy_schema[];

static const char *summarize(struct cli *cli, const struct wr_policy *policy)
{
	const char *tools = cli_count(&cli->arena, (int64_t)policy->tool_count, "tool", "tools");
	struct wr_buffer text = {.arena = &cli->arena};

	wr_buffer_text(&text, tools);
	if (policy->rules != NULL)
		wr_buffer_printf(
			&text, " and %s",
			cli_count(&cli->arena, (int64_t)policy->rules->count, "rule", "rules"));
	wr_buffer_printf(&text, ", in %s mode", wr_mode_names[policy->mode]);
	return text.failed ? tools : text.data;
}

static int check(struct cli *cli)
{
	struct wr_buffer line = {.arena = &cli->arena};
	const struct wr_policy *policy = NULL;
	int status = cli_load_policy(&policy, cli, cli->operand);

	if (status != WR_OK)
		return status;
	cli_warn_texts(&policy->warnings);
	if (!cli->json) {
		cli_say("%s is valid: %s.", policy->source.name, summarize(cli, policy));
		return WR_OK;
	}
	wr_buffer_char(&line, '{');
	wr_json_put_bool(&line, "ok", true);
	wr_json_put_integer(&line, "tools", (int64_t)policy->tool_count);
	wr_json_put_texts(&line, "warnings", &policy->warnings);
	return cli_say_object(&line);
}

const struct cli_command cli_policy_check_command = {
	.name = "policy check",
	.operand = "FILE",
	.summary = "Check a policy without applying it",
	.example = "warrant policy check warrant.yaml",
	.run = check,
};

static int apply_policy(struct cli *cli, struct wr_call *call, const struct wr_policy *policy)
{
	json_t *answer = NULL;
	int status = cli_connect(cli, true);

	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	cli_say("Applied %s as %s: %s.", policy->source.name, cli_text(answer, "id"),
		summarize(cli, policy));
	if (wr_json_get(answer, "signer") != NULL)
		cli_say("Its bundle is signed by %s.", cli_text(answer, "signer"));
	if (wr_json_get(answer, "endedRollout") != NULL)
		cli_say("That ends the rollout of %s.", cli_text(answer, "endedRollout"));
	return WR_OK;
}

/* Any failure here shows again, with its message, when the policy is applied. */
static bool report_if_active(struct cli *cli, const struct wr_policy *policy)
{
	const char *digest = NULL;
	json_t *active = NULL;

	if (wr_policy_digest(&digest, &cli->arena, &policy->source) != WR_OK ||
	    cli_connect(cli, true) != WR_OK ||
	    cli_call(&active, cli, "policy-show", NULL, NULL) != WR_OK ||
	    !wr_text_equal(wr_json_text(active, "digest"), digest))
		return false;
	if (cli->json)
		cli_say_json(active);
	else
		cli_say("%s is already active, as %s.", policy->source.name,
			cli_text(active, "id"));
	return true;
}

int cli_apply_policy(struct cli *cli, const char *path, bool warns)
{
	const struct wr_policy *policy = NULL;
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "policy-apply");

	if (status == WR_OK)
		status = cli_offer_policy(&policy, call, cli, path);
	if (status != WR_OK)
		return status;
	if (warns)
		cli_warn_texts(&policy->warnings);
	if (cli_has(cli, "if-changed") && report_if_active(cli, policy))
		return WR_OK;
	return apply_policy(cli, call, policy);
}

static int apply(struct cli *cli)
{
	return cli_apply_policy(cli, cli->operand, true);
}

const struct cli_command cli_policy_apply_command = {
	.name = "policy apply",
	.operand = "FILE",
	.summary = "Make a policy the active one",
	.details = "The policy is copied into the ledger, so editing the file changes nothing. A "
		   "running server uses it from its next decision. Open reviews and approvals "
		   "lapse, and a rollout ends.",
	.example = "warrant policy apply warrant.yaml",
	.options =
		{
			{"if-changed", NULL, "Do nothing if it is the active one"},
			CLI_BUNDLE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = apply,
};

/* Puts a rule file's text in place of the policy's. */
static int choose_rule_file(json_t *answer, const char *name)
{
	json_t *text = wr_json_get(wr_json_get(answer, "files"), name);

	if (!json_is_string(text))
		return wr_fail(
			WR_INVALID,
			"the active policy has no rule file \"%.256s\"; see `warrant policy show`",
			name);
	if (json_object_set(answer, "text", text) != 0 ||
	    json_object_set_new(answer, "file", json_string(name)) != 0)
		return wr_no_memory();
	return WR_OK;
}

static int show(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "policy-show", NULL, NULL);

	if (status == WR_OK && cli_has(cli, "file"))
		status = choose_rule_file(answer, cli_option(cli, "file"));
	if (status != WR_OK)
		return status;
	if (cli->json)
		cli_say_json(answer);
	else
		cli_say_file(cli_text(answer, "text"));
	return WR_OK;
}

const struct cli_command cli_policy_show_command = {
	.name = "policy show",
	.summary = "Print the active policy",
	.example = "warrant policy show | diff - warrant.yaml",
	.options = {{"file", "NAME", "Print one of its rule_files instead"}},
	.run = show,
};

static int print_schema(struct cli *cli)
{
	json_t *schema = NULL;
	int status =
		wr_json_parse(&schema, &cli->arena, cli_policy_schema, strlen(cli_policy_schema));

	if (status == WR_OK && cli->json)
		cli_say_json(schema);
	else if (status == WR_OK)
		cli_say_text(cli_policy_schema);
	return status;
}

const struct cli_command cli_policy_schema_command = {
	.name = "policy schema",
	.summary = "Print the JSON Schema of a policy, for editors",
	.example = "warrant policy schema > warrant.schema.json",
	.run = print_schema,
};
