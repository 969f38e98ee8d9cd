/* The sets of a payout's candidates that add up to it. Results live in the arena given. */
#ifndef WR_RECONCILE_SEARCH_H
#define WR_RECONCILE_SEARCH_H

#include "reconcile/chance.h"
#include "reconcile/space.h"

struct wr_search_matches {
	struct wr_set *sets; /* of records, without those linked to the payout */
	size_t count;
	bool is_complete;
};

/* Stops at `enough` matches, and then is not complete. */
int wr_search_matches(struct wr_search_matches *out, struct wr_arena *arena,
		      const struct wr_candidates *candidates, size_t enough);

struct wr_near_sums {
	struct wr_chance all;
	struct wr_chance small;
	bool is_complete;
};

/* Counts the sums near the payout, up to an even lambda of `most`. `size` is the largest small set.
 */
int wr_search_near(struct wr_near_sums *out, struct wr_arena *arena,
		   const struct wr_candidates *candidates, size_t size, double most);

/* The set that comes nearest to the payout. Empty if nothing beats the links alone. */
int wr_search_nearest(struct wr_set *out, struct wr_arena *arena,
		      const struct wr_candidates *candidates);

/* The matches of one record and of two, which can be counted however many candidates there are. */
struct wr_small_matches {
	size_t singles;
	size_t pairs;
	size_t single; /* the last one found */
	struct wr_chance single_chance;
	struct wr_chance chance; /* of both */
};

struct wr_small_matches wr_search_small(const struct wr_candidates *candidates);

/* What a match of `size` records, with the linked orders, may be off by. */
int64_t wr_search_tolerance(const struct wr_candidates *candidates, size_t size);

#endif
