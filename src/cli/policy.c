/* init, and the policy commands. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/hook.h"
#include "cli/output.h"
#include "cli/policy_file.h"
#include "hook/project.h"
#include "inspect/shell.h"
#include "policy/pack.h"
#include "policy/rules.h"

#define POLICY_FILE "warrant.yaml"

extern const char cli_starter_policy[];
extern const char cli_policy_schema[];

static void warn(const struct wr_policy *policy)
{
	for (size_t i = 0; i < policy->warnings.count; i++)
		cli_complain("warning: %s", policy->warnings.items[i]);
}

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
	warn(policy);
	if (!cli->json) {
		cli_say("%s is valid: %s.", policy->source.name, summarize(cli, policy));
		return WR_OK;
	}
	wr_buffer_char(&line, '{');
	wr_json_put_bool(&line, "ok", true);
	wr_json_put_integer(&line, "tools", (int64_t)policy->tool_count);
	wr_json_put_texts(&line, "warnings", &policy->warnings);
	wr_buffer_char(&line, '}');
	cli_say_line(line.data, line.length);
	return wr_buffer_finish(NULL, &line);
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

static int apply_file(struct cli *cli, const char *path)
{
	const struct wr_policy *policy = NULL;
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "policy-apply");

	if (status == WR_OK)
		status = cli_offer_policy(&policy, call, cli, path);
	if (status != WR_OK)
		return status;
	warn(policy);
	if (cli_option(cli, "if-changed") != NULL && report_if_active(cli, policy))
		return WR_OK;
	return apply_policy(cli, call, policy);
}

static int apply(struct cli *cli)
{
	return apply_file(cli, cli->operand);
}

const struct cli_command cli_policy_apply_command = {
	.name = "policy apply",
	.operand = "FILE",
	.summary = "Make a policy the active one",
	.details = "The policy is copied into the ledger, so editing the file changes nothing.\n"
		   "A running server uses it from its next decision. Open reviews and approvals "
		   "lapse,\nand a rollout ends.\n",
	.example = "warrant policy apply warrant.yaml",
	.options =
		{
			{"if-changed", NULL, "Do nothing if it is the active one"},
			CLI_BUNDLE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = apply,
};

static int show_rule_file(const json_t *files, const char *name)
{
	const char *text = wr_json_text(files, name);

	if (text == NULL)
		return wr_fail(WR_INVALID, "the active policy has no rule file \"%.256s\"", name);
	cli_say_file(text);
	return WR_OK;
}

static int show(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "policy-show", NULL, NULL);

	if (status != WR_OK)
		return status;
	if (cli->json)
		cli_say_json(answer);
	else if (cli_option(cli, "file") != NULL)
		status = show_rule_file(wr_json_get(answer, "files"), cli_option(cli, "file"));
	else
		cli_say_file(cli_text(answer, "text"));
	return status;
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

static int write_starter(const char *text)
{
	FILE *file = fopen(POLICY_FILE, "wxe");

	if (file == NULL)
		return wr_fail(WR_UNAVAILABLE, POLICY_FILE ": %s", strerror(errno));

	bool written = fputs(text, file) != EOF;

	if (fclose(file) == 0 && written)
		return WR_OK;

	int status = wr_fail(WR_UNAVAILABLE, POLICY_FILE ": %s", strerror(errno));

	unlink(POLICY_FILE);
	return status;
}

/* Replacing a policy that is in force with the starter would change what is allowed. */
static int require_no_policy(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_connect(cli, true);

	if (status == WR_OK)
		status = cli_call(&answer, cli, "log", "kind", "policy");
	if (status == WR_OK && json_array_size(wr_json_get(answer, "entries")) > 0)
		return wr_fail(
			WR_REFUSED,
			"there is a policy already; change it with `warrant policy apply FILE`");
	return status;
}

/* The agent edits this folder, so the state goes elsewhere. */
static int init_coding(struct cli *cli)
{
	char root[PATH_MAX];
	char state[PATH_MAX];
	int status = WR_OK;

	if (access(POLICY_FILE, F_OK) == 0)
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; move it away to start again");
	if (!cli_names_ledger(cli)) {
		if (realpath(".", root) == NULL || !wr_project_state(state, root))
			return wr_fail(
				WR_INVALID,
				"there is no place for the state; set HOME, or give --state");
		if (wr_path_is_within(state, root))
			cli_complain("warning: the state is inside this folder; --state puts it "
				     "elsewhere");
		status = cli_use_state(cli, state);
	}
	if (status == WR_OK)
		status = require_no_policy(cli);
	if (status == WR_OK)
		status = write_starter(wr_coding_policy);
	if (status == WR_OK)
		status = apply_file(cli, POLICY_FILE);
	if (status != WR_OK || cli->json)
		return status;
	if (cli_server(cli) == NULL)
		cli_say("The state is in %s.", cli_state(cli));
	cli_say("Next, run `warrant hook install claude`, or `codex` or `cursor`.");
	return WR_OK;
}

static int init_web(struct cli *cli)
{
	int status = require_no_policy(cli);

	if (status == WR_OK && access(POLICY_FILE, F_OK) == 0)
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; move it away, or apply it");
	if (status == WR_OK)
		status = write_starter(wr_web_policy);
	if (status == WR_OK)
		status = apply_file(cli, POLICY_FILE);
	if (status == WR_OK && !cli->json)
		cli_say("Next, run `warrant browse URL \"goal\" --base-url URL --model NAME`.");
	return status;
}

static int init(struct cli *cli)
{
	const char *pack_name = cli_option(cli, "pack");

	if (pack_name != NULL && wr_text_equal_folded(pack_name, "coding"))
		return init_coding(cli);
	if (pack_name != NULL && wr_text_equal_folded(pack_name, "web"))
		return init_web(cli);

	const struct wr_policy *policy = NULL;
	const struct wr_pack *pack = NULL;
	struct wr_call *call = NULL;
	int status = pack_name != NULL ? wr_pack_find(&pack, pack_name) : WR_OK;

	if (pack != NULL && access(POLICY_FILE, F_OK) == 0)
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; add `pack: %s` to a tool in it",
			       pack->name);
	if (status == WR_OK)
		status = require_no_policy(cli);
	if (status != WR_OK)
		return status;
	if (access(POLICY_FILE, F_OK) == 0) {
		cli_complain(POLICY_FILE " exists, so it is kept as it is");
		return apply_file(cli, POLICY_FILE);
	}

	status = write_starter(pack != NULL ? pack->example : cli_starter_policy);
	if (status == WR_OK)
		status = cli_new_call(&call, cli, "policy-apply");
	if (status == WR_OK)
		status = cli_offer_policy(&policy, call, cli, POLICY_FILE);
	if (status == WR_OK)
		status = apply_policy(cli, call, policy);
	if (status == WR_OK && !cli->json && pack != NULL) {
		cli_say("Put your own tools in " POLICY_FILE
			", and run `warrant policy apply " POLICY_FILE "`.");
	} else if (status == WR_OK && !cli->json) {
		cli_say_text("\nTry a proposal:\n"
			     "  echo "
			     "'{\"actor\":\"support-1\",\"action\":\"issue_refund\","
			     "\"evidenceRefs\":[\"order:987\"],\n"
			     "         \"amount\":{\"value\":380,\"currency\":\"USD\"}}' | warrant "
			     "decide\n\n"
			     "Then edit " POLICY_FILE ", and run `warrant policy apply " POLICY_FILE
			     "`.\n");
	}
	return status;
}

const struct cli_command cli_init_command = {
	.name = "init",
	.summary = "Write a commented " POLICY_FILE " and apply it",
	.details = "Makes the state folder too. It never overwrites a file or an active policy.\n",
	.example = "warrant init",
	.options = {{"pack", "NAME", "Start from a pack, such as money-movement, coding or web"}},
	.run = init,
};
