/* init: a first policy, written to a file and applied. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file_write.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/policy.h"
#include "hook/project.h"
#include "inspect/shell.h"
#include "policy/pack.h"

#define POLICY_FILE "warrant.yaml"

extern const char cli_starter_policy[];

const char *const *cli_starter_names(struct wr_arena *arena)
{
	size_t count = 0;

	while (wr_packs[count].name != NULL)
		count++;

	const char **names = wr_arena_array(arena, count + 3, sizeof(*names));

	if (names == NULL)
		return NULL;
	for (size_t i = 0; i < count; i++)
		names[i] = wr_packs[i].name;
	names[count] = "coding";
	names[count + 1] = "web";
	names[count + 2] = NULL;
	return names;
}

static bool has_policy_file(void)
{
	return access(POLICY_FILE, F_OK) == 0;
}

static int start_with(struct cli *cli, const char *text, bool warns)
{
	FILE *file = fopen(POLICY_FILE, "wxe");
	int status = file != NULL ? cli_fill_new_file(file, POLICY_FILE, text)
				  : wr_fail_on_path(POLICY_FILE);

	return status == WR_OK ? cli_apply_policy(cli, POLICY_FILE, warns) : status;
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
static int place_coding_state(struct cli *cli)
{
	char root[PATH_MAX];
	char state[PATH_MAX];

	if (realpath(".", root) == NULL || !wr_project_state(state, root))
		return wr_fail(WR_INVALID,
			       "there is no place for the state; set HOME, or give --state");
	if (wr_path_is_within(state, root))
		cli_warn("the state is inside this folder; --state puts it elsewhere");
	return cli_use_state(cli, state);
}

static int init_coding(struct cli *cli)
{
	if (has_policy_file())
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; move it away to start again");

	int status = cli_names_ledger(cli) ? WR_OK : place_coding_state(cli);

	if (status == WR_OK)
		status = require_no_policy(cli);
	if (status == WR_OK)
		status = start_with(cli, wr_coding_policy, true);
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

	if (status == WR_OK && has_policy_file())
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; move it away, or apply it");
	if (status == WR_OK)
		status = start_with(cli, wr_web_policy, true);
	if (status == WR_OK && !cli->json)
		cli_say("Next, run `warrant browse URL \"goal\" --base-url URL --model NAME`.");
	return status;
}

static int init_pack(struct cli *cli, const char *name)
{
	const struct wr_pack *pack = NULL;
	int status = wr_pack_find(&pack, name);

	if (status == WR_OK && has_policy_file())
		return wr_fail(WR_REFUSED, POLICY_FILE " exists; add `pack: %s` to a tool in it",
			       pack->name);
	if (status == WR_OK)
		status = require_no_policy(cli);
	if (status == WR_OK)
		status = start_with(cli, pack->example, false);
	if (status == WR_OK && !cli->json)
		cli_say("Put your own tools in " POLICY_FILE
			", and run `warrant policy apply " POLICY_FILE "`.");
	return status;
}

static int init_plain(struct cli *cli)
{
	int status = require_no_policy(cli);

	if (status != WR_OK)
		return status;
	if (has_policy_file()) {
		cli_complain(POLICY_FILE " exists, so it is kept as it is");
		return cli_apply_policy(cli, POLICY_FILE, true);
	}
	status = start_with(cli, cli_starter_policy, false);
	if (status != WR_OK || cli->json)
		return status;
	cli_say_text(
		"\nTry a proposal:\n"
		"  echo '{\"actor\":\"support-1\",\"action\":\"issue_refund\","
		"\"evidenceRefs\":[\"order:987\"],\n"
		"         \"amount\":{\"value\":380,\"currency\":\"USD\"}}' | warrant decide\n\n");
	cli_say("Then edit " POLICY_FILE ", and run `warrant policy apply " POLICY_FILE "`.");
	return WR_OK;
}

static int init(struct cli *cli)
{
	const char *name = cli_option(cli, "pack");

	if (name == NULL)
		return init_plain(cli);

	const char *const *names = cli_starter_names(&cli->arena);
	int status = names != NULL ? cli_check_choice("pack", names, name) : wr_no_memory();

	if (status != WR_OK)
		return status;
	if (wr_text_equal_folded(name, "coding"))
		return init_coding(cli);
	return wr_text_equal_folded(name, "web") ? init_web(cli) : init_pack(cli, name);
}

const struct cli_command cli_init_command = {
	.name = "init",
	.summary = "Write a commented " POLICY_FILE " and apply it",
	.details = "Makes the state folder too. It never overwrites a file or an active policy.",
	.example = "warrant init",
	.options = {{"pack", "PACK", "Start from a pack, such as money-movement, coding or web"}},
	.run = init,
};
