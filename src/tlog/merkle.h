/* The Merkle tree of RFC 9162, section 2.1, with SHA-256. */
#ifndef WR_TLOG_MERKLE_H
#define WR_TLOG_MERKLE_H

#include "base/crypto.h"

#define WR_TREE_LEVELS 64

void wr_merkle_leaf(struct wr_hash *out, const void *entry, size_t length);

/* Reads the root of the complete subtree of 2^level leaves whose last leaf is `last`. */
struct wr_nodes {
	int (*get)(struct wr_hash *out, void *context, int64_t last, int level);
	void *context;
};

/*
 * A tree's right edge, which is all that appending and the root need. `peaks[level]` is set
 * where `size` has that bit. A zeroed struct is the empty tree.
 */
struct wr_frontier {
	int64_t size;
	struct wr_hash peaks[WR_TREE_LEVELS];
};

/* The subtrees that end at one leaf, by level, so the leaf's own hash comes first. */
struct wr_completed {
	size_t count;
	struct wr_hash hashes[WR_TREE_LEVELS];
};

void wr_frontier_append(struct wr_completed *out, struct wr_frontier *frontier,
			const struct wr_hash *leaf);

/*
 * Grows the tree to `size`, reading only nodes that lie beyond its present leaves. If the root
 * then equals a signed one, the signed tree extends this one: a consistency check.
 */
int wr_frontier_extend(struct wr_frontier *frontier, const struct wr_nodes *nodes, int64_t size);

void wr_frontier_root(struct wr_hash *out, const struct wr_frontier *frontier);

/* An inclusion proof, section 2.1.3: the leaf's sibling first. */
struct wr_inclusion {
	int64_t index;
	size_t count;
	struct wr_hash hashes[WR_TREE_LEVELS];
};

/* Proves leaf `index` of `tree`, which must hold it. */
int wr_inclusion_prove(struct wr_inclusion *out, const struct wr_frontier *tree,
		       const struct wr_nodes *nodes, int64_t index);

bool wr_inclusion_holds(const struct wr_inclusion *proof, const struct wr_hash *leaf, int64_t size,
			const struct wr_hash *root);

/* A consistency proof, section 2.1.4: the deepest hash first. */
struct wr_consistency {
	size_t count;
	struct wr_hash hashes[WR_TREE_LEVELS];
};

/* Proves that the first `to` leaves extend the first `from`. It is empty if that is 0 or `to`. */
int wr_consistency_prove(struct wr_consistency *out, const struct wr_nodes *nodes, int64_t from,
			 int64_t to);

/* `from` must be at least 1. */
bool wr_consistency_holds(const struct wr_consistency *proof, int64_t from,
			  const struct wr_hash *from_root, int64_t to,
			  const struct wr_hash *to_root);

#endif
