/* Signed notes with Ed25519 keys: c2sp.org/signed-note. */
#ifndef WR_TLOG_NOTE_H
#define WR_TLOG_NOTE_H

#include "base/buffer.h"
#include "base/crypto.h"

#define WR_KEY_ID_SIZE 4

struct wr_verifier {
	const char *name;
	unsigned char id[WR_KEY_ID_SIZE];
	unsigned char key[WR_PUBLIC_KEY_SIZE];
};

struct wr_signer {
	struct wr_verifier verifier;
	struct wr_private_key *key;
};

/* Reads NAME+ID+KEY. WR_INVALID if it is anything else. */
int wr_verifier_parse(struct wr_verifier *out, struct wr_arena *arena, const char *text);
int wr_verifier_format(const char **out, struct wr_arena *arena,
		       const struct wr_verifier *verifier);

bool wr_verifier_equal(const struct wr_verifier *left, const struct wr_verifier *right);

/* `name` must live as long as the signer, which the arena owns. */
int wr_signer_new(struct wr_signer *out, struct wr_arena *arena, const char *name,
		  const struct wr_hash *seed);

/* `text` ends in a newline. */
int wr_note_sign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		 const char *text);

/* Adds a signature after those that the note has. */
int wr_note_cosign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		   const char *note);

/*
 * The note's text, if the verifier's key signed it; otherwise WR_REFUSED. Signatures by other
 * keys, such as witnesses', are skipped.
 */
int wr_note_open(const char **out, struct wr_arena *arena, const struct wr_verifier *verifier,
		 const char *note);

#endif
