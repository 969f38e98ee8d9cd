/* Gibbs moves: redrawing a few claims of a chain together. */
#ifndef WR_RECONCILE_LIKELY_BLOCK_H
#define WR_RECONCILE_LIKELY_BLOCK_H

#include "reconcile/likely/chain.h"

struct wr_puzzle_block {
	size_t claims[WR_LARGEST_BLOCK]; /* the first may also take no orders */
	size_t count;
	size_t pools[2];  /* to draw on; for a lone claim the first may be WR_NO_RECORD, for any */
	size_t most_sets; /* a claim with more listed sets tries about this many; 0 for all */
	size_t most_ways; /* later claims are left as they are, to keep below this */
};

/* Draws the block's options given all other claims, leaving the posterior as it is. */
void wr_block_redraw(struct wr_chain *chain, const struct wr_puzzle_block *block);

#endif
