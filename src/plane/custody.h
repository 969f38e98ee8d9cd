/* The operations that erase in bulk, and what a restore forbids. */
#ifndef WR_PLANE_CUSTODY_H
#define WR_PLANE_CUSTODY_H

#include "plane/call.h"

/* op_erasure_search.c, op_erasure_sweep.c */
extern const struct wr_handler wr_erasure_search_handler;
extern const struct wr_handler wr_erasure_sweep_handler;

/* The input's `olderThan`, as the time of the latest entry that is that old. */
int wr_read_age_limit(int64_t *out, const struct wr_call *call, const struct wr_ledger *ledger);

/* restored.c: WR_REFUSED if repeating `first`'s answer would give a yes that a restore voided. */
int wr_permit_replay(struct wr_call *call, struct wr_ledger *ledger, const struct wr_entry *first);

/* restored.c: WR_FORBIDDEN for a key that would lift a restore's hold. */
int wr_permit_release(struct wr_call *call, struct wr_ledger *ledger, const struct wr_entry *hold);

#endif
