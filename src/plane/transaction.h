/* Running calls against a ledger. Each call ends with its status and its answer or problem set. */
#ifndef WR_PLANE_TRANSACTION_H
#define WR_PLANE_TRANSACTION_H

#include "plane/call.h"

/*
 * The one write path. Runs a list of calls in order, so that later ones see earlier ones, under
 * one signature and one sync. If the commit fails, every call fails.
 */
void wr_transaction_write(struct wr_ledger *ledger, struct wr_call *calls);

/* Runs one call that changes nothing, on a snapshot. Only its key's expiry may be recorded. */
void wr_transaction_read(struct wr_ledger *ledger, struct wr_call *call);

#endif
