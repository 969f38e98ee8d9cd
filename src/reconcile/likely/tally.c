#include "reconcile/likely/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reconcile/likely/split.h"
#include "reconcile/random.h"

#define LEAST_SHARE 0.01 /* of a sample; a fainter remainder is not worth a copy */
#define CONFUSED 0.5

struct ranking {
	const struct wr_sighting *first;
	double share;
	double error; /* the standard error of `share`, from how the chains differ */
};

int wr_votes_start(struct wr_votes *tally, const struct wr_puzzle *puzzle)
{
	tally->sets =
		wr_arena_array(tally->arena, puzzle->claim_count, sizeof(struct wr_sighting *));
	tally->rivals =
		wr_arena_array(tally->arena, puzzle->claim_count, sizeof(struct wr_sighting *));
	tally->spare =
		wr_arena_array(tally->arena, puzzle->books->order_count, sizeof(*tally->spare));
	if (tally->sets == NULL || tally->rivals == NULL || tally->spare == NULL)
		return wr_no_memory();
	return WR_OK;
}

/* Null if memory runs out. */
static struct wr_sighting *sight(struct wr_arena *arena, struct wr_sighting **list, uint64_t key,
				 double weight)
{
	while (*list != NULL && (*list)->key != key)
		list = &(*list)->next;
	if (*list == NULL)
		*list = wr_arena_alloc(arena, sizeof(**list));
	if (*list != NULL) {
		(*list)->key = key;
		(*list)->weight += weight;
	}
	return *list;
}

/* Counts a set by its chance in this sample, which is less noisy than drawing one. */
static int add_share(struct wr_votes *tally, size_t claim, const uint32_t *orders, size_t size,
		     double share)
{
	uint64_t key = 0;

	for (size_t i = 0; i < size; i++)
		key += wr_scramble(orders[i]);

	struct wr_sighting *set = sight(tally->arena, &tally->sets[claim], key, share);

	if (set == NULL)
		return wr_no_memory();
	if (set->orders != NULL)
		return WR_OK;

	uint32_t *copy = wr_arena_array(tally->arena, size, sizeof(*copy));

	if (copy == NULL)
		return wr_no_memory();
	set->orders = memcpy(copy, orders, size * sizeof(*copy));
	set->size = size;
	return WR_OK;
}

static int add_whole(struct wr_votes *tally, const struct wr_chain *chain,
		     const struct wr_remainder *remainder)
{
	const struct wr_puzzle_pool *pool = remainder->pool;
	double share = remainder->count > 0 ? wr_remainder_all_to_one(chain->puzzle, remainder) : 0;
	size_t size = 0;

	if (share < LEAST_SHARE)
		return WR_OK;
	for (size_t i = 0; i < pool->count; i++) {
		if (!chain->taken[pool->orders[i]])
			tally->spare[size++] = pool->orders[i];
	}
	return add_share(tally, remainder->outlines[0]->route->claim, tally->spare, size, share);
}

static int add_splits(struct wr_votes *tally, const struct wr_puzzle *puzzle,
		      const struct wr_remainder *remainder, size_t outline)
{
	double weights[WR_SPLIT_SETS];
	double total = wr_split_weights(weights, puzzle, remainder, outline);
	size_t claim = remainder->outlines[outline]->route->claim;
	int status = WR_OK;

	for (size_t set = 1; set < 1U << remainder->count && status == WR_OK; set++) {
		size_t size = 0;

		if (weights[set] <= LEAST_SHARE * total)
			continue;
		for (size_t i = 0; i < remainder->count; i++) {
			if ((set >> i & 1) != 0)
				tally->spare[size++] = remainder->orders[i];
		}
		status = add_share(tally, claim, tally->spare, size, weights[set] / total);
	}
	return status;
}

/* Outlines that share a day can trade orders. Each one's rival is the largest of the others. */
static int add_rivals(struct wr_votes *tally, const struct wr_remainder *remainder)
{
	const struct wr_route *largest = remainder->outlines[0]->route;
	const struct wr_route *second = remainder->outlines[1]->route;

	for (size_t i = 1; i < remainder->outline_count; i++) {
		const struct wr_route *route = remainder->outlines[i]->route;

		if (route->amount > largest->amount) {
			second = largest;
			largest = route;
		} else if (route->amount > second->amount) {
			second = route;
		}
	}
	for (size_t i = 0; i < remainder->outline_count; i++) {
		const struct wr_route *route = remainder->outlines[i]->route;
		size_t rival = route == largest ? second->claim : largest->claim;

		if (sight(tally->arena, &tally->rivals[route->claim], rival, 1) == NULL)
			return wr_no_memory();
	}
	return WR_OK;
}

int wr_votes_add(struct wr_votes *tally, struct wr_chain *chain)
{
	const struct wr_puzzle *puzzle = chain->puzzle;
	int status = WR_OK;

	tally->samples++;
	for (size_t i = 0; i < puzzle->claim_count; i++) {
		const struct wr_option *option = chain->chosen[i];

		if (option->outline != NULL)
			continue;

		struct wr_sighting *set = sight(tally->arena, &tally->sets[i], option->key, 1);

		if (set == NULL)
			return wr_no_memory();
		tally->listed += option->route != NULL;
		set->orders = option->orders;
		set->size = option->own_size;
	}
	for (size_t i = 0; i < puzzle->pool_count && puzzle->whole_days && status == WR_OK; i++) {
		struct wr_remainder remainder = wr_chain_remainder(chain, i);

		if (wr_remainder_is_small(&remainder)) {
			for (size_t j = 0; j < remainder.outline_count && status == WR_OK; j++)
				status = add_splits(tally, puzzle, &remainder, j);
		} else if (remainder.outline_count == 1) {
			status = add_whole(tally, chain, &remainder);
		} else if (remainder.outline_count > 1) {
			status = add_rivals(tally, &remainder);
		}
	}
	return status;
}

static int by_key(const void *left, const void *right)
{
	const struct wr_sighting *a = left;
	const struct wr_sighting *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->weight > b->weight) - (a->weight < b->weight);
}

/* `all` holds every chain's sightings, each weighing its share of that chain's samples. */
static struct ranking rank(struct wr_sighting *all, size_t count, double chains)
{
	struct ranking best = {0};
	double sum = 0;
	double squares = 0;

	qsort(all, count, sizeof(*all), by_key);
	for (size_t i = 0; i < count; i++) {
		sum += all[i].weight;
		squares += all[i].weight * all[i].weight;
		if (i + 1 < count && all[i + 1].key == all[i].key)
			continue;

		double share = sum / chains;
		double variance = fmax(squares / chains - share * share, 0);

		if (share > best.share)
			best = (struct ranking){&all[i], share, sqrt(variance / chains)};
		sum = 0;
		squares = 0;
	}
	return best;
}

static int rank_lists(struct ranking *out, struct wr_arena *scratch, const struct wr_votes *tallies,
		      size_t tally_count, size_t claim, bool rivals)
{
	struct wr_sighting *all = NULL;
	size_t count = 0;

	for (size_t i = 0; i < tally_count; i++) {
		const struct wr_sighting *seen =
			(rivals ? tallies[i].rivals : tallies[i].sets)[claim];

		for (; seen != NULL; seen = seen->next) {
			all = wr_arena_extend(scratch, all, count, sizeof(*all));
			if (all == NULL)
				return wr_no_memory();
			all[count] = *seen;
			all[count++].weight /= (double)tallies[i].samples;
		}
	}
	*out = count > 0 ? rank(all, count, (double)tally_count) : (struct ranking){0};
	return WR_OK;
}

/*
 * Chains that disagree have not mixed, and the best of many noisy shares is too high, so a share is
 * lowered by its standard error. One more sample is counted against it, so it is never 1.
 */
int wr_votes_best(struct wr_best *out, struct wr_arena *scratch, const struct wr_votes *tallies,
		  size_t tally_count, size_t claim)
{
	double samples = (double)(tally_count * tallies[0].samples);
	struct ranking sets;
	struct ranking rivals;
	int status = rank_lists(&sets, scratch, tallies, tally_count, claim, false);

	if (status == WR_OK)
		status = rank_lists(&rivals, scratch, tallies, tally_count, claim, true);
	if (status != WR_OK)
		return status;
	out->set = sets.first;
	out->probability = (sets.share - sets.error) * samples / (samples + 1);
	out->rival = WR_NO_RECORD;
	if (rivals.first != NULL && rivals.share > CONFUSED)
		out->rival = (size_t)rivals.first->key;
	return WR_OK;
}
