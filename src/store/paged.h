/*
 * A state and nothing else, for folding a whole ledger within a bound on memory. It is several
 * times as fast as a scratch store, since it has no SQL and no transactions.
 */
#ifndef WR_STORE_PAGED_H
#define WR_STORE_PAGED_H

#include "store/store.h"

/*
 * An empty store that has `close` and the state's calls, but not `state_range`. A scan's visitor
 * may not use it, and after a failure it is good only for closing. Beyond `most_bytes` of pages,
 * it spills to a temporary file; about a fiftieth of what it holds always stays in memory.
 */
int wr_paged_open(struct wr_store **out, size_t most_bytes);

#endif
