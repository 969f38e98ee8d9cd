/*
 * What a ledger has that its backup lacks. The entries are not checked, since that ledger may be
 * damaged: a restore repeats only those that make things stricter, and reports the rest.
 */
#ifndef WR_LEDGER_LOSS_H
#define WR_LEDGER_LOSS_H

#include "ledger/holds.h"
#include "ledger/ledger.h"

struct wr_indexes {
	int64_t *items;
	size_t count;
};

struct wr_loss {
	struct wr_arena *arena;
	int64_t shared; /* how many entries the two have in common */
	int64_t entries;
	int64_t grants;
	json_t *kinds;   /* how many of each */
	json_t *amounts; /* granted, by currency */

	struct wr_indexes erased; /* the subjects of its erasures */
	struct wr_texts revoked;  /* the digests of keys */
	struct wr_hold *holds;    /* placed, and not lifted */
	size_t hold_count;
	struct wr_indexes lifted;
	struct wr_entry rotation; /* the last of the signing key; zeroed if there is none */
};

/* Both stores are in a transaction. */
int wr_loss_find(struct wr_loss *out, struct wr_arena *arena, struct wr_store *replaced,
		 struct wr_ledger *backup);

/* Adds the member "lost". */
void wr_loss_put(struct wr_buffer *out, const struct wr_loss *loss);

#endif
