/* demo: a guided run on throwaway state. Every verdict that it prints comes from the real code. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/local.h"
#include "base/file_write.h"
#include "cli/commands.h"
#include "cli/demo.h"
#include "cli/demo_week.h"
#include "cli/output.h"
#include "cli/stop.h"

static int run_in(struct demo *demo)
{
	int status = wr_open_local(&demo->gate, &(struct wr_site){demo->folder}, NULL, true);

	if (status == WR_OK)
		status = demo_show_policy(demo);
	if (status == WR_OK)
		status = demo_show_decisions(demo);
	if (status == WR_OK)
		status = demo_show_payments(demo);
	if (status == WR_OK)
		status = demo_show_review(demo);
	if (status == WR_OK)
		status = demo_show_autonomy(demo);
	if (status == WR_OK)
		status = demo_show_audit(demo);
	if (status == WR_OK)
		cli_say_text("\nTo try your own policy, run `warrant init` in an empty folder.\n");
	wr_close(demo->gate);
	return status;
}

/* A stop that comes while the week is generated waits for the server, so the state is removed. */
static int serve_week(struct cli *cli, const char *folder)
{
	int status = cli_use_state(cli, folder);

	if (status == WR_OK)
		status = demo_generate_week(folder, cli_tenant(cli));
	if (status == WR_OK && !cli->json)
		cli_say("Generated a week of traffic in %s. It is removed when you stop.", folder);
	return status == WR_OK ? cli_serve(cli) : status;
}

int demo_in_scratch_folder(struct cli *cli, int (*run)(struct cli *cli, const char *folder))
{
	const char *temporary = cli_variable("TMPDIR");
	char *folder = wr_arena_printf(&cli->arena, "%s/warrant-demo-XXXXXX",
				       temporary != NULL ? temporary : "/tmp");

	if (folder == NULL)
		return wr_no_memory();
	if (mkdtemp(folder) == NULL)
		return wr_fail_on_path(folder);

	/* Made-up traffic must not reach a real database. */
	unsetenv("WARRANT_DATABASE");
	json_object_del(cli->options, "database");

	int status = run(cli, folder);

	wr_folder_remove(folder);
	return status;
}

static int start_in(struct cli *cli, const char *folder)
{
	return run_in(&(struct demo){.arena = &cli->arena, .folder = folder});
}

static int run_demo(struct cli *cli)
{
	if (cli_has(cli, "serve")) {
		cli_hold_stops();
		return demo_in_scratch_folder(cli, serve_week);
	}
	if (cli->json)
		return wr_fail(WR_INVALID, "the demo is for people to read, so it has no --json");
	return demo_in_scratch_folder(cli, start_in);
}

const struct cli_command cli_demo_command = {
	.name = "demo",
	.summary = "See a refund agent gated, on throwaway state",
	.example = "warrant demo",
	.options =
		{
			{"serve", NULL, "Serve the console on a week of generated traffic instead"},
			{"listen", "HOST:PORT", "Where to serve, as for `warrant serve`",
			 .needs = "serve"},
		},
	.run = run_demo,
};
