/*
 * Reads a store on a second thread. That examines the rows a few batches ahead of the caller, and
 * whenever it is far enough ahead, goes on with the digest of the state. From the start until the
 * end, the caller may use the store only through wr_readahead_source().
 */
#ifndef WR_LEDGER_READAHEAD_H
#define WR_LEDGER_READAHEAD_H

#include "ledger/audit.h"
#include "ledger/state_compare.h"

struct wr_readahead;

struct wr_examined_row {
	struct wr_row row; /* without its payload */
	struct wr_examined examined;
};

int wr_readahead_start(struct wr_readahead **out, struct wr_store *store);

/* A view of the store that has `row_get` and no other call. */
struct wr_store *wr_readahead_source(struct wr_readahead *readahead);

/* Gives null after the last. A row lasts until the next call, and a fault comes in its turn. */
int wr_readahead_next(const struct wr_examined_row **out, struct wr_readahead *readahead);

/* After the last row, waits for the digest. With a null `out` it stops at once, at any point. */
void wr_readahead_end(struct wr_state_digest *out, struct wr_readahead *readahead);

#endif
