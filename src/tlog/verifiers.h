/* The verifier keys that a checker trusts, and the handovers from one key to the next. */
#ifndef WR_TLOG_VERIFIERS_H
#define WR_TLOG_VERIFIERS_H

#include "base/json.h"
#include "tlog/checkpoint.h"

#define WR_MOST_VERIFIERS 1000
#define WR_NOT_RETIRED INT64_MAX

struct wr_trusted_key {
	struct wr_verifier verifier;
	int64_t last_size; /* of the largest tree that it may sign */
};

/* A zeroed struct is empty. */
struct wr_verifiers {
	struct wr_trusted_key *items;
	size_t count;
};

/* Keys between white space or commas. "KEY@12" was retired when its ledger had 12 entries. */
int wr_verifiers_parse(struct wr_verifiers *out, struct wr_arena *arena, const char *text);

/* The same form, with one key to a line. */
int wr_verifiers_format(const char **out, struct wr_arena *arena, const struct wr_verifiers *keys);

/* Copies the key. One that is listed already keeps the lower of the two sizes. */
int wr_verifiers_add(struct wr_verifiers *keys, struct wr_arena *arena,
		     const struct wr_verifier *verifier, int64_t last_size);

/* Null if it is not listed. */
struct wr_trusted_key *wr_verifiers_find(const struct wr_verifiers *keys,
					 const struct wr_verifier *verifier);

/*
 * WR_REFUSED unless one of the keys signed the checkpoint and was not retired before its tree.
 * `signer` may be null.
 */
int wr_verifiers_open_checkpoint(struct wr_checkpoint *out, struct wr_verifier *signer,
				 struct wr_arena *arena, const struct wr_verifiers *keys,
				 const char *note);

/* Reads a checkpoint of any of the keys' ledgers, and checks no signature. */
int wr_verifiers_read_checkpoint(struct wr_checkpoint *out, struct wr_arena *arena,
				 const struct wr_verifiers *keys, const char *note);

/* `from` signs trees of up to `size` entries, and `to` larger ones. */
struct wr_handover {
	struct wr_verifier from;
	struct wr_verifier to;
	int64_t size;
};

/* A note that both keys sign. */
int wr_handover_sign(const char **out, struct wr_arena *arena, const struct wr_signer *from,
		     const struct wr_signer *to, int64_t size);

/* WR_REFUSED unless the note is a handover within one ledger, signed by both keys that it names. */
int wr_handover_open(struct wr_handover *out, struct wr_arena *arena, const char *note);

/*
 * Retires `from` and trusts `to`, if `from` is trusted. A key that is already retired vouches for
 * nothing, or its thief could name a successor.
 */
int wr_verifiers_follow(struct wr_verifiers *keys, struct wr_arena *arena,
			const struct wr_handover *handover);

/* Opens and follows each note in a JSON list, oldest first. A null list is empty. */
int wr_verifiers_follow_all(struct wr_verifiers *keys, struct wr_arena *arena, const json_t *notes);

#endif
