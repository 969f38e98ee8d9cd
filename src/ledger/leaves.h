/*
 * The leaf hashes of the entries that a connection has lately appended. Those are in the tree that
 * it signed, so reading one back needs no proof from the store.
 */
#ifndef WR_LEDGER_LEAVES_H
#define WR_LEDGER_LEAVES_H

#include <stdint.h>

#include "base/crypto.h"

#define WR_RECENT_LEAVES 4096

/* Zeroed, it is empty. `generation` is the connection's, which a rollback or a new head changes. */
struct wr_leaves {
	uint64_t generation;
	int64_t first;
	int64_t end;
	struct wr_hash ring[WR_RECENT_LEAVES];
};

void wr_leaves_add(struct wr_leaves *leaves, uint64_t generation, int64_t index,
		   const struct wr_hash *leaf);

/* Null unless it was added lately, in this generation. */
const struct wr_hash *wr_leaves_find(const struct wr_leaves *leaves, uint64_t generation,
				     int64_t index);

#endif
