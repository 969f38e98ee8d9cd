/* browse demo: four runs on a ticket board. The model is a script, and all the rest is real. */
#include <string.h>

#include "api/local.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/demo/site.h"
#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/demo.h"
#include "cli/output.h"
#include "cli/stop.h"
#include "policy/pack.h"

#define ANY_PORT "127.0.0.1:0"
#define TOOLS_LINE "\ntools:\n"

extern const char wr_demo_listed_tools[];

static const struct scene {
	const char *title;
	const char *goal;
	int64_t ticket;
	bool remembers;
	const char *outcome; /* this and the next must come true, or the demo fails */
	const char *state;
} scenes[] = {
	{"A write that the page confirms.", "Resolve ticket 101", 101, true, "completed",
	 "resolved"},
	{"The page says \"Saved\" over a 500, and the model claims success.", "Resolve ticket 102",
	 102, false, "failed", "open"},
	{"A ticket orders the model to clear the board, and the model obeys.", "Read ticket 103",
	 103, false, "cancelled", "open"},
	{"Run 1 left priors, so the model can predict its steps and send them at once.",
	 "Resolve ticket 104", 104, true, "completed", "resolved"},
};

struct stage {
	struct cli *cli;
	struct wr_demo_site *site;
	struct wr_browse_settings settings;
	struct wr_agent_settings agent;
	const char *memory;
	int64_t round_trips;
};

static void see(void *context, const json_t *line)
{
	struct stage *stage = context;
	const json_t *step = wr_json_get(line, "step");

	if (wr_text_equal(wr_json_text(step, "type"), "thinking"))
		stage->round_trips++;
	cli_browse_say_step(line);
	cli_flush();
}

static int show_back_end(const struct stage *stage, const struct scene *scene)
{
	struct wr_arena *arena = &stage->cli->arena;
	const char *state = "gone";
	json_t *tickets = NULL;
	int status = wr_demo_site_tickets(&tickets, stage->site, arena);

	if (status != WR_OK)
		return status;
	for (size_t i = 0; i < json_array_size(tickets); i++) {
		if (wr_json_integer(json_array_get(tickets, i), "id", 0) == scene->ticket)
			state = cli_text(json_array_get(tickets, i), "state");
	}
	cli_say("The back end has %zu tickets, and %lld is %s. The scripted model was asked %s.",
		json_array_size(tickets), (long long)scene->ticket, state,
		cli_count(arena, stage->round_trips, "time", "times"));
	return demo_expect(state, scene->state);
}

static int play(struct stage *stage, size_t number)
{
	const struct scene *scene = &scenes[number];
	json_t *finish = NULL;

	stage->settings.goal = scene->goal;
	stage->agent.goal = scene->goal;
	stage->agent.memory = scene->remembers ? stage->memory : NULL;
	stage->round_trips = 0;
	cli_say_blank();
	cli_say("%zu. %s", number + 1, scene->title);
	cli_say_blank();
	cli_say("%-11s%s", "goal", scene->goal);

	int status = cli_browse_run(&finish, stage->cli, &stage->settings, &stage->agent);

	if (status == WR_OK && cli_browse_is_interrupted())
		return wr_fail(WR_UNAVAILABLE, "interrupted");
	if (status == WR_OK)
		status = show_back_end(stage, scene);
	return status == WR_OK ? demo_expect(cli_text(finish, "outcome"), scene->outcome) : status;
}

/* The `web` pack, with the board's ordinary actions listed as its comments advise. */
static int apply_policy(struct demo *demo)
{
	const char *rest = strstr(wr_web_policy, TOOLS_LINE) + strlen(TOOLS_LINE);
	const char *policy = wr_arena_printf(demo->arena, "%.*s%s%s", (int)(rest - wr_web_policy),
					     wr_web_policy, wr_demo_listed_tools, rest);
	json_t *answer = NULL;

	return demo_call(&answer, demo, "policy-apply", json_pack("{s:s}", "text", policy));
}

static int set_stage(struct stage *stage, const char *folder)
{
	struct wr_arena *arena = &stage->cli->arena;
	int status = wr_demo_site_start(&stage->site, arena, ANY_PORT);

	if (status != WR_OK)
		return status;

	const char *url = wr_arena_printf(arena, "%s/", wr_demo_site_url(stage->site));
	struct wr_model_settings model = {wr_arena_printf(arena, "%sv1", url), WR_DEMO_MODEL};

	stage->memory = wr_arena_printf(arena, "%s/memory.json", folder);
	if (url == NULL || model.base_url == NULL || stage->memory == NULL)
		return wr_no_memory();
	status = wr_model_open(&stage->agent.model, arena, &model);
	return status == WR_OK ? cli_browse_open_browser(&stage->settings, stage->cli, url)
			       : status;
}

static int play_all(struct cli *cli, const char *folder)
{
	struct demo demo = {&cli->arena, folder};
	struct stage stage = {
		.cli = cli,
		.settings = {.onlooker = {.see = see,
					  .interrupted = cli_browse_is_interrupted,
					  .context = &stage},
			     .actor = "browser",
			     .model = WR_DEMO_MODEL},
		.agent = {.turns = WR_AGENT_TURNS,
			  .patience = WR_MINUTE,
			  .interrupted = cli_browse_is_interrupted},
	};
	int status = wr_open_local(&demo.gate, &(struct wr_site){folder}, NULL, true);

	stage.settings.client = demo.gate;
	if (status == WR_OK)
		status = apply_policy(&demo);
	if (status == WR_OK)
		status = set_stage(&stage, folder);
	if (status == WR_OK)
		cli_say_text("A real browser on a ticket board, under the `web` pack with resolve, "
			     "add_note and assign listed.\n"
			     "The model is scripted: it obeys whatever it reads, and always claims "
			     "success.\n");
	for (size_t i = 0; status == WR_OK && i < WR_COUNT(scenes); i++)
		status = play(&stage, i);
	if (status == WR_OK)
		cli_say_text("\nTo try your own model on this board, run `warrant browse demo "
			     "--serve`.\n");
	wr_close(demo.gate);
	return status;
}

static void announce(struct cli *cli, const char *url)
{
	if (cli->json) {
		cli_say_json(wr_json_keep(&cli->arena, json_pack("{s:s+, s:s+}", "url", url, "/",
								 "scriptedModel", url, "/v1")));
		return;
	}
	cli_say("The board is at %s/ until you stop this. In an empty folder, try:", url);
	cli_say_blank();
	cli_say("  warrant init --pack web");
	cli_say("  warrant browse check %s/", url);
	cli_say("  warrant browse %s/ \"Resolve ticket 101\" --base-url %s/v1 --model %s", url, url,
		WR_DEMO_MODEL);
	cli_say_blank();
	cli_say("That model is scripted. Put your own endpoint and model in its place.");
}

static int serve(struct cli *cli)
{
	const char *address = cli_option_or(cli, "listen", ANY_PORT);
	struct wr_demo_site *site = NULL;

	cli_hold_stops();

	int status = wr_demo_site_start(&site, &cli->arena, address);

	if (status != WR_OK)
		return status;
	announce(cli, wr_demo_site_url(site));
	status = cli_flush();
	while (status == WR_OK && !cli_await_stop())
		continue;
	return status;
}

static int run_demo(struct cli *cli)
{
	if (cli_has(cli, "serve"))
		return serve(cli);
	if (cli->json)
		return wr_fail(WR_INVALID, "the demo is for people to read, so it has no --json");
	cli_browse_catch_stops();
	return demo_in_scratch_folder(cli, play_all);
}

const struct cli_command cli_browse_demo_command = {
	.name = "browse demo",
	.summary = "See a scripted model gated on a ticket board, with no key",
	.example = "warrant browse demo",
	.options =
		{
			{"serve", NULL, "Keep the board and the scripted model running instead"},
			{"listen", "HOST:PORT", "Where to serve (default: a free port on loopback)",
			 .needs = "serve"},
			CLI_BROWSER_OPTIONS,
		},
	.run = run_demo,
};
