/*
 * A ledger that has moved to another store leaves its old copy behind with a line in front of the
 * head. That is no checkpoint, so nothing can be built on it, even by a process that had it open.
 */
#ifndef WR_STORE_RETIREMENT_H
#define WR_STORE_RETIREMENT_H

#include "store/store.h"

enum wr_residence {
	WR_LIVE,
	WR_LEAVING, /* the new copy may or may not have been committed */
	WR_LEFT,
};

struct wr_retirement {
	enum wr_residence residence;
	const char *destination; /* one line, for people; null for a live ledger */
	const char *note;        /* the checkpoint */
};

int wr_retirement_read(struct wr_retirement *out, struct wr_arena *arena, const char *head);

/* Replaces the head, in the store's transaction. */
int wr_retirement_write(struct wr_store *store, struct wr_arena *arena,
			const struct wr_retirement *retirement);

/* WR_UNAVAILABLE, with where the ledger went, unless this head is null or live. */
int wr_retirement_check(const char *head);

#endif
