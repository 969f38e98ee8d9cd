/*
 * What is left to explain. A claim is an open payout, a pool is the free orders of some capture
 * days, and a route is one way for a claim to draw on a pool. A solution gives each claim one
 * option: a listed set that adds up, an outline that stands for every other set, or no orders.
 */
#ifndef WR_RECONCILE_LIKELY_PUZZLE_H
#define WR_RECONCILE_LIKELY_PUZZLE_H

#include "reconcile/likely/amounts.h"
#include "reconcile/likely/model.h"

/* The weight of a route's unlisted sets, by size. Weights are in units of exp(log_scale). */
struct wr_outline {
	const struct wr_route *route;
	size_t unlisted_from; /* sets that add up are listed unless their size is in this range */
	size_t unlisted_to;   /* exclusive */
	bool shadowed;
	bool warming; /* it counts the listed sets again, to lead a new chain to them */

	double log_scale;
	size_t least_size;
	size_t size_count;
	struct wr_outline_part {
		double *by_size;
		double total;
		double mean;
		double variance;
	} exact, any; /* sets that add up, and those together with the sets that leave a gap */
};

struct wr_option {
	const struct wr_route *route;     /* null for no orders */
	const struct wr_outline *outline; /* null for a listed set */
	const uint32_t *orders;           /* the claim's own, then those of its shadow */
	uint32_t size;
	uint32_t own_size;
	int64_t sum;
	uint64_t places; /* a bit for each order among the first 64 of its pool */
	uint64_t key;    /* of the outline, or the sum of the own orders' keys */
	double log_weight;
};

struct wr_route {
	size_t claim;
	size_t pool;
	int64_t amount; /* what the free orders should add up to */
	size_t linked;  /* orders that the claim holds already */
	bool late;
	double prior;
	struct wr_option *options;
	size_t option_count;
	double listed_mass; /* the prior weights of its listed sets and of all its sets */
	double mass;
};

struct wr_puzzle_claim {
	size_t payout;
	struct wr_route *routes;
	size_t route_count;
	struct wr_option none;
};

struct wr_puzzle_pool {
	const uint32_t *orders;
	size_t count;
	int64_t total;
	struct wr_amounts amounts;
	double *unpaid; /* the chance of each number of unpaid orders, up to `count` */
	struct wr_route **routes;
	size_t route_count;
	const struct wr_route **closing; /* routes whose amounts make up the total, if few do */
	size_t closing_count;
};

struct wr_puzzle {
	const struct wr_books *books;
	const struct wr_likely_model *model;
	struct wr_amounts amounts;
	double grain;

	/*
	 * True if each pool is one day, whose orders its claims must account for. Otherwise pools
	 * overlap, and claims affect each other only by wanting the same order.
	 */
	bool whole_days;
	int64_t most_overdrawn; /* how much more than its orders such a day may pay out */

	struct wr_puzzle_claim *claims; /* by date */
	size_t claim_count;
	struct wr_puzzle_pool *pools;
	size_t pool_count;
};

/* Everything but the routes' options. `spanning` lets a payout draw on several days. */
int wr_puzzle_set(struct wr_puzzle *out, struct wr_arena *arena,
		  const struct wr_likely_question *question, bool spanning);

/* The options of one pool's routes. Pools may be done at the same time, each in its own arena. */
int wr_puzzle_list_options(const struct wr_puzzle *puzzle, struct wr_arena *arena,
			   struct wr_arena *scratch, size_t index, unsigned effort);

/* The density of a payout's amount at the sum of `size` orders, given that it has no gap. */
double wr_puzzle_match_density(const struct wr_puzzle *puzzle, size_t size);

/* The weight of a route's claim having `size` more orders, which exceed its amount by `gap`. */
double wr_puzzle_fit(const struct wr_puzzle *puzzle, const struct wr_route *route, bool shadowed,
		     size_t size, int64_t gap);

/* The same for one set with this sum, or 0 if the outline does not stand for it. */
double wr_outline_fit(const struct wr_puzzle *puzzle, const struct wr_outline *outline, size_t size,
		      int64_t sum);

/* Fills in the weights of an outline whose route, range and kind are set. */
int wr_puzzle_outline(struct wr_outline *outline, struct wr_arena *arena,
		      const struct wr_puzzle *puzzle);

#endif
