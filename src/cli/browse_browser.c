/* Starting the browser for a command, and stopping in good order on a signal. */
#include <signal.h>
#include <stdatomic.h>

#include "browse/origins.h"
#include "cli/browse.h"

static atomic_bool interrupted;

static void interrupt(int number)
{
	(void)number;
	interrupted = true;
}

/* A second signal of the same kind ends the process at once. */
void cli_browse_catch_stops(void)
{
	struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
}

bool cli_browse_is_interrupted(void)
{
	return interrupted;
}

static int read_origins(struct wr_texts *out, struct cli *cli, const char *url)
{
	const json_t *typed = cli_values(cli, "allow-origin");
	const char *origin = NULL;
	int status = WR_OK;

	if (url != NULL && wr_origin_of(&origin, &cli->arena, url) != WR_OK)
		return wr_fail_within(WR_INVALID, "%.200s", url);
	if (url != NULL)
		status = wr_texts_add(out, &cli->arena, origin);
	for (size_t i = 0; status == WR_OK && i < json_array_size(typed); i++) {
		status = wr_origin_pattern(&origin, &cli->arena,
					   json_string_value(json_array_get(typed, i)));
		if (status == WR_OK)
			status = wr_texts_add(out, &cli->arena, origin);
	}
	return status;
}

static void close_driver(void *driver)
{
	((struct wr_driver *)driver)->close(driver);
}

int cli_browse_open_browser(struct wr_browse_settings *settings, struct cli *cli, const char *url)
{
	struct wr_chromium_settings chromium = {
		.program = cli_setting(cli, "chromium", "WARRANT_CHROMIUM"),
		.visible = cli_has(cli, "show"),
		.patience = cli_duration(cli, "settle", 0),
		.interrupted = cli_browse_is_interrupted,
	};

	int status = read_origins(&chromium.origins, cli, url);

	if (status == WR_OK)
		status = wr_chromium_open(&settings->driver, &chromium);
	if (status != WR_OK)
		return status;
	settings->url = url;
	settings->origins = chromium.origins;
	return wr_arena_defer(&cli->arena, close_driver, settings->driver) ? WR_OK : wr_no_memory();
}
