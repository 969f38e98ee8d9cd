/* What `--help` shares with the manual pages. */
#ifndef WR_CLI_HELP_H
#define WR_CLI_HELP_H

#include "cli/cli.h"

/* Adds a line such as "warrant redeem --warrant TOKEN [OPTIONS] FILE". */
void cli_usage_write(struct wr_buffer *out, const struct cli_command *command);

/* Fills an empty buffer with the paragraph that follows the summary, if there is one. */
void cli_details_write(struct wr_buffer *out, const struct cli_command *command);

#endif
