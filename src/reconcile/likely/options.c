/*
 * Lists the sets that add up to a route's amount: the smallest sizes, and the largest through what
 * they leave out, for as long as there are few. An outline stands for the sizes between.
 */
#include "reconcile/likely/puzzle.h"

#include <math.h>
#include <string.h>

#include "reconcile/likely/subsets.h"
#include "reconcile/random.h"

#define MOST_ROWS 700000 /* at the usual effort */
#define LEAST_ROWS 20000
#define SPANNING_SHARE 3 /* overlapping pools are more, so each gets fewer rows */

/* Other claims may leave one of many sets in a small pool, but not in a crowded one. */
#define MOST_SETS 400
#define MOST_SETS_CROWDED 40
#define CROWDED 64

#define FEW_SETS 4
#define LARGEST_SHADOW 5   /* orders; each size up to this is as likely */
#define ODDEST_SHADOW 0.05 /* a rarer sum for its size is no further sign of a shadow */

#define MOST_CHANCE_CLOSINGS 0.05

struct lister {
	const struct wr_puzzle *puzzle;
	const struct wr_puzzle_pool *pool;
	struct wr_arena *arena;
	struct wr_subset_tables tables;
	int64_t *ascending; /* the amounts */
	size_t most_sets;
	struct wr_listed_subset subsets[MOST_SETS];
};

static double log_choose(size_t count, size_t size)
{
	return wr_log_gamma((double)count + 1) - wr_log_gamma((double)size + 1) -
	       wr_log_gamma((double)(count - size) + 1);
}

static int add_option(struct wr_route *route, struct wr_arena *arena, struct wr_option option)
{
	route->options =
		wr_arena_extend(arena, route->options, route->option_count, sizeof(option));
	if (route->options == NULL)
		return wr_no_memory();
	option.route = route;
	route->options[route->option_count++] = option;
	return WR_OK;
}

/* What a set's size gives it. A whole day divides all its weights by its own count's factorial. */
static double log_orderings(const struct lister *lister, size_t size)
{
	if (lister->puzzle->whole_days)
		return wr_log_gamma((double)size + 1);
	return -log_choose(lister->pool->count, size);
}

static double log_set_weight(const struct lister *lister, const struct wr_route *route, size_t size,
			     bool shadowed)
{
	return log(route->prior * wr_puzzle_fit(lister->puzzle, route, shadowed, size, 0)) +
	       log_orderings(lister, size);
}

/* The set is the `places` of the pool, or with `inverted` all its other places. */
static int add_set(struct lister *lister, struct wr_route *route, const uint16_t *places,
		   size_t place_count, bool inverted)
{
	const struct wr_puzzle_pool *pool = lister->pool;
	size_t size = inverted ? pool->count - place_count : place_count;
	uint32_t *orders = wr_arena_array(lister->arena, size, sizeof(*orders));
	struct wr_option option = {.orders = orders, .size = (uint32_t)size};

	if (orders == NULL)
		return wr_no_memory();
	for (size_t i = 0, skipped = 0; i < size; i++) {
		while (inverted && skipped < place_count && places[skipped] == i + skipped)
			skipped++;

		size_t place = inverted ? i + skipped : places[i];

		orders[i] = pool->orders[place];
		option.sum += lister->tables.amounts[place];
		option.key += wr_scramble(orders[i]);
		option.places |= place < 64 ? UINT64_C(1) << place : 0;
	}
	option.own_size = option.size;
	option.log_weight = log_set_weight(lister, route, size, false);
	return add_option(route, lister->arena, option);
}

static bool is_in_reach(const struct lister *lister, const struct wr_subset_list *list)
{
	int64_t least = 0;
	int64_t most = 0;

	for (size_t i = 0; i < list->size; i++) {
		least += lister->ascending[i];
		most += lister->ascending[lister->pool->count - 1 - i];
	}
	return least <= list->most && most >= list->least;
}

static double expected_count(const struct lister *lister, const struct wr_subset_list *list)
{
	struct wr_amounts sum = wr_amounts_summed(lister->pool->amounts, list->size);
	double width = fmax((double)(list->most - list->least + 1), lister->puzzle->grain);

	if (list->size < 2)
		return 0;
	return width * exp(log_choose(lister->pool->count, list->size) +
			   wr_amounts_log_density(sum, (double)list->most));
}

/* Adds every set of `size` orders that adds up and sets `*listed`, or else adds none. */
static int list_size(bool *listed, struct lister *lister, struct wr_route *route, size_t size)
{
	const struct wr_puzzle_pool *pool = lister->pool;
	bool inverted = size > pool->count / 2;
	int64_t sum = inverted ? pool->total - route->amount : route->amount;
	int64_t slack = lister->puzzle->books->terms.tolerance * (int64_t)(size + route->linked);
	struct wr_subset_list list = {
		.size = inverted ? pool->count - size : size,
		.least = sum - slack,
		.most = sum + slack,
		.room = lister->most_sets - route->option_count,
		.subsets = lister->subsets,
	};

	*listed = list.size <= WR_LARGEST_LISTED && !is_in_reach(lister, &list);
	if (*listed || expected_count(lister, &list) > (double)list.room)
		return WR_OK;

	int status = wr_subsets_list(&list, &lister->tables);

	*listed = list.complete;
	for (size_t i = 0; *listed && i < list.count && status == WR_OK; i++)
		status = add_set(lister, route, list.subsets[i].places, list.size, inverted);
	return status;
}

static int outline_option(struct wr_option *out, struct lister *lister, struct wr_outline shape)
{
	const struct wr_route *route = shape.route;
	struct wr_outline *outline = wr_arena_alloc(lister->arena, sizeof(*outline));
	uint64_t kind = (uint64_t)shape.warming + 2 * (uint64_t)shape.shadowed;

	if (outline == NULL)
		return wr_no_memory();
	*outline = shape;

	int status = wr_puzzle_outline(outline, lister->arena, lister->puzzle);

	*out = (struct wr_option){route, outline, .log_weight = log(route->prior)};
	out->key =
		wr_scramble((uint64_t)(route - lister->puzzle->claims[route->claim].routes) << 34 |
			    kind << 32 | route->claim);
	if (!lister->puzzle->whole_days)
		out->log_weight += outline->log_scale + log(outline->any.total);
	return status;
}

/* Adds `option` again with `shadow` left unpaid beside it, if the two share no order. */
static int add_shadowed(struct lister *lister, struct wr_route *route, struct wr_option option,
			struct wr_option shadow)
{
	struct wr_amounts sum = wr_amounts_summed(lister->pool->amounts, shadow.size);
	double log_density = fmax(wr_amounts_log_density(sum, (double)route->amount),
				  wr_amounts_log_density(sum, sum.mean) + log(ODDEST_SHADOW));
	uint32_t *orders =
		wr_arena_array(lister->arena, option.size + shadow.size, sizeof(*orders));

	if (orders == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < option.size; i++) {
		for (size_t j = 0; j < shadow.size; j++) {
			if (option.orders[i] == shadow.orders[j])
				return WR_OK;
		}
		orders[i] = option.orders[i];
	}
	memcpy(orders + option.size, shadow.orders, shadow.size * sizeof(*orders));
	option.orders = orders;
	option.size += shadow.size;
	option.sum += shadow.sum;
	option.places |= shadow.places;
	option.log_weight +=
		log(wr_puzzle_match_density(lister->puzzle, shadow.size) / LARGEST_SHADOW) +
		log_orderings(lister, shadow.size) - log_density;
	return add_option(route, lister->arena, option);
}

/*
 * A small set that adds up may be a shadow, such as orders placed twice. The claim then has another
 * of the first few sets, or a larger one. Without this, the smallest set would win too surely.
 */
static int add_shadows(struct lister *lister, struct wr_route *route, size_t unlisted_from)
{
	struct wr_outline larger = {route, unlisted_from, lister->pool->count + 1,
				    .shadowed = true};
	struct wr_option outline;
	size_t few = 0;

	if (route->option_count > FEW_SETS && route->options[FEW_SETS].size < unlisted_from)
		larger.unlisted_from = route->options[FEW_SETS].size;
	while (few < route->option_count && route->options[few].size < larger.unlisted_from)
		few++;

	int status = few > 0 ? outline_option(&outline, lister, larger) : WR_OK;

	for (size_t i = 0; i < few && route->options[i].size <= LARGEST_SHADOW; i++) {
		if (status == WR_OK && outline.outline->any.total > 0)
			status = add_shadowed(lister, route, outline, route->options[i]);
		for (size_t j = 0; j < few && status == WR_OK; j++) {
			struct wr_option own = route->options[j];

			own.log_weight = log_set_weight(lister, route, own.size, true);
			status = add_shadowed(lister, route, own, route->options[i]);
		}
	}
	return status;
}

static double mass_of(const struct wr_outline *outline)
{
	return outline->route->prior * exp(outline->log_scale) * outline->any.total;
}

/* The last option of a route on a whole day is its warming outline. */
static int list_route(struct lister *lister, struct wr_route *route)
{
	size_t from = 1;
	size_t end = lister->pool->count + 1;
	size_t to = end;
	struct wr_option unlisted;
	struct wr_option all;
	int status = WR_OK;

	for (bool listed = true; listed && from < to && status == WR_OK; from += listed)
		status = list_size(&listed, lister, route, from);
	for (bool listed = true; listed && from < to && status == WR_OK; to -= listed)
		status = list_size(&listed, lister, route, to - 1);
	if (status == WR_OK)
		status = add_shadows(lister, route, from);
	if (status == WR_OK)
		status = outline_option(&unlisted, lister, (struct wr_outline){route, from, to});
	if (status == WR_OK)
		status = outline_option(&all, lister,
					(struct wr_outline){route, 1, end, .warming = true});
	if (status == WR_OK)
		status = add_option(route, lister->arena, unlisted);
	if (status != WR_OK)
		return status;
	route->mass = mass_of(all.outline);
	route->listed_mass = route->mass - mass_of(unlisted.outline);
	return lister->puzzle->whole_days ? add_option(route, lister->arena, all) : WR_OK;
}

static size_t most_rows(const struct wr_puzzle *puzzle, unsigned effort)
{
	size_t rows = MOST_ROWS;

	if (effort < WR_LIKELY_EFFORT)
		rows = rows * effort / WR_LIKELY_EFFORT;
	if (!puzzle->whole_days)
		rows /= SPANNING_SHARE;
	return rows + LEAST_ROWS;
}

/* Finds the fewest routes whose amounts make up the day's total, unless chance would find some. */
static int find_closing(struct lister *lister, struct wr_puzzle_pool *pool,
			struct wr_arena *scratch)
{
	int64_t *amounts = wr_arena_array(scratch, pool->route_count, sizeof(*amounts));
	struct wr_subset_tables tables = {scratch, amounts, pool->route_count, LEAST_ROWS};
	int64_t slack = lister->puzzle->books->terms.tolerance * (int64_t)pool->count;
	struct wr_subset_list list = {.least = pool->total - slack,
				      .most = pool->total + slack,
				      .room = 1,
				      .subsets = lister->subsets,
				      .complete = true};
	double chance =
		1 / wr_puzzle_match_density(lister->puzzle, pool->count) / (double)pool->total;
	int status = WR_OK;

	if (amounts == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < pool->route_count; i++)
		amounts[i] = pool->routes[i]->amount;
	while (status == WR_OK && list.complete && list.count == 0 &&
	       list.size < pool->route_count) {
		list.size++;
		if (exp(log_choose(pool->route_count, list.size)) * chance > MOST_CHANCE_CLOSINGS)
			return WR_OK;
		status = wr_subsets_list(&list, &tables);
	}
	if (status != WR_OK || !list.complete || list.count == 0)
		return status;
	pool->closing = wr_arena_array(lister->arena, list.size, sizeof(struct wr_route *));
	if (pool->closing == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < list.size; i++)
		pool->closing[pool->closing_count++] = pool->routes[list.subsets->places[i]];
	return WR_OK;
}

int wr_puzzle_list_options(const struct wr_puzzle *puzzle, struct wr_arena *arena,
			   struct wr_arena *scratch, size_t index, unsigned effort)
{
	struct wr_puzzle_pool *pool = &puzzle->pools[index];
	int64_t *amounts = wr_arena_array(scratch, pool->count, sizeof(*amounts));
	bool crowded = pool->count > CROWDED || !puzzle->whole_days;
	struct lister lister = {
		.puzzle = puzzle,
		.pool = pool,
		.arena = arena,
		.tables = {scratch, amounts, pool->count, most_rows(puzzle, effort)},
		.ascending = wr_arena_array(scratch, pool->count, sizeof(*amounts)),
		.most_sets = crowded ? MOST_SETS_CROWDED : MOST_SETS,
	};
	int status = WR_OK;

	if (amounts == NULL || lister.ascending == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < pool->count; i++) {
		amounts[i] = puzzle->books->orders[pool->orders[i]].net;
		lister.ascending[i] = amounts[i];
	}
	wr_amounts_sort(lister.ascending, pool->count);
	for (size_t i = 0; i < pool->route_count && status == WR_OK; i++)
		status = list_route(&lister, pool->routes[i]);
	if (status == WR_OK && puzzle->whole_days && pool->total > 0)
		status = find_closing(&lister, pool, scratch);
	return status;
}
