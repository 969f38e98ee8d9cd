/* Holding a ledger's stored state against the one that was folded again from its entries. */
#ifndef WR_LEDGER_STATE_COMPARE_H
#define WR_LEDGER_STATE_COMPARE_H

#include "store/store.h"

/* Of all of a state's rows. It is not whole after a fault, or if a row's key does not find it. */
struct wr_state_digest {
	struct wr_hash hash;
	bool is_whole;
};

/* It calls `pause` after each row, and gives up unless that is WR_OK. */
void wr_state_digest(struct wr_state_digest *out, struct wr_store *stored,
		     int (*pause)(void *context), void *context);

/*
 * WR_DAMAGED unless both stores hold the same rows, each once and under its key. If `digest`, which
 * is the stored state's, is also the other's, it need not read `stored` again to name a row.
 */
int wr_state_compare(struct wr_store *stored, const struct wr_state_digest *digest,
		     struct wr_store *refolded);

#endif
