/*
 * A run's record: JSON lines of {seq, ts, step, hash}. Each hash covers its line and the hash
 * before it, so an edit, a gap or a cut shows. It is not keyed; the ledger holds the signed record.
 */
#ifndef WR_BROWSE_TRACE_H
#define WR_BROWSE_TRACE_H

#include "base/crypto.h"
#include "base/json.h"

#define WR_TRACE_FORMAT 1

/* A zeroed one is at the start of a run. */
struct wr_trace {
	int64_t length;
	char hash[WR_HASH_HEX_SIZE];
};

/* Makes the next line, which the arena owns. */
int wr_trace_extend(json_t **out, struct wr_trace *trace, struct wr_arena *arena,
		    const json_t *step);

/* Moves past a line that was read back. WR_REFUSED unless it is the next one, unchanged. */
int wr_trace_follow(struct wr_trace *trace, struct wr_arena *arena, const json_t *line);

#endif
