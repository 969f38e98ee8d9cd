#include "import/history.h"

#include "base/time.h"

int wr_foreign_history_open(struct wr_foreign_history *out, struct wr_arena *arena)
{
	*out = (struct wr_foreign_history){.latest = wr_json_keep(arena, json_object())};
	return out->latest == NULL ? wr_no_memory() : WR_OK;
}

/* Both systems go by the order of lines, so a clock that steps back is taken to stand still. */
static int advance_clock(struct wr_foreign_history *history, const char *text)
{
	int64_t time = history->now > 0 ? history->now + WR_SECOND : 0;

	if (text != NULL && (!wr_time_parse(&time, text) || time <= 0)) {
		return wr_fail(WR_INVALID,
			       "write the time as 2027-01-04T09:30:00Z, with a zone, not \"%.80s\"",
			       text);
	}
	if (time > history->now)
		history->now = time;
	return WR_OK;
}

int wr_foreign_history_add(json_t **out, struct wr_foreign_history *history, struct wr_arena *arena,
			   const struct wr_foreign_record *record)
{
	char text[WR_TIME_SIZE];
	int status = advance_clock(history, record->time);

	*out = NULL;
	if (status != WR_OK || record->proposal == NULL)
		return status;

	/* Upholdr counts an action unless its line has an override of any kind. */
	bool is_upholdr = record->category != NULL;
	const char *review = is_upholdr && record->override == WR_OVERRIDE_NONE ? "approve" : NULL;
	const char *time = history->now > 0 ? wr_time_format(text, history->now) : NULL;

	*out = wr_json_keep(arena,
			    json_pack("{sO ss* ss* ss*}", "proposal", record->proposal, "time",
				      time, "expect", record->expect, "review", review));
	if (*out == NULL || (is_upholdr && json_object_set(history->latest, record->category,
							   record->proposal) != 0))
		return wr_no_memory();
	return WR_OK;
}
