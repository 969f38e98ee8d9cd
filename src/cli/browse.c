/* browse: a run with a model, or the same tools for an MCP client. */
#include "cli/browse.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file_write.h"
#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/output.h"

#include "mcp/page_server.h"
#include "net/lines.h"

#define DEFAULT_ACTOR "browser"
#define MEMORY_FILE "browse-%s.json"
#define MOST_TURNS 200
#define DEFAULT_MODEL_TIMEOUT (4 * WR_MINUTE)

struct watcher {
	const struct cli *cli;
	int trace; /* the descriptor of --trace, or -1 */
	bool prints;
	bool lost_a_line;
};

static void see(void *context, const json_t *line)
{
	struct watcher *watcher = context;
	struct wr_arena arena = {0};
	const char *text = NULL;

	if (watcher->trace >= 0 && (wr_json_canonical(&text, &arena, line) != WR_OK ||
				    !wr_line_write(watcher->trace, text, 0)))
		watcher->lost_a_line = true;
	wr_arena_free(&arena);
	if (!watcher->prints)
		return;
	if (watcher->cli->json)
		cli_say_json(line);
	else
		cli_browse_say_step(line);
	cli_flush();
}

static int check_usage(const struct cli *cli)
{
	static const char *const of_model[] = {"base-url", "model",     "turns",        "program",
					       "memory",   "no-memory", "model-timeout"};
	bool serves = cli_has(cli, "mcp");

	for (size_t i = 0; serves && i < WR_COUNT(of_model); i++) {
		if (cli_has(cli, of_model[i]))
			return wr_fail(WR_INVALID,
				       "with --mcp the model is the client's; leave out --%s",
				       of_model[i]);
	}
	if (serves && cli->operands.count > 1)
		return wr_fail(WR_INVALID, "with --mcp the goal is the client's; give only a URL");
	if (!serves && (cli->operands.count != 2 || cli->operands.items[1][0] == '\0'))
		return wr_fail(WR_INVALID,
			       "`warrant browse` needs a URL and then a goal, in quotes");
	if (!serves && (!cli_has(cli, "base-url") || !cli_has(cli, "model")))
		return wr_fail(WR_INVALID, "name a model with --base-url URL and --model NAME; "
					   "`warrant browse demo` needs none");
	return WR_OK;
}

static int check_texts(struct cli *cli, const struct wr_browse_settings *settings)
{
	json_t *texts = json_pack("[s?, s?]", cli->operand, settings->goal);

	if (wr_json_keep(&cli->arena, texts) == NULL)
		return wr_fail(WR_INVALID, "the URL and the goal must be UTF-8");
	return WR_OK;
}

/* With --server there may be no state folder, and none is made for this. */
static int choose_memory(struct wr_agent_settings *out, struct cli *cli)
{
	out->memory = cli_option(cli, "memory");
	if (cli_has(cli, "no-memory") || out->memory != NULL || access(cli_state(cli), W_OK) != 0)
		return WR_OK;

	int status = wr_tenant_check(cli_tenant(cli));

	out->memory =
		wr_arena_printf(&cli->arena, "%s/" MEMORY_FILE, cli_state(cli), cli_tenant(cli));
	return out->memory == NULL ? wr_no_memory() : status;
}

static int read_agent(struct wr_agent_settings *out, struct cli *cli)
{
	struct wr_model_settings model = {cli_option(cli, "base-url"), cli_option(cli, "model"),
					  cli_variable("OPENAI_API_KEY"),
					  .interrupted = cli_browse_is_interrupted};

	*out = (struct wr_agent_settings){
		.goal = cli->operands.items[1],
		.turns = cli_number(cli, "turns", WR_AGENT_TURNS),
		.patience = cli_duration(cli, "model-timeout", DEFAULT_MODEL_TIMEOUT),
		.program = cli_has(cli, "program"),
		.interrupted = cli_browse_is_interrupted,
	};

	/* Someone who allows for a slow model does not want each attempt cut off at a minute. */
	model.timeout_seconds = (long)(cli_duration(cli, "model-timeout", 0) / WR_SECOND);

	int status = choose_memory(out, cli);

	return status == WR_OK ? wr_model_open(&out->model, &cli->arena, &model) : status;
}

/* Only whoever can open local state is a reviewer by sitting at the terminal. */
static int read_settings(struct wr_browse_settings *out, struct cli *cli, struct watcher *watcher)
{
	bool is_attended = watcher->prints && isatty(STDIN_FILENO);

	*out = (struct wr_browse_settings){
		.onlooker = {.see = see,
			     .interrupted = cli_browse_is_interrupted,
			     .context = watcher},
		.actor = cli_option_or(cli, "actor", DEFAULT_ACTOR),
		.goal = cli->operands.count > 1 ? cli->operands.items[1] : NULL,
		.model = cli_option(cli, "model"),
		.read_only = cli_has(cli, "read-only"),
		.patience = cli_patience(cli),
	};
	if (is_attended)
		out->onlooker.answer = cli_browse_answer;
	if (is_attended && cli_server(cli) == NULL && !cli_has(cli, "wait"))
		out->onlooker.consent = cli_browse_consent;

	return check_texts(cli, out);
}

static int open_trace(struct watcher *watcher, const char *path)
{
	if (path == NULL)
		return WR_OK;
	watcher->trace = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, WR_OWNER_ONLY);
	return watcher->trace >= 0 ? WR_OK : wr_fail_on_path(path);
}

int cli_browse_run(json_t **out, struct cli *cli, const struct wr_browse_settings *settings,
		   const struct wr_agent_settings *agent)
{
	struct wr_browse *browse = NULL;
	struct wr_ending ending = {0};
	const json_t *finish = NULL;
	int status = wr_browse_open(&browse, settings);

	if (status != WR_OK)
		return status;
	wr_agent_run(&ending, browse, &cli->arena, agent);
	status = wr_browse_finish(&finish, browse, &ending);
	*out = wr_json_keep(&cli->arena, json_deep_copy(finish));
	wr_browse_close(browse);
	return status == WR_OK && *out == NULL ? wr_no_memory() : status;
}

static int exit_status(const json_t *facts)
{
	const json_t *denials = wr_json_get(facts, "cancelled");
	int highest =
		json_array_size(wr_json_get(facts, "narrowed")) > 0 ? CLI_NARROWED : CLI_FAILED;

	for (size_t i = 0; i < json_array_size(denials) && highest < CLI_BLOCKED; i++) {
		const char *verdict = wr_json_text(json_array_get(denials, i), "verdict");

		highest = wr_text_equal(verdict, "review") ? CLI_HELD : CLI_BLOCKED;
	}
	return wr_text_equal(wr_json_text(facts, "outcome"), "completed") ? CLI_DONE : highest;
}

static int run_with_model(struct cli *cli, const struct wr_browse_settings *settings,
			  const struct wr_agent_settings *agent)
{
	json_t *finish = NULL;
	int status = cli_browse_run(&finish, cli, settings, agent);

	if (status != WR_OK)
		return status;
	cli->exit = exit_status(wr_json_get(finish, "facts"));
	if (cli->exit == CLI_HELD && settings->onlooker.consent == NULL && settings->patience == 0)
		cli_complain("no one was there to approve a held step; add --wait%s",
			     cli_server(cli) == NULL ? ", or run this at a terminal" : "");
	return WR_OK;
}

static int browse(struct cli *cli)
{
	struct watcher watcher = {cli, -1, .prints = !cli_has(cli, "mcp")};
	struct wr_browse_settings settings = {0};
	struct wr_agent_settings agent = {0};
	int status = check_usage(cli);

	cli_browse_catch_stops();
	if (status == WR_OK)
		status = read_settings(&settings, cli, &watcher);
	if (status == WR_OK && watcher.prints)
		status = read_agent(&agent, cli);
	if (status == WR_OK)
		status = cli_connect(cli, false);
	settings.client = cli->client;
	if (status == WR_OK)
		status = cli_browse_open_browser(&settings, cli, cli->operand);
	if (status == WR_OK)
		status = open_trace(&watcher, cli_option(cli, "trace"));
	if (status == WR_OK)
		status = watcher.prints ? run_with_model(cli, &settings, &agent)
					: wr_mcp_serve_page(&settings, STDIN_FILENO, STDOUT_FILENO);
	if (watcher.trace >= 0 && (close(watcher.trace) != 0 || watcher.lost_a_line))
		return wr_fail(WR_UNAVAILABLE, "%s: the trace could not be written whole",
			       cli_option(cli, "trace"));
	return status;
}

const struct cli_command cli_browse_command = {
	.name = "browse",
	.operand = "[URL] [GOAL]",
	.summary = "Let a model work on a web page, with each step gated and verified",
	.details = "The outcome comes from what the page showed, never from what the model says, "
		   "and only `completed` exits 0. A held step asks at the terminal, waits with "
		   "--wait, or is denied. The model's key is in OPENAI_API_KEY. `warrant init "
		   "--pack web` gives a first policy.",
	.example = "warrant browse http://localhost:3000/ \"Resolve ticket 101\" "
		   "--base-url http://localhost:8080/v1 --model local",
	.options =
		{
			{"base-url", "URL", "An OpenAI-compatible endpoint"},
			{"model", "NAME", "That model's name"},
			{"mcp", NULL,
			 "Offer the page's tools to an MCP client on stdio, with no model"},
			{"actor", "NAME",
			 "Who the steps are proposed as (default " DEFAULT_ACTOR ")"},
			CLI_WAIT_OPTIONS,
			{"read-only", NULL, "Only read and follow links"},
			{"trace", "FILE", "Add the trace to a file, for `browse replay`",
			 .is_output = true},
			{"program", NULL,
			 "Have the model write one program, in place of single steps"},
			{"turns", "N", "How often the model may reply (default 12)", .least = 1,
			 .most = MOST_TURNS},
			{"model-timeout", "DURATION",
			 "For one reply, retries included (default 4m)", .least = WR_SECOND},
			{"memory", "FILE", "Priors and recipes (default: in the state folder)",
			 .is_output = true, .excludes = "no-memory"},
			{"no-memory", NULL, "Use and keep none"},
			CLI_BROWSER_OPTIONS,
		},
	.run = browse,
	.takes_program = true,
};
