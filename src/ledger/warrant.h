/* A warrant: a decision's entry with a salt and an inclusion proof, as one base64url token. */
#ifndef WR_LEDGER_WARRANT_H
#define WR_LEDGER_WARRANT_H

#include "ledger/ledger.h"
#include "tlog/proof.h"

#define WR_SALT_SIZE 16
#define WR_WARRANT_MAX_SIZE (256 * 1024)

struct wr_warrant {
	struct wr_proof proof;
	const char *salt;
	const char *entry_text;
	struct wr_entry entry; /* set by wr_warrant_check() */
};

/* An entry's `grant`. The salt keeps an auditor from guessing at an action that was erased. */
const char *wr_grant_hash(char out[WR_HASH_HEX_SIZE], const void *salt, const char *action);

/* The first WR_SALT_SIZE bytes of `out` are the salt for the entry at this index and time. */
void wr_warrant_salt(struct wr_hash *out, struct wr_ledger *ledger, int64_t index, int64_t time);

/* What a token needs from the ledger. It is copied into the arena, so it outlasts the transaction.
 */
struct wr_issue;

int wr_warrant_issue(const struct wr_issue **out, struct wr_arena *arena, struct wr_ledger *ledger,
		     const struct wr_entry *decision);

/* Adds the token for a granting decision. The same entry always gives the same token. */
void wr_warrant_write(struct wr_buffer *out, const struct wr_issue *issue, const char *entry_text);

/* Reads a token's format and checks nothing else. WR_REFUSED if it is not a warrant. */
int wr_warrant_decode(struct wr_warrant *out, struct wr_arena *arena, const char *token);

/*
 * WR_REFUSED unless the entry is in the tree and grants something. `checkpoint` is from the
 * warrant's own note, whose signature is for the caller to check.
 */
int wr_warrant_check(struct wr_warrant *warrant, struct wr_arena *arena,
		     const struct wr_checkpoint *checkpoint);

/* Whether a checked warrant grants the action with this canonical text. */
bool wr_warrant_binds(const struct wr_warrant *warrant, const char *action);

bool wr_warrant_has_expired(const struct wr_entry *decision, int64_t now);

#endif
