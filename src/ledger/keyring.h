/*
 * A ledger's keys. Each derives from the state folder's secret, the ledger's origin and a
 * purpose, so none is stored. One thread uses a keyring at a time.
 */
#ifndef WR_LEDGER_KEYRING_H
#define WR_LEDGER_KEYRING_H

#include "tlog/note.h"

/* Keyed digests are cut to 128 bits: without the key there is no searching for a collision. */
#define WR_DIGEST_SIZE 16

/* Signing keys are numbered, because they are the ones that can be replaced. */
#define WR_FIRST_KEY 1

struct wr_keyring {
	struct wr_signer signer;      /* the one in force. Its name is the ledger's origin */
	struct wr_signer predecessor; /* unless `signer` is the first */
	int64_t signer_number;
	struct wr_arena signer_arena;
	struct wr_mac *digests;
	struct wr_mac *secrets;
};

/* Leaves `signer` with only its name, until wr_keyring_select(). */
int wr_keyring_derive(struct wr_keyring *out, struct wr_arena *arena, const struct wr_hash *secret,
		      const char *origin);

/* Any of the ledger's signing keys, past or future. The arena owns it. */
int wr_keyring_signer(struct wr_signer *out, const struct wr_keyring *keyring,
		      struct wr_arena *arena, const struct wr_hash *secret, int64_t number);

/* Makes that key `signer`. It costs nothing if it already is. */
int wr_keyring_select(struct wr_keyring *keyring, const struct wr_hash *secret, int64_t number);

void wr_keyring_free(struct wr_keyring *keyring);

/* A hex digest that shows equality and nothing else. A null text gives a null digest. */
int wr_keyring_digest(const char **out, struct wr_keyring *keyring, struct wr_arena *arena,
		      const char *label, const char *text);

/*
 * A secret that belongs to one entry, such as a warrant's salt. It can be made again, so a
 * repeated request gets its first answer although the ledger never held the secret.
 */
void wr_keyring_secret(struct wr_hash *out, struct wr_keyring *keyring, const char *label,
		       int64_t index, int64_t time);

#endif
