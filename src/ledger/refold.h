/*
 * The state, computed again from the entries in a store of its own.
 *
 * Comparing the result with the stored state is not enough: a row can be edited, used and put
 * back. What it let through stays in the ledger, so each entry is also held against the state
 * before it. Start one as `{0}`, or with `fold.source` set.
 */
#ifndef WR_LEDGER_REFOLD_H
#define WR_LEDGER_REFOLD_H

#include "ledger/fold.h"
#include "ledger/tenancy.h"

struct wr_refold {
	struct wr_fold fold; /* its store is null until the first entry */
	struct wr_tenancy_audit tenancy;

	/* The first entry that the state ruled out, and why. `breach` is null if there is none. */
	int64_t culprit;
	const char *breach;
};

/* A breach is not an error, because the entries are not yet known to be the signed ones. */
int wr_refold_entry(struct wr_refold *refold, struct wr_arena *arena, const struct wr_entry *entry);

void wr_refold_free(struct wr_refold *refold);

#endif
