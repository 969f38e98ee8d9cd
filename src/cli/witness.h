/* What the witness commands share. */
#ifndef WR_CLI_WITNESS_H
#define WR_CLI_WITNESS_H

#include "cli/cli.h"
#include "witness/witness.h"

/* clang-format off */
#define CLI_FOLDER_OPTION \
	{"folder", "DIR", "Where the witness keeps its record (default .warrant-witness)"}
/* clang-format on */

const char *cli_witness_folder(const struct cli *cli);

/* Opens a JSON object, with `status` and the time. */
void cli_witness_start_line(struct wr_buffer *line, const char *status);
void cli_witness_put_round(struct wr_buffer *line, const struct wr_round *round);

#endif
