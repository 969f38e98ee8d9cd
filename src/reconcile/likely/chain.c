#include "reconcile/likely/chain.h"

#include <math.h>

#include "reconcile/random.h"

#define MEMOS (1U << 18)

struct wr_chain_memo {
	uint64_t key;
	double log_weight;
};

static size_t most_options(const struct wr_puzzle *puzzle)
{
	size_t most = 0;

	for (size_t i = 0; i < puzzle->claim_count; i++) {
		size_t count = 1;

		for (size_t j = 0; j < puzzle->claims[i].route_count; j++)
			count += puzzle->claims[i].routes[j].option_count;
		most = count > most ? count : most;
	}
	return most;
}

int wr_chain_start(struct wr_chain *out, struct wr_arena *arena, const struct wr_puzzle *puzzle,
		   uint64_t seed)
{
	size_t options = most_options(puzzle);

	*out = (struct wr_chain){
		.puzzle = puzzle,
		.seed = wr_scramble(seed),
		.log_warmth = -INFINITY,
		.chosen = wr_arena_array(arena, puzzle->claim_count, sizeof(struct wr_option *)),
		.taken = wr_arena_array(arena, puzzle->books->order_count, sizeof(*out->taken)),
		.pools = wr_arena_array(arena, puzzle->pool_count, sizeof(*out->pools)),
		.memos = wr_arena_array(arena, MEMOS, sizeof(*out->memos)),
		.outlines = wr_arena_array(arena, puzzle->claim_count, sizeof(struct wr_outline *)),
	};
	if (out->chosen == NULL || out->taken == NULL || out->pools == NULL || out->memos == NULL ||
	    out->outlines == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < WR_LARGEST_BLOCK; i++) {
		out->candidates[i] = wr_arena_array(arena, options, sizeof(*out->candidates[i]));
		if (out->candidates[i] == NULL)
			return wr_no_memory();
	}
	for (size_t i = 0; i < puzzle->claim_count; i++)
		out->chosen[i] = &puzzle->claims[i].none;
	for (size_t i = 0; i < puzzle->pool_count; i++)
		out->pools[i] =
			(struct wr_chain_pool){puzzle->pools[i].count, puzzle->pools[i].total};
	return WR_OK;
}

void wr_chain_take(struct wr_chain *chain, size_t claim, const struct wr_option *option)
{
	chain->chosen[claim] = option;
	if (option->route == NULL)
		return;

	struct wr_chain_pool *pool = &chain->pools[option->route->pool];

	for (size_t i = 0; i < option->size; i++)
		chain->taken[option->orders[i]] = true;
	pool->count -= option->size;
	pool->total -= option->sum;
	pool->taken_places |= option->places;
	if (option->outline != NULL) {
		pool->outline_keys += option->key;
		pool->outlined += option->route->amount;
	}
}

void wr_chain_release(struct wr_chain *chain, size_t claim)
{
	const struct wr_option *option = chain->chosen[claim];

	chain->chosen[claim] = &chain->puzzle->claims[claim].none;
	if (option->route == NULL)
		return;

	struct wr_chain_pool *pool = &chain->pools[option->route->pool];

	for (size_t i = 0; i < option->size; i++)
		chain->taken[option->orders[i]] = false;
	pool->count += option->size;
	pool->total += option->sum;
	pool->taken_places &= ~option->places;
	if (option->outline != NULL) {
		pool->outline_keys -= option->key;
		pool->outlined -= option->route->amount;
	}
}

struct wr_remainder wr_chain_remainder(struct wr_chain *chain, size_t index)
{
	const struct wr_puzzle_pool *pool = &chain->puzzle->pools[index];
	struct wr_remainder remainder = {pool, chain->pools[index].count, chain->pools[index].total,
					 chain->outlines};

	for (size_t i = 0; i < pool->route_count; i++) {
		const struct wr_option *option = chain->chosen[pool->routes[i]->claim];

		if (option->route == pool->routes[i] && option->outline != NULL)
			chain->outlines[remainder.outline_count++] = option->outline;
	}
	for (size_t i = 0, found = 0; remainder.count <= WR_MOST_SPLIT && found < remainder.count;
	     i++) {
		if (!chain->taken[pool->orders[i]])
			remainder.orders[found++] = pool->orders[i];
	}
	return remainder;
}

double wr_chain_pool_log_weight(struct wr_chain *chain, size_t index)
{
	if (!chain->puzzle->whole_days)
		return 0;

	const struct wr_chain_pool *pool = &chain->pools[index];
	uint64_t place = wr_scramble((uint64_t)index << 32 | pool->count);
	uint64_t key = wr_scramble(place + (uint64_t)pool->total) + pool->outline_keys;
	struct wr_chain_memo *memo = &chain->memos[key % MEMOS];

	if (memo->key != key) {
		struct wr_remainder remainder = wr_chain_remainder(chain, index);

		memo->key = key;
		memo->log_weight = wr_remainder_log_weight(chain->puzzle, &remainder);
	}
	return memo->log_weight;
}
