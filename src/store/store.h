/*
 * Where one tenant's ledger is kept. A store knows nothing of what it holds: it has a head, rows
 * that can only be appended, and an ordered key-value table for the state folded from them. New
 * kinds of state therefore need no change here, and a back end is this one table of functions.
 *
 * One thread uses a store at a time, and every call but `begin` and `close` needs a transaction.
 * A fault of the disk or the database is WR_UNAVAILABLE, and unreadable data is WR_DAMAGED.
 */
#ifndef WR_STORE_STORE_H
#define WR_STORE_STORE_H

#include "base/arena.h"
#include "base/crypto.h"

#define WR_FORMAT_VERSION 1

struct wr_row {
	int64_t index;
	const char *entry;
	const char *payload;          /* null once erased */
	const struct wr_hash *hashes; /* the subtrees that end at this leaf, by level */
	size_t hash_count;
};

struct wr_pair {
	const char *key;
	const char *value;
};

enum wr_access {
	WR_READ,  /* a snapshot */
	WR_WRITE, /* holds the head against every other thread, process and node */
};

enum wr_direction {
	WR_FORWARD,
	WR_BACKWARD
};

/* What a visitor returns to end a scan early without an error. The scan then gives WR_OK. */
#define WR_STOP (-1)

/* Arguments last for the visit. A visitor may read the store, but not start a scan of its kind. */
typedef int wr_row_visitor(void *context, const struct wr_row *row);
typedef int wr_state_visitor(void *context, const char *space, const char *key, const char *value);

struct wr_store {
	const struct wr_store_backend *backend;
};

struct wr_store_backend {
	int (*begin)(struct wr_store *store, enum wr_access access);
	/* WR_OK means that the transaction is on disk. After a failure, roll back. */
	int (*commit)(struct wr_store *store);
	void (*rollback)(struct wr_store *store);
	void (*close)(struct wr_store *store);

	/* Removes the head, every row and all state, to make room for a backup. */
	int (*clear)(struct wr_store *store);

	/* Gives null if there is no head. */
	int (*head_get)(const char **out, struct wr_store *store, struct wr_arena *arena);
	int (*head_put)(struct wr_store *store, const char *note);

	int (*row_append)(struct wr_store *store, const struct wr_row *row);
	/* Gives the texts without the hashes. A missing row is WR_DAMAGED, as is a missing node. */
	int (*row_get)(struct wr_row *out, struct wr_store *store, struct wr_arena *arena,
		       int64_t index);
	int (*node_get)(struct wr_hash *out, struct wr_store *store, int64_t index, int level);
	/* Visits the rows from `first` on, in that direction. */
	int (*row_scan)(struct wr_store *store, int64_t first, enum wr_direction direction,
			wr_row_visitor *visit, void *context);
	int (*payload_erase)(struct wr_store *store, int64_t index);

	/* Gives null if there is no such key. */
	int (*state_get)(const char **out, struct wr_store *store, struct wr_arena *arena,
			 const char *space, const char *key);
	/* A null value deletes the key. */
	int (*state_put)(struct wr_store *store, const char *space, const char *key,
			 const char *value);
	/* The first key at or beyond `from` in that direction. Both are null if there is none. */
	int (*state_seek)(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
			  const char *space, const char *from, enum wr_direction direction);
	int (*state_clear)(struct wr_store *store, const char *space);
	/* Visits one space, or all if it is null, in the order of the keys' bytes. */
	int (*state_scan)(struct wr_store *store, const char *space, wr_state_visitor *visit,
			  void *context);
	/* Visits the keys of one space at or beyond `from`, in that direction. */
	int (*state_range)(struct wr_store *store, const char *space, const char *from,
			   enum wr_direction direction, wr_state_visitor *visit, void *context);
};

/* Opens a SQLite file. A missing one is made if `create` is set, and is WR_NOT_FOUND otherwise. */
int wr_sqlite_open(struct wr_store **out, const char *path, bool create);

/* An empty store that spills to a temporary file and vanishes when it is closed. */
int wr_sqlite_open_scratch(struct wr_store **out);

#endif
