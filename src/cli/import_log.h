/*
 * Another system's action file, as `decide --from` and `simulate --from` read it. Without --from,
 * every function here leaves its input as it is.
 */
#ifndef WR_CLI_IMPORT_LOG_H
#define WR_CLI_IMPORT_LOG_H

#include "cli/import.h"
#include "import/history.h"
#include "plane/simulation.h"

/* clang-format off */
#define CLI_FROM_OPTION \
	{"from", "SYSTEM", "Read an action file of guardian or upholdr", .choices = cli_source_names}
/* clang-format on */

struct cli_log {
	struct cli *cli;
	const struct wr_json_stream *stream; /* for messages */
	enum cli_source source;
	const char *overridden; /* the category that the last record rejects or reverses, or null */
	struct wr_foreign_history history; /* for simulate */
};

/* import_log.c */
int cli_log_open(struct cli_log *out, struct cli *cli, const struct wr_json_stream *stream);

/* Each replaces a record with what it stands for, or with null if it is only an override. */
int cli_log_to_proposal(json_t **json, struct cli_log *log, struct wr_arena *arena);
int cli_log_to_case(json_t **json, struct cli_log *log, struct wr_arena *arena);

/* import_override.c: each acts on `overridden`, if it is set, and clears it. */
int cli_log_apply_override(struct cli_log *log);
int cli_log_simulate_override(struct cli_log *log, struct wr_simulation *simulation,
			      struct wr_arena *arena);

#endif
