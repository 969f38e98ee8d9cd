/* The files that commands are given to read or to write. */
#ifndef WR_CLI_FILES_H
#define WR_CLI_FILES_H

#include <stdio.h>

#include "base/json_stream.h"
#include "cli/cli.h"

/* The operand, or standard input if there is none. */
const char *cli_input_path(const struct cli *cli);

/* What messages call a path: "stdin" for `-`. */
const char *cli_file_name(const char *path);

/* The one JSON object in a file, checked as an action. */
int cli_read_action(json_t **out, struct cli *cli, const char *path);

typedef int cli_take_fn(void *context, struct wr_arena *scratch, const json_t *object,
			const struct wr_json_stream *stream);

/* Both call `take` for each JSON object in a file, and put FILE:LINE on its failure. */
int cli_each_object(struct cli *cli, const char *path, cli_take_fn *take, void *context);
int cli_each_object_in(struct wr_file *file, cli_take_fn *take, void *context);

/* Writes `text` to a file that the caller has just made, and closes it. A failure removes it. */
int cli_fill_new_file(FILE *file, const char *path, const char *text);

#endif
