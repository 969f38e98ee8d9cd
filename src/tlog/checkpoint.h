/* A tree's size and root as a signed note: c2sp.org/tlog-checkpoint. The origin is the key's name.
 */
#ifndef WR_TLOG_CHECKPOINT_H
#define WR_TLOG_CHECKPOINT_H

#include "tlog/merkle.h"
#include "tlog/note.h"

struct wr_checkpoint {
	int64_t size;
	struct wr_hash root;
};

/* Ed25519 is deterministic, so the same tree always gives the same note. */
int wr_checkpoint_sign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		       const struct wr_frontier *tree);

/* WR_REFUSED unless the note is a checkpoint of the verifier's log, signed by it. */
int wr_checkpoint_open(struct wr_checkpoint *out, struct wr_arena *arena,
		       const struct wr_verifier *verifier, const char *note);

/* Reads a note without checking its signature, for one that the caller has checked before. */
int wr_checkpoint_read(struct wr_checkpoint *out, struct wr_arena *arena, const char *origin,
		       const char *note);

/* What a note says of itself, whatever its origin and whoever signed it. */
int wr_checkpoint_claim(struct wr_checkpoint *out, struct wr_arena *arena, const char *note);

bool wr_checkpoint_matches(const struct wr_checkpoint *checkpoint, const struct wr_frontier *tree);

#endif
