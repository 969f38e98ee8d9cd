#include "cli/import_log.h"

#include "base/time.h"
#include "import/record.h"

int cli_log_open(struct cli_log *out, struct cli *cli, const struct wr_json_stream *stream)
{
	*out = (struct cli_log){cli, stream, cli_source(cli),
				.latest = wr_json_keep(&cli->arena, json_object())};
	return out->latest == NULL ? wr_no_memory() : WR_OK;
}

static int read_record(struct wr_foreign_record *out, struct cli_log *log, struct wr_arena *arena,
		       const json_t *json)
{
	int status = log->source == CLI_FROM_GUARDIAN ? wr_guardian_record_read(out, arena, json)
						      : wr_upholdr_record_read(out, arena, json);

	/* A line in a file must not stand for a person's approval. */
	if (status != WR_OK || out->override < WR_OVERRIDE_REJECT)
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

/* Both systems go by the order of lines, so a clock that steps back is taken to stand still. */
static int advance_clock(struct cli_log *log, const char *text)
{
	int64_t time = log->now > 0 ? log->now + WR_SECOND : 0;

	if (text != NULL && (!wr_time_parse(&time, text) || time <= 0)) {
		return wr_fail(WR_INVALID,
			       "write the time as 2027-01-04T09:30:00Z, with a zone, not \"%.80s\"",
			       text);
	}
	if (time > log->now)
		log->now = time;
	return WR_OK;
}

int cli_log_to_case(json_t **json, struct cli_log *log, struct wr_arena *arena)
{
	struct wr_foreign_record record;
	char time[WR_TIME_SIZE];

	if (log->source == CLI_FROM_WARRANT)
		return WR_OK;

	int status = read_record(&record, log, arena, *json);

	*json = NULL;
	if (status == WR_OK)
		status = advance_clock(log, record.time);
	if (status != WR_OK || record.proposal == NULL)
		return status;

	/* Upholdr counts an action unless its line has an override of any kind. */
	bool counts = log->source == CLI_FROM_UPHOLDR && record.override == WR_OVERRIDE_NONE;
	const char *review = counts ? "approve" : NULL;

	*json = wr_json_keep(arena,
			     json_pack("{sO ss* ss* ss*}", "proposal", record.proposal, "time",
				       log->now > 0 ? wr_time_format(time, log->now) : NULL,
				       "expect", record.expect, "review", review));
	if (*json == NULL || (record.category != NULL &&
			      json_object_set(log->latest, record.category, record.proposal) != 0))
		return wr_no_memory();
	return WR_OK;
}
