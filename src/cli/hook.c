/* hook claude, hook codex and hook cursor. */
#include "cli/hook.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "hook/hook.h"
#include "hook/project.h"

#define DEADLINE (8 * WR_SECOND)
#define MOST_INPUT (64 * 1024 * 1024)

/* The agent can change its folder, so what the host or the operator calls the project wins. */
static int locate(struct wr_hook *hook, struct cli *cli)
{
	const char *project = cli_option(cli, "project");
	char root[PATH_MAX];
	char path[PATH_MAX];
	int status = WR_OK;

	if (project == NULL && hook->event.host == WR_HOST_CLAUDE)
		project = getenv("CLAUDE_PROJECT_DIR");

	const char *start = project != NULL ? project : hook->event.workspace;

	if (!cli_names_ledger(cli) && wr_project_find(root, path, start))
		status = cli_use_state(cli, path);
	if (project != NULL && realpath(project, root) == NULL)
		return wr_fail(WR_INVALID, "the project \"%.256s\" does not exist", project);

	hook->site.cwd = hook->event.cwd;
	hook->site.root =
		wr_arena_string(&cli->arena, project != NULL ? root : wr_project_root(root, start));
	if (cli_server(cli) == NULL) {
		hook->site.state = cli_state(cli);
		hook->memos = wr_arena_printf(&cli->arena, "%s/hooks", hook->site.state);
	} else if (wr_user_state(path, "hooks")) {
		hook->memos = wr_arena_string(&cli->arena, path);
	} else {
		return wr_fail(WR_INVALID, "with a server, the hook needs HOME or XDG_STATE_HOME");
	}
	return hook->site.root == NULL || hook->memos == NULL ? wr_no_memory() : status;
}

static int answer(const struct wr_hook *hook)
{
	const json_t *output = NULL;
	struct wr_host_reply reply;
	int status = wr_hook_before(&reply, hook);

	if (status == WR_OK)
		status = wr_host_reply_write(&output, hook->arena, &hook->event, &reply);
	if (output != NULL)
		cli_say_json(output);
	return status;
}

static int run_hook(struct cli *cli)
{
	const char *host = wr_text_after(cli->command->name, "hook ");
	struct wr_hook hook = {.arena = &cli->arena,
			       .widens = cli_option(cli, "skip-prompts") != NULL};
	const char *text = NULL;

	int status = cli_hook_watch(cli_duration(cli, "deadline", DEADLINE));

	if (status == WR_OK)
		status = wr_file_read_text(&text, &cli->arena, "-", MOST_INPUT);
	if (status == WR_OK)
		status = wr_event_read(&hook.event, &cli->arena,
				       (enum wr_host)wr_text_find(wr_host_names, host), text,
				       strlen(text));
	if (status == WR_OK)
		status = locate(&hook, cli);
	if (status == WR_OK)
		status = cli_connect(cli, false);
	if (status != WR_OK)
		return status;

	hook.client = cli->client;
	hook.actor = cli_option(cli, "actor") != NULL ? cli_option(cli, "actor") : host;
	return hook.event.moment == WR_BEFORE ? answer(&hook) : wr_hook_after(&hook);
}

#define DETAILS                                                                                    \
	"The host runs this with an event on standard input; see `warrant hook install`.\nEvery "  \
	"failure exits 2, which blocks the tool.\n"
#define DEADLINE_OPTION                                                                            \
	{                                                                                          \
		"deadline", "DURATION", "Block if there is no decision by then (default 8s)"       \
	}

const struct cli_command cli_hook_claude_command = {
	.name = "hook claude",
	.summary = "Gate a tool call of Claude Code",
	.details = DETAILS,
	.example = "warrant hook claude < event.json",
	.options = {CLI_HOOK_OPTIONS, DEADLINE_OPTION},
	.run = run_hook,
	.failure_exit = 2,
};

const struct cli_command cli_hook_codex_command = {
	.name = "hook codex",
	.summary = "Gate a tool call of Codex",
	.details = DETAILS,
	.example = "warrant hook codex < event.json",
	.options = {CLI_HOOK_OPTIONS, DEADLINE_OPTION},
	.run = run_hook,
	.failure_exit = 2,
};

const struct cli_command cli_hook_cursor_command = {
	.name = "hook cursor",
	.summary = "Gate a tool call of Cursor",
	.details = DETAILS,
	.example = "warrant hook cursor < event.json",
	.options = {CLI_HOOK_OPTIONS, DEADLINE_OPTION},
	.run = run_hook,
	.failure_exit = 2,
};
