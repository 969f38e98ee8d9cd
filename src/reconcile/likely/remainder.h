/* The weight of all the ways to share out the orders of a day that no listed set has taken. */
#ifndef WR_RECONCILE_LIKELY_REMAINDER_H
#define WR_RECONCILE_LIKELY_REMAINDER_H

#include "reconcile/likely/puzzle.h"

#define WR_MOST_SPLIT 8

/* Each order goes to one of the outlines or stays unpaid. */
struct wr_remainder {
	const struct wr_puzzle_pool *pool;
	size_t count;
	int64_t total;
	const struct wr_outline **outlines;
	size_t outline_count;
	uint32_t orders[WR_MOST_SPLIT]; /* unless there are more */
};

/* Whether reconcile/likely/split.h applies. */
static inline bool wr_remainder_is_small(const struct wr_remainder *remainder)
{
	return remainder->count <= WR_MOST_SPLIT && remainder->outline_count > 0 &&
	       remainder->outline_count <= remainder->count;
}

/* Always finite. */
double wr_remainder_log_weight(const struct wr_puzzle *puzzle,
			       const struct wr_remainder *remainder);

/* The chance that the only outline of a remainder that is not small takes all of it. */
double wr_remainder_all_to_one(const struct wr_puzzle *puzzle,
			       const struct wr_remainder *remainder);

#endif
