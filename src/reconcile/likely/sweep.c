#include "reconcile/likely/sweep.h"

#include "reconcile/likely/block.h"
#include "reconcile/random.h"

#define TWO_DAY_CLAIMS 4
#define TWO_DAY_WAYS 200
#define TWO_DAY_SETS 2
#define ONE_DAY_WAYS 3000
#define BUSY_CLAIMS 12 /* more than this in two days blur their totals, so pairs are enough */

static void redraw_alone(struct wr_chain *chain, size_t claim)
{
	struct wr_puzzle_block block = {{claim}, 1, {WR_NO_RECORD}};

	wr_block_redraw(chain, &block);
}

/* Adds a random choice of the other claims now in the block's pools. Returns how many there are. */
static size_t add_neighbours(struct wr_chain *chain, struct wr_puzzle_block *block)
{
	size_t *neighbours = block->claims + 1;
	size_t room = WR_LARGEST_BLOCK - 1;
	size_t seen = 0;

	for (size_t side = 0; side < (block->pools[0] == block->pools[1] ? 1U : 2U); side++) {
		const struct wr_puzzle_pool *pool = &chain->puzzle->pools[block->pools[side]];

		for (size_t i = 0; i < pool->route_count; i++) {
			const struct wr_route *route = pool->routes[i];

			if (chain->chosen[route->claim]->route != route ||
			    route->claim == block->claims[0])
				continue;

			size_t place = seen < room ? seen : wr_draw_below(&chain->seed, seen + 1);

			if (place < room)
				neighbours[place] = route->claim;
			seen++;
		}
	}
	block->count = 1 + (seen < room ? seen : room);
	wr_draw_front(&chain->seed, neighbours, block->count - 1, room);
	return seen;
}

/* The pools are drawn without a look at where the claim is, since that would bias the move. */
static void redraw_with_neighbours(struct wr_chain *chain, size_t index, bool one_day)
{
	const struct wr_puzzle_claim *claim = &chain->puzzle->claims[index];
	const struct wr_route *now = chain->chosen[index]->route;
	size_t first = claim->routes[wr_draw_below(&chain->seed, claim->route_count)].pool;
	size_t second = claim->routes[wr_draw_below(&chain->seed, claim->route_count)].pool;
	struct wr_puzzle_block block = {{index}, 1, {first, one_day ? first : second}};

	if (now != NULL && now->pool != block.pools[0] && now->pool != block.pools[1])
		return;

	bool busy = add_neighbours(chain, &block) > BUSY_CLAIMS;
	size_t most = busy ? 2 : one_day ? WR_LARGEST_BLOCK : TWO_DAY_CLAIMS;

	block.most_ways = one_day ? ONE_DAY_WAYS : TWO_DAY_WAYS;
	block.most_sets = one_day ? 0 : TWO_DAY_SETS;
	if (block.count > most)
		block.count = most;
	wr_block_redraw(chain, &block);
}

/* Moves alone seldom stumble on a day that closes, so a chain starts there and may leave. */
static void close_day(struct wr_chain *chain, const struct wr_puzzle_pool *pool)
{
	for (size_t i = 0; i < pool->closing_count; i++) {
		const struct wr_route *route = pool->closing[i];
		const struct wr_option *warming = &route->options[route->option_count - 1];

		wr_chain_release(chain, route->claim);
		if (wr_chain_can_take(chain, warming))
			wr_chain_take(chain, route->claim, warming);
	}
}

static size_t *shuffled(struct wr_chain *chain, struct wr_arena *arena, size_t count)
{
	size_t *order = wr_arena_array(arena, count, sizeof(*order));

	if (order == NULL)
		return NULL;
	for (size_t i = 0; i < count; i++)
		order[i] = i;
	wr_draw_front(&chain->seed, order, count, count);
	return order;
}

int wr_sweep_first(struct wr_chain *chain, struct wr_arena *arena)
{
	const struct wr_puzzle *puzzle = chain->puzzle;
	size_t *pools = shuffled(chain, arena, puzzle->pool_count);
	size_t *claims = shuffled(chain, arena, puzzle->claim_count);

	if (pools == NULL || claims == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < puzzle->pool_count; i++)
		close_day(chain, &puzzle->pools[pools[i]]);
	for (size_t i = 0; i < puzzle->claim_count; i++)
		redraw_alone(chain, claims[i]);
	return WR_OK;
}

void wr_sweep(struct wr_chain *chain)
{
	const struct wr_puzzle *puzzle = chain->puzzle;

	for (size_t i = 0; i < puzzle->claim_count; i++) {
		redraw_alone(chain, i);
		if (!puzzle->whole_days || puzzle->claims[i].route_count == 0)
			continue;
		redraw_with_neighbours(chain, i, false);
		redraw_with_neighbours(chain, i, false);
		redraw_with_neighbours(chain, i, true);
	}
}
