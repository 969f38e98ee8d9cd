/* The weights of a route's sets: of one set, and of all that are too many to list. */
#include "reconcile/likely/puzzle.h"

#include <math.h>
#include <stdlib.h>

#define SIZE_REACH 5.0 /* standard deviations */
#define SIZE_MARGIN 3.0
#define LEAST_LOG_WEIGHT (-700.0)

double wr_puzzle_match_density(const struct wr_puzzle *puzzle, size_t size)
{
	double width = 2 * (double)puzzle->books->terms.tolerance * (double)size + 1;

	return 1 / fmax(width, puzzle->grain);
}

double wr_puzzle_fit(const struct wr_puzzle *puzzle, const struct wr_route *route, bool shadowed,
		     size_t size, int64_t gap)
{
	size_t whole = size + route->linked;
	bool gapped = llabs(gap) > puzzle->books->terms.tolerance * (int64_t)whole;
	double mean = puzzle->amounts.mean;
	const struct wr_likely_model *model = puzzle->model;

	if (!gapped)
		return wr_model_size(model, route->late, shadowed ? WR_SHADOWED : WR_ADDS_UP,
				     whole) *
		       wr_puzzle_match_density(puzzle, whole);
	if (shadowed)
		return 0;
	return wr_model_size(model, route->late, WR_GAPPED, whole) *
	       wr_model_gap(model, (double)gap / mean) / mean;
}

double wr_outline_fit(const struct wr_puzzle *puzzle, const struct wr_outline *outline, size_t size,
		      int64_t sum)
{
	const struct wr_route *route = outline->route;
	int64_t gap = sum - route->amount;
	int64_t slack = puzzle->books->terms.tolerance * (int64_t)(size + route->linked);
	bool listed = size < outline->unlisted_from || size >= outline->unlisted_to;

	if (listed && llabs(gap) <= slack)
		return 0;
	return wr_puzzle_fit(puzzle, route, outline->shadowed, size, gap);
}

static double log_exact(const struct wr_puzzle *puzzle, const struct wr_outline *outline,
			size_t size)
{
	const struct wr_route *route = outline->route;
	struct wr_amounts sum = wr_amounts_summed(puzzle->pools[route->pool].amounts, size);
	enum wr_payout_kind kind = outline->shadowed ? WR_SHADOWED : WR_ADDS_UP;

	if (route->amount <= 0 || size < outline->unlisted_from || size >= outline->unlisted_to)
		return -INFINITY;
	return log(wr_model_size(puzzle->model, route->late, kind, size + route->linked)) +
	       wr_amounts_log_density(sum, (double)route->amount);
}

static double log_gapped(const struct wr_puzzle *puzzle, const struct wr_route *route, size_t size)
{
	const struct wr_likely_model *model = puzzle->model;
	struct wr_amounts sum = wr_amounts_summed(puzzle->pools[route->pool].amounts, size);
	double mean = puzzle->amounts.mean;
	double expected = (double)route->amount + model->gap_mean * mean;

	sum.variance += model->gap_variance * mean * mean;
	return log(wr_model_size(model, route->late, WR_GAPPED, size + route->linked)) +
	       wr_amounts_log_density(sum, fmax(expected, mean / 2));
}

/* Covers the sizes at which the pool's orders could come near the amount. */
static void choose_sizes(struct wr_outline *outline, const struct wr_puzzle_pool *pool,
			 int64_t amount)
{
	double middle = fmin(fmax((double)amount / pool->amounts.mean, 1), (double)pool->count);
	double spread = sqrt(middle * pool->amounts.variance) / pool->amounts.mean;
	double reach = SIZE_REACH * spread + SIZE_MARGIN;

	outline->least_size = (size_t)fmax(middle - reach, 1);
	outline->size_count =
		(size_t)fmin(middle + reach, (double)pool->count) - outline->least_size + 1;
}

static void summarize(struct wr_outline_part *part, const struct wr_outline *outline)
{
	double sum = 0;
	double squares = 0;

	for (size_t i = 0; i < outline->size_count; i++) {
		part->total += part->by_size[i];
		sum += part->by_size[i] * (double)i;
		squares += part->by_size[i] * (double)(i * i);
	}
	if (part->total > 0) {
		part->variance = squares / part->total - pow(sum / part->total, 2);
		part->mean = sum / part->total + (double)outline->least_size;
	}
}

int wr_puzzle_outline(struct wr_outline *outline, struct wr_arena *arena,
		      const struct wr_puzzle *puzzle)
{
	const struct wr_route *route = outline->route;

	outline->log_scale = LEAST_LOG_WEIGHT;
	choose_sizes(outline, &puzzle->pools[route->pool], route->amount);

	double *exact = wr_arena_array(arena, outline->size_count, sizeof(*exact));
	double *any = wr_arena_array(arena, outline->size_count, sizeof(*any));

	if (exact == NULL || any == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < outline->size_count; i++) {
		size_t size = outline->least_size + i;

		exact[i] = log_exact(puzzle, outline, size);
		any[i] = outline->shadowed ? -INFINITY : log_gapped(puzzle, route, size);
		outline->log_scale = fmax(outline->log_scale, fmax(exact[i], any[i]));
	}
	for (size_t i = 0; i < outline->size_count; i++) {
		exact[i] = exp(exact[i] - outline->log_scale);
		any[i] = exp(any[i] - outline->log_scale) + exact[i];
	}
	outline->exact.by_size = exact;
	outline->any.by_size = any;
	summarize(&outline->exact, outline);
	summarize(&outline->any, outline);
	return WR_OK;
}
