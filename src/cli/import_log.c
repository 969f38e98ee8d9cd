#include "cli/import_log.h"

#include "import/upholdr_override.h"

int cli_log_open(struct cli_log *out, struct cli *cli, const struct wr_json_stream *stream)
{
	*out = (struct cli_log){cli, stream, cli_source(cli)};
	return wr_foreign_history_open(&out->history, &cli->arena);
}

static int read_record(struct wr_foreign_record *out, struct cli_log *log, struct wr_arena *arena,
		       const json_t *json)
{
	int status = log->source == CLI_FROM_GUARDIAN ? wr_guardian_record_read(out, arena, json)
						      : wr_upholdr_record_read(out, arena, json);

	if (status != WR_OK || !wr_upholdr_demotes(out))
		return status;
	log->overridden = wr_arena_string(&log->cli->arena, out->category);
	return log->overridden == NULL ? wr_no_memory() : WR_OK;
}

int cli_log_to_proposal(json_t **json, struct cli_log *log, struct wr_arena *arena)
{
	struct wr_foreign_record record;

	if (log->source == CLI_FROM_WARRANT)
		return WR_OK;

	int status = read_record(&record, log, arena, *json);

	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", log->stream->file->name, log->stream->line);
	*json = record.proposal;
	return WR_OK;
}

int cli_log_to_case(json_t **json, struct cli_log *log, struct wr_arena *arena)
{
	struct wr_foreign_record record;

	if (log->source == CLI_FROM_WARRANT)
		return WR_OK;

	int status = read_record(&record, log, arena, *json);

	*json = NULL;
	return status == WR_OK ? wr_foreign_history_add(json, &log->history, arena, &record)
			       : status;
}
