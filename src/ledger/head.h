/* Between ledger.c and head.c. */
#ifndef WR_LEDGER_HEAD_H
#define WR_LEDGER_HEAD_H

#include "ledger/ledger.h"

/* Makes the transaction's head the trusted one, once it is checked or committed. */
void wr_head_trust(struct wr_ledger *ledger);

/* For a store that has no head: WR_DAMAGED if it has entries. */
int wr_head_require_no_entries(struct wr_store *store);

#endif
