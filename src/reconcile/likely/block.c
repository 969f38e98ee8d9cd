#include "reconcile/likely/block.h"

#include <math.h>

#include "reconcile/random.h"

#define NEGLIGIBLE 16.0    /* a logarithm */
#define UNLISTED_OPTIONS 3 /* an outline in each pool, and no orders */

/* A walk through every way to give options to a block, which keeps one way at random. */
struct walk {
	struct wr_chain *chain;
	const size_t *claims;
	size_t count;
	size_t candidate_counts[WR_LARGEST_BLOCK];
	double log_scale;
	double total;
	const struct wr_option *kept[WR_LARGEST_BLOCK];
};

static bool is_warming(const struct wr_option *option)
{
	return option->outline != NULL && option->outline->warming;
}

static bool allows(const struct wr_puzzle_block *block, size_t pool)
{
	return block->pools[0] == WR_NO_RECORD || block->pools[0] == pool ||
	       block->pools[1] == pool;
}

static size_t find_candidates(struct wr_chain *chain, const struct wr_puzzle_block *block,
			      size_t member)
{
	const struct wr_puzzle_claim *claim = &chain->puzzle->claims[block->claims[member]];
	struct wr_candidate *candidates = chain->candidates[member];
	size_t count = 0;

	if (member == 0)
		candidates[count++] = (struct wr_candidate){&claim->none, claim->none.log_weight};
	for (size_t i = 0; i < claim->route_count; i++) {
		const struct wr_route *route = &claim->routes[i];

		if (!allows(block, route->pool))
			continue;
		for (size_t j = 0; j < route->option_count; j++) {
			const struct wr_option *option = &route->options[j];
			double warmth = is_warming(option) ? chain->log_warmth : 0;

			if (wr_chain_can_take(chain, option) && !isinf(warmth))
				candidates[count++] =
					(struct wr_candidate){option, option->log_weight + warmth};
		}
		chain->pools[route->pool].log_weight_without =
			wr_chain_pool_log_weight(chain, route->pool);
	}
	return count;
}

/*
 * Keeps each listed set with the same chance, and raises its weight to match. The set now held
 * always stays, which makes this a Gibbs move on the solution and the choice together.
 */
static void thin_candidates(struct walk *walk, size_t member, size_t most_sets)
{
	struct wr_candidate *candidates = walk->chain->candidates[member];
	size_t count = walk->candidate_counts[member];
	double chance = (double)most_sets / (double)count;
	double log_chance = log(chance);
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct wr_candidate candidate = candidates[i];

		if (candidate.option->size > 0) {
			if (candidate.option != walk->kept[member] &&
			    wr_draw_share(&walk->chain->seed) >= chance)
				continue;
			candidate.log_weight -= log_chance;
		}
		candidates[kept++] = candidate;
	}
	walk->candidate_counts[member] = kept;
}

/* What the block's choices do to the weights of the pools that they draw on. */
static double log_pool_change(const struct walk *walk)
{
	struct wr_chain *chain = walk->chain;
	size_t counted[2] = {WR_NO_RECORD, WR_NO_RECORD};
	double change = 0;

	for (size_t i = 0; i < walk->count; i++) {
		const struct wr_route *route = chain->chosen[walk->claims[i]]->route;

		if (route == NULL || route->pool == counted[0] || route->pool == counted[1])
			continue;
		counted[counted[0] != WR_NO_RECORD] = route->pool;
		change += wr_chain_pool_log_weight(chain, route->pool) -
			  chain->pools[route->pool].log_weight_without;
	}
	return change;
}

static void consider(struct walk *walk, double log_weight)
{
	if (log_weight <= walk->log_scale - NEGLIGIBLE)
		return;
	if (log_weight > walk->log_scale) {
		walk->total *= exp(walk->log_scale - log_weight);
		walk->log_scale = log_weight;
	}

	double weight = exp(log_weight - walk->log_scale);

	walk->total += weight;
	if (wr_draw_share(&walk->chain->seed) * walk->total >= weight)
		return;
	for (size_t i = 0; i < walk->count; i++)
		walk->kept[i] = walk->chain->chosen[walk->claims[i]];
}

static void descend(struct walk *walk, size_t member, double log_weight)
{
	struct wr_chain *chain = walk->chain;

	if (member == walk->count) {
		consider(walk, log_weight + log_pool_change(walk));
		return;
	}
	for (size_t i = 0; i < walk->candidate_counts[member]; i++) {
		const struct wr_candidate *candidate = &chain->candidates[member][i];

		if (!wr_chain_can_take(chain, candidate->option))
			continue;
		wr_chain_take(chain, walk->claims[member], candidate->option);
		descend(walk, member + 1, log_weight + candidate->log_weight);
		wr_chain_release(chain, walk->claims[member]);
	}
}

static bool is_thinned(const struct wr_puzzle_block *block, size_t count)
{
	return block->most_sets > 0 && count > block->most_sets + UNLISTED_OPTIONS;
}

static double count_ways(struct walk *walk, const struct wr_puzzle_block *block)
{
	double ways = 1;

	for (size_t i = 0; i < walk->count; i++) {
		size_t count = find_candidates(walk->chain, block, i);

		walk->candidate_counts[i] = count;
		ways *= (double)(is_thinned(block, count) ? block->most_sets + UNLISTED_OPTIONS
							  : count);
	}
	return ways;
}

/*
 * How many claims are redrawn depends only on the claims that are not, so the move leaves the
 * distribution as it is.
 */
void wr_block_redraw(struct wr_chain *chain, const struct wr_puzzle_block *block)
{
	struct walk walk = {chain, block->claims, block->count, .log_scale = -INFINITY};

	for (size_t i = 0; i < walk.count; i++) {
		walk.kept[i] = chain->chosen[walk.claims[i]];
		wr_chain_release(chain, walk.claims[i]);
	}
	while (count_ways(&walk, block) > (double)block->most_ways && walk.count > 1) {
		walk.count--;
		wr_chain_take(chain, walk.claims[walk.count], walk.kept[walk.count]);
	}
	for (size_t i = 0; i < walk.count; i++) {
		if (is_thinned(block, walk.candidate_counts[i]))
			thin_candidates(&walk, i, block->most_sets);
	}
	descend(&walk, 0, 0);
	for (size_t i = 0; i < walk.count; i++)
		wr_chain_take(chain, walk.claims[i], walk.kept[i]);
}
