/*
 * One connection to a tenant's ledger, for one thread at a time. A write goes:
 *
 *   wr_ledger_begin, wr_ledger_load_head, wr_ledger_append..., wr_ledger_seal, wr_ledger_commit
 *
 * Every transaction, read or write, committed or not, ends with wr_ledger_end().
 */
#ifndef WR_LEDGER_LEDGER_H
#define WR_LEDGER_LEDGER_H

#include "ledger/fold.h"
#include "ledger/keyring.h"
#include "ledger/leaves.h"
#include "store/store.h"
#include "tlog/checkpoint.h"

#define WR_HEAD_SIZE 512
#define WR_RECENT_HEADS 256

/* An entry with its texts. */
struct wr_record {
	struct wr_entry entry;
	const char *text;
	const char *payload; /* null once erased */
};

/* A signed tree, and what the next entry needs to know of its last. */
struct wr_head {
	char note[WR_HEAD_SIZE];
	struct wr_frontier tree;
	struct wr_hash last_leaf;
	int64_t time;
	int64_t key_number;   /* of the key that signs it */
	int64_t overlap_ends; /* until then, the key before it signs too */
};

struct wr_ledger {
	struct wr_arena arena;
	struct wr_store *store;
	struct wr_hash secret;
	struct wr_keyring keyring;
	bool has_keyring;
	int64_t generated_time; /* unless 0, it is the clock, and a new ledger says `generated` */
	struct wr_clock *clock; /* see store/clock.h; null for a ledger that is not in service */

	struct wr_head trusted; /* the last head that this connection checked or committed */
	struct wr_hash
		recent[WR_RECENT_HEADS]; /* hashes of such notes, to spare signature checks */
	uint64_t generation; /* changes whenever what was read from the state may be stale */

	/* The transaction. */
	struct wr_arena scratch;
	struct wr_head head;          /* `trusted`, plus what has been appended */
	const struct wr_hash **fresh; /* each appended row's hashes */
	int64_t now;
	bool writes;
	bool broken; /* an append failed half way, so nothing may be committed */

	struct wr_fold fold;
	uint64_t fold_generation;
	struct wr_cache *cache; /* see cache.h */
	struct wr_leaves leaves;
};

/* Takes over the store, and closes it on failure too. */
int wr_ledger_open(struct wr_ledger **out, struct wr_store *store, const struct wr_hash *secret);
void wr_ledger_close(struct wr_ledger *ledger);

/* Writes entry 0 under a new origin, unless the store has a ledger. It is its own transaction. */
int wr_ledger_create(struct wr_ledger *ledger);

int wr_ledger_begin(struct wr_ledger *ledger, enum wr_access access);

int64_t wr_ledger_clock(const struct wr_ledger *ledger);

/* The stored note, unchecked, with the keyring that its origin selects. */
int wr_ledger_read_head(const char **out, struct wr_ledger *ledger);

/* Selects the key that the state says is in force. WR_REFUSED unless it signed `note`. */
int wr_ledger_open_head(struct wr_checkpoint *out, struct wr_ledger *ledger, const char *note);

/* Any of the ledger's signing keys, in the transaction's arena. It needs a head that was read. */
int wr_ledger_signer(struct wr_signer *out, struct wr_ledger *ledger, int64_t number);

/*
 * Sets `head` and `now`. A head that this connection did not write must be signed, and must
 * extend the last one that it saw; otherwise the ledger is WR_DAMAGED.
 *
 * `now` is the clock, or just after the last entry if that is later. So time never runs backwards
 * in a ledger, and the entries of one transaction are exactly those that share a time.
 */
int wr_ledger_load_head(struct wr_ledger *ledger);

/* Opens a payload's JSON object and adds its nonce. The caller adds members, but no brace. */
int wr_payload_start(struct wr_buffer *payload);

/* Completes `record` with its index, time and hashes, stores it, and folds it into the state. */
int wr_ledger_append(struct wr_record *record, struct wr_ledger *ledger, struct wr_buffer *payload);

/* Signs and stores the new head, if anything was appended. It must not get out before the commit.
 */
int wr_ledger_seal(struct wr_ledger *ledger);

int wr_ledger_commit(struct wr_ledger *ledger);

/* Rolls back whatever was not committed. It leaves the thread's error message alone. */
void wr_ledger_end(struct wr_ledger *ledger);

/* The tree's nodes, those of this transaction included. */
struct wr_nodes wr_ledger_nodes(struct wr_ledger *ledger);

/*
 * As wr_checkpoint_open(), under the key in force or the one that was in force for that tree. It
 * is quick for a note that this connection made lately.
 */
int wr_ledger_open_checkpoint(struct wr_checkpoint *out, struct wr_ledger *ledger,
			      struct wr_arena *arena, const char *note);

#endif
