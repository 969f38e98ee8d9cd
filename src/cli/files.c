#include "cli/files.h"

#include <string.h>

#include "base/file_write.h"
#include "gate/proposal.h"
#include "plane/handlers.h"

const char *cli_input_path(const struct cli *cli)
{
	return cli->operand != NULL ? cli->operand : "-";
}

const char *cli_file_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "stdin" : path;
}

int cli_read_action(json_t **out, struct cli *cli, const char *path)
{
	struct wr_json_stream stream = {.limit = WR_ACTION_INPUT};
	const char *canonical = NULL;
	json_t *second = NULL;
	int status = wr_file_open(&stream.file, &cli->arena, path);

	if (status == WR_OK)
		status = wr_json_stream_next(out, &stream, &cli->arena, true);
	if (status != WR_OK)
		return status;
	if (*out == NULL)
		return wr_fail(WR_INVALID, "%s: there is no action in it", stream.file->name);

	if (json_object_get(*out, "decision") != NULL)
		status = wr_fail(WR_INVALID,
				 "this is a decision; give the action, such as its `granted`");
	else
		status = wr_read_action(&canonical, &cli->arena, *out);
	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", stream.file->name, stream.line);

	status = wr_json_stream_next(&second, &stream, &cli->arena, true);
	if (status == WR_OK && second != NULL)
		return wr_fail(WR_INVALID, "%s:%zu: a second action; give one", stream.file->name,
			       stream.line);
	return status;
}

int cli_each_object_in(struct wr_file *file, cli_take_fn *take, void *context)
{
	struct wr_json_stream stream = {file, WR_PROPOSAL_MAX_SIZE};
	struct wr_arena scratch = {0};
	json_t *object = NULL;
	int status;

	while ((status = wr_json_stream_next(&object, &stream, &scratch, true)) == WR_OK &&
	       object != NULL) {
		status = take(context, &scratch, object, &stream);
		if (status != WR_OK) {
			wr_error_prefix("%s:%zu", file->name, stream.line);
			break;
		}
		wr_arena_reset(&scratch);
	}
	wr_arena_free(&scratch);
	return status;
}

int cli_each_object(struct cli *cli, const char *path, cli_take_fn *take, void *context)
{
	struct wr_file *file = NULL;
	int status = wr_file_open(&file, &cli->arena, path);

	return status == WR_OK ? cli_each_object_in(file, take, context) : status;
}

int cli_fill_new_file(FILE *file, const char *path, const char *text)
{
	bool is_written = fputs(text, file) != EOF;

	if (fclose(file) == 0 && is_written)
		return WR_OK;

	int status = wr_fail_on_path(path);

	remove(path);
	return status;
}
