/* The entries that make a ledger which was put back safe to use. */
#ifndef WR_LEDGER_RESTORE_MARK_H
#define WR_LEDGER_RESTORE_MARK_H

#include "ledger/loss.h"

/*
 * In a write whose head is loaded: appends the restoration and its hold, then repeats the holds,
 * revocations and erasures in `loss`, which may be zeroed. Adds what it did to an open object.
 */
int wr_restore_mark(struct wr_buffer *report, struct wr_ledger *ledger, const struct wr_loss *loss,
		    bool revokes_all_keys);

#endif
