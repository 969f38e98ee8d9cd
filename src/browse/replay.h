/* Computing a recorded run's outcome again, with no browser, model or ledger. */
#ifndef WR_BROWSE_REPLAY_H
#define WR_BROWSE_REPLAY_H

#include "base/json_stream.h"

#define WR_TRACE_LINE_LIMIT (16 * 1024 * 1024)

/*
 * Reads the next run and gives its `finish` step, or null at the end of the file. WR_REFUSED if
 * the run was edited or cut off, or if its steps do not come to the facts that it states.
 */
int wr_browse_replay(const json_t **out, struct wr_json_stream *stream, struct wr_arena *arena);

#endif
