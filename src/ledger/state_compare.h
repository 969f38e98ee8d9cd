/* Holding a ledger's stored state against the one that was folded again from its entries. */
#ifndef WR_LEDGER_STATE_COMPARE_H
#define WR_LEDGER_STATE_COMPARE_H

#include "store/store.h"

/* WR_DAMAGED, naming a row, unless each store finds every row of the other under its key. */
int wr_state_compare(struct wr_store *stored, struct wr_store *refolded);

#endif
