/* What `--help` shares with the manual pages. */
#ifndef WR_CLI_HELP_H
#define WR_CLI_HELP_H

#include "cli/cli.h"

/* Adds a line such as "warrant redeem --warrant TOKEN [OPTIONS] FILE". */
void cli_usage_write(struct wr_buffer *out, const struct cli_command *command);

#endif
