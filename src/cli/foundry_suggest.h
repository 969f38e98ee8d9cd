/* What the commands that give advice share. */
#ifndef WR_CLI_FOUNDRY_SUGGEST_H
#define WR_CLI_FOUNDRY_SUGGEST_H

#include "cli/cli.h"

/* clang-format off */
#define CLI_SINCE_OPTION \
	{"since", "TIME", "Only traffic from this day or time on, or this long ago, such as 7d"}

#define CLI_RECENT_OPTION {"recent", "TIME", "Where drift's recent traffic starts (default 7d)"}
/* clang-format on */

/* A suggestion or a finding, with its evidence and its YAML. */
void cli_say_advice(struct wr_arena *arena, const json_t *advice);

/* Warns if there were too many unlisted tools to follow. */
void cli_warn_of_overflow(const json_t *answer);

#endif
