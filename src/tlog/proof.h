/* An inclusion proof with its checkpoint, as text: c2sp.org/tlog-proof. */
#ifndef WR_TLOG_PROOF_H
#define WR_TLOG_PROOF_H

#include "base/json.h"
#include "tlog/merkle.h"

struct wr_proof {
	const char *extra; /* bytes that the proof carries but does not authenticate */
	size_t extra_length;
	struct wr_inclusion inclusion;
	const char *note;
};

void wr_proof_write(struct wr_buffer *out, const struct wr_proof *proof);

/* Reads the format and checks nothing else. WR_REFUSED if it is malformed. */
int wr_proof_parse(struct wr_proof *out, struct wr_arena *arena, const char *text);

/* A proof's hashes as a JSON list of base64 texts. */
void wr_hashes_put(struct wr_buffer *out, const char *name, const struct wr_hash *hashes,
		   size_t count);

/* WR_REFUSED unless `list` is such a list. */
int wr_hashes_read(struct wr_hash out[WR_TREE_LEVELS], size_t *count, struct wr_arena *arena,
		   const json_t *list);

#endif
