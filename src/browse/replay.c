#include "browse/replay.h"

#include "base/text.h"
#include "browse/internal.h"
#include "browse/outcome.h"

static int check_start(const json_t *step)
{
	if (!wr_text_equal(wr_json_text(step, "type"), "start"))
		return wr_fail(WR_REFUSED, "a run begins with a `start` step");
	if (wr_json_integer(step, "format", 0) != WR_TRACE_FORMAT)
		return wr_fail(WR_INVALID,
			       "the trace is of a format that this version cannot read");
	return WR_OK;
}

static int check_action(const json_t *step)
{
	const char *shown = wr_step_result_names[wr_outcome_of_action(step)];

	if (wr_text_equal(wr_json_text(step, "result"), shown))
		return WR_OK;
	return wr_fail(WR_REFUSED, "the step's evidence shows \"%s\", which is not its result",
		       shown);
}

static int check_finish(struct wr_arena *arena, const json_t *steps, const json_t *finish)
{
	json_t *stated = wr_json_keep(arena, json_copy(wr_json_get(finish, "facts")));
	json_t *facts = NULL;
	int status = wr_outcome_facts(&facts, arena, steps, finish);

	if (status != WR_OK)
		return status;

	/* Its wording may differ between versions. */
	json_object_set(stated, "summary", wr_json_get(facts, "summary"));
	if (!json_equal(wr_json_get(finish, "outcome"), wr_json_get(facts, "outcome")))
		return wr_fail(WR_REFUSED,
			       "the steps come to \"%s\", which is not the stated outcome",
			       wr_json_text(facts, "outcome"));
	if (!json_equal(stated, facts))
		return wr_fail(WR_REFUSED, "the steps do not come to the stated facts");
	if (json_object_set((json_t *)finish, "facts", facts) != 0)
		return wr_no_memory();
	return WR_OK;
}

static int take_line(struct wr_trace *trace, json_t *steps, struct wr_arena *arena,
		     const json_t *line)
{
	json_t *step = wr_json_get(line, "step");
	const char *type = wr_json_text(step, "type");

	if (type == NULL)
		return wr_fail(WR_INVALID, "this is not a line of a trace; `warrant browse --json` "
					   "prints one");
	if (trace->length > WR_BROWSE_MOST_STEPS)
		return wr_fail(WR_TOO_LARGE, "no run has more than %d steps", WR_BROWSE_MOST_STEPS);
	if (trace->length > 0 && wr_text_equal(type, "start"))
		return wr_fail(WR_REFUSED, "the run before this one is cut off before its finish");

	int status = wr_trace_follow(trace, arena, line);

	if (status == WR_OK && trace->length == 1)
		status = check_start(step);
	if (status == WR_OK && wr_text_equal(type, "action"))
		status = check_action(step);
	if (status == WR_OK && wr_text_equal(type, "finish"))
		return check_finish(arena, steps, step);
	if (status == WR_OK && json_array_append(steps, step) != 0)
		return wr_no_memory();
	return status;
}

int wr_browse_replay(const json_t **out, struct wr_json_stream *stream, struct wr_arena *arena)
{
	json_t *steps = wr_json_keep(arena, json_array());
	struct wr_trace trace = {0};

	for (*out = NULL; *out == NULL;) {
		json_t *line = NULL;
		int status = wr_json_stream_next(&line, stream, arena, true);

		if (status != WR_OK || (line == NULL && trace.length == 0))
			return status;
		if (line == NULL)
			return wr_fail(WR_REFUSED, "%s: the trace is cut off before its finish",
				       stream->file->name);
		status = take_line(&trace, steps, arena, line);
		if (status != WR_OK)
			return wr_fail_within(status, "%s:%zu", stream->file->name, stream->line);
		if (wr_text_equal(wr_json_text(wr_json_get(line, "step"), "type"), "finish"))
			*out = wr_json_get(line, "step");
	}
	return WR_OK;
}
