/* What the `browse` commands share. */
#ifndef WR_CLI_BROWSE_H
#define WR_CLI_BROWSE_H

#include "base/time.h"
#include "browse/agent.h"
#include "cli/cli.h"

/* clang-format off */
#define CLI_BROWSER_OPTIONS \
	{"chromium", "PROGRAM", "The browser (WARRANT_CHROMIUM; default: found on PATH)"}, \
	{"show", NULL, "Show the browser's window"}, \
	{"allow-origin", "ORIGIN", "Another origin that the page may go to; * is a wildcard", \
	 .repeats = true}, \
	{"settle", "DURATION", "How long a page may take to come to rest (default 10s)", \
	 .least = WR_SECOND, .most = WR_HOUR}
/* clang-format on */

/* browse_browser.c: from now on, SIGINT, SIGTERM and SIGHUP only set what this tells. */
void cli_browse_catch_stops(void);
bool cli_browse_is_interrupted(void);

/*
 * Sets `driver`, `url` and `origins`, from the options and a URL that may be null. The arena
 * closes the driver.
 */
int cli_browse_open_browser(struct wr_browse_settings *settings, struct cli *cli, const char *url);

/* browse_steps.c: one line of a trace, for people. */
void cli_browse_say_step(const json_t *line);

/* browse_ask.c: an onlooker's questions, put to the person at the terminal. */
enum wr_consent cli_browse_consent(void *context, const json_t *held);
const char *cli_browse_answer(void *context, struct wr_arena *arena, const char *question);

/* browse.c: one whole run. The arena owns its `finish` step. */
int cli_browse_run(json_t **out, struct cli *cli, const struct wr_browse_settings *settings,
		   const struct wr_agent_settings *agent);

#endif
