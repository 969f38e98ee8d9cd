/* hook install. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/hook.h"
#include "cli/output.h"
#include "hook/install.h"
#include "hook/project.h"
#include "inspect/shell.h"
#include "store/postgres.h"

static void add_option(struct wr_buffer *command, const char *name, const char *value)
{
	if (value == NULL)
		return;
	wr_buffer_printf(command, " --%s ", name);
	wr_shell_quote(command, value);
}

/* The agent can read the settings. */
static int check_database(const char *url)
{
	struct wr_postgres_address address = {0};
	int status = url != NULL ? wr_postgres_parse_url(&address, url) : WR_OK;

	if (status == WR_OK && address.has_password)
		return wr_fail(WR_INVALID, "the database's password would go into the project's "
					   "settings; move it to ~/.pgpass, or use --server");
	return status;
}

/* Everything is spelled out, since the host's folder and environment are not this shell's. */
static int make_command(const char **out, struct cli *cli, const char *host, const char *root)
{
	struct wr_buffer command = {&cli->arena};
	const char *database = cli_server(cli) == NULL ? cli_site(cli).database : NULL;
	char path[PATH_MAX];

	if (check_database(database) != WR_OK)
		return WR_INVALID;
	if (realpath("/proc/self/exe", path) == NULL)
		return wr_fail(WR_UNAVAILABLE, "the path of this program is not known");
	wr_shell_quote(&command, path);
	wr_buffer_printf(&command, " hook %s", host);
	if (cli_server(cli) != NULL)
		add_option(&command, "server", cli_server(cli));
	else if (realpath(cli_state(cli), path) != NULL)
		add_option(&command, "state", path);
	else
		cli_complain("warning: there is no state yet, so the hook will block everything; "
			     "run `warrant init --pack coding`");
	add_option(&command, "database", database);
	if (!wr_text_equal(cli_tenant(cli), "default"))
		add_option(&command, "tenant", cli_tenant(cli));
	add_option(&command, "project", root);
	add_option(&command, "actor", cli_option(cli, "actor"));
	if (cli_option(cli, "skip-prompts") != NULL)
		wr_buffer_text(&command, " --skip-prompts");
	return wr_buffer_finish(out, &command);
}

static int install(struct cli *cli)
{
	int host =
		cli->operand != NULL ? wr_text_find(wr_host_names, cli->operand) : WR_HOST_CLAUDE;
	const char *project = cli_option(cli, "project");
	const char *command = NULL;
	char found[PATH_MAX];
	char root[PATH_MAX];

	if (host < 0)
		return wr_fail(WR_INVALID, "a host is claude, codex or cursor, not \"%.80s\"",
			       cli->operand);
	if (realpath(project != NULL ? project : wr_project_root(found, "."), root) == NULL)
		return wr_fail(WR_INVALID, "the project's folder does not exist");

	const char *path = wr_arena_printf(&cli->arena, "%s/%s", root, wr_host_settings[host]);
	int status = path != NULL ? make_command(&command, cli, wr_host_names[host], root)
				  : wr_no_memory();

	if (status == WR_OK)
		status = wr_hook_install(&cli->arena, (enum wr_host)host, path, command);
	if (status != WR_OK)
		return status;
	if (cli->json) {
		cli_say_json(wr_json_keep(
			&cli->arena, json_pack("{s:s, s:s}", "file", path, "command", command)));
		return WR_OK;
	}
	cli_say("The hook is in %s.", path);
	if (host == WR_HOST_CODEX)
		cli_say("Codex skips a new or edited hook until you trust it there.");
	if (cli_server(cli) != NULL)
		cli_say("Start the host with an enforcer's key in WARRANT_KEY.");
	return WR_OK;
}

const struct cli_command cli_hook_install_command = {
	.name = "hook install",
	.operand = "[HOST]",
	.summary = "Add the hook to a coding agent's settings",
	.details = "HOST is claude (the default), codex or cursor. Other settings are kept.\n",
	.example = "warrant hook install claude",
	.options = {CLI_HOOK_OPTIONS},
	.run = install,
	.failure_exit = 2,
};
