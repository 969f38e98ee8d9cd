/*
 * API keys. A `key` entry makes one, and its index is the key's identity for good. A `reissue`
 * gives it a new secret and restates its terms, with that first entry as its `subject`. So a key
 * has at most two secrets: the latest, and the one that it replaced, until `overlap_ends`.
 */
#ifndef WR_LEDGER_KEYS_H
#define WR_LEDGER_KEYS_H

#include "base/json_shape.h"
#include "ledger/ledger.h"

/* So many requests in a window of so many seconds. A count of 0 is no limit. */
struct wr_rate {
	int64_t count;
	int64_t window;
};

/* Who is calling. A zeroed struct is the operator. */
struct wr_principal {
	enum wr_role role;
	int64_t key; /* the entry that made its key */
	char name[WR_NAME_MAX + 1];
	char actors[WR_NAME_MAX + 1]; /* the pattern of actors that it may act for */
	struct wr_rate rate;

	/* Of the secret that it presented. */
	int64_t expires; /* 0 for never */
	bool is_replaced;
	bool has_just_expired; /* it has run out, and no entry is as late as that */
};

void wr_keys_fold(struct wr_tables *tables, const struct wr_entry *entry);

/* Why the key that an entry is `by` could not have made it, or null. */
const char *wr_keys_breach(struct wr_tables *tables, const struct wr_entry *entry);

/* The proven entry that states a live key's terms now. WR_NOT_FOUND if none has the name. */
int wr_keys_read(struct wr_record *out, struct wr_ledger *ledger, struct wr_arena *arena,
		 const char *name);

/* The identity of the key in a `key` or `reissue` entry. */
int64_t wr_key_identity(const struct wr_entry *entry);

/* The earlier of two times, where 0 is never. */
int64_t wr_earlier_expiry(int64_t left, int64_t right);

/* By a secret's SHA-256, whether or not it has run out. WR_UNAUTHENTICATED if there is none. */
int wr_keys_find_holder(struct wr_principal *out, struct wr_ledger *ledger, const char *digest);

/* WR_UNAUTHENTICATED if its secret has run out by the ledger's time. */
int wr_principal_check_time(struct wr_principal *principal, const struct wr_ledger *ledger);

/*
 * If the secret `has_just_expired`, appends an `expiry` entry in a transaction of its own. The
 * ledger's time is then past the secret's, whatever the clock does. A failure changes nothing,
 * the thread's error message included: the secret is refused anyway, and the next use tries again.
 */
void wr_keys_record_expiry(struct wr_ledger *ledger, const struct wr_principal *principal);

#endif
