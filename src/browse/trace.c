#include "browse/trace.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"

static int advance(struct wr_trace *trace, struct wr_arena *arena, const json_t *line)
{
	struct wr_buffer hashed = {.arena = arena};
	json_t *unsealed = wr_json_keep(arena, json_copy((json_t *)line));

	if (unsealed == NULL)
		return wr_no_memory();
	json_object_del(unsealed, "hash");
	wr_buffer_text(&hashed, trace->hash);
	wr_json_write(&hashed, unsealed);

	int status = wr_buffer_finish(NULL, &hashed);

	if (status != WR_OK)
		return status;
	wr_sha256_hex(trace->hash, hashed.data);
	trace->length++;
	return WR_OK;
}

int wr_trace_extend(json_t **out, struct wr_trace *trace, struct wr_arena *arena,
		    const json_t *step)
{
	char time[WR_TIME_SIZE];
	json_t *line = wr_json_keep(
		arena, json_pack("{s:I, s:s, s:O}", "seq", (json_int_t)trace->length, "ts",
				 wr_time_format(time, wr_time_now()), "step", step));
	int status = line == NULL ? wr_no_memory() : advance(trace, arena, line);

	if (status != WR_OK)
		return status;
	*out = line;
	return json_object_set_new(line, "hash", json_string(trace->hash)) == 0 ? WR_OK
										: wr_no_memory();
}

int wr_trace_follow(struct wr_trace *trace, struct wr_arena *arena, const json_t *line)
{
	if (wr_json_integer(line, "seq", -1) != trace->length)
		return wr_fail(WR_REFUSED, "step %lld should be here, so lines were lost or moved",
			       (long long)trace->length);

	int status = advance(trace, arena, line);

	if (status == WR_OK && !wr_text_equal(wr_json_text(line, "hash"), trace->hash))
		return wr_fail(WR_REFUSED, "the hash does not match, so the trace was edited");
	return status;
}
