/*
 * With m orders left, the weight is m! times a sum over the sizes of the outlines and the number
 * unpaid. Each term is the chance of those sizes, times the density of the payouts' amounts given
 * the remainder's total. It is exact for a few orders or a forced split. Elsewhere only their count
 * and total are used, and the excess of that total over the payouts must be gaps or unpaid orders.
 */
#include "reconcile/likely/remainder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reconcile/likely/split.h"

#define MOST_CONVOLVED 3     /* outlines; the total size of more is close to normal */
#define WIDEST_CONVOLVED 160 /* sizes */
#define FAR_EXCESS 4.0       /* mean orders; so much is unlikely, and weighed more roughly */
#define LEAST_VARIANCE 0.2
#define UNPAID_REACH 4.0 /* standard deviations */
#define UNPAID_MARGIN 3.0
#define IMPOSSIBLE (-1000.0)

/* The weight of each total size of the outlines. */
struct sizes {
	double total;
	double mean;
	double variance;
	size_t least;
	size_t count; /* of `table`; 0 if the moments stand in for it */
	double table[WIDEST_CONVOLVED];
};

/* How many of the outlines leave a gap. */
struct gaps {
	double one;     /* the chance of exactly one, given that there is any */
	double several; /* the mean number, given that there are more */
};

static void convolve(struct sizes *sizes, const double *weights, size_t count)
{
	size_t before = sizes->count;

	sizes->count += count - 1;
	memset(sizes->table + before, 0, (count - 1) * sizeof(double));
	for (size_t i = before; i-- > 0;) {
		double weight = sizes->table[i];

		sizes->table[i] = 0;
		for (size_t j = 0; j < count && weight > 0; j++)
			sizes->table[i + j] += weight * weights[j];
	}
}

static void add_sizes(struct sizes *sizes, const struct wr_remainder *remainder, bool exact,
		      bool convolved)
{
	sizes->total = 1;
	sizes->mean = 0;
	sizes->variance = 0;
	sizes->least = 0;
	sizes->count = convolved;
	sizes->table[0] = 1;
	for (size_t i = 0; i < remainder->outline_count; i++) {
		const struct wr_outline *outline = remainder->outlines[i];
		const struct wr_outline_part *part = exact ? &outline->exact : &outline->any;

		sizes->total *= part->total;
		sizes->mean += part->mean;
		sizes->variance += part->variance;
		sizes->least += outline->least_size;
		if (sizes->count + outline->size_count > WIDEST_CONVOLVED)
			sizes->count = 0;
		if (sizes->count > 0)
			convolve(sizes, part->by_size, outline->size_count);
	}
	sizes->variance = fmax(sizes->variance, LEAST_VARIANCE);
}

static double weight_of_size(const struct sizes *sizes, size_t size)
{
	double distance = (double)size - sizes->mean;

	if (size < sizes->least || sizes->total == 0)
		return 0;
	if (sizes->count > 0)
		return size - sizes->least < sizes->count ? sizes->table[size - sizes->least] : 0;
	return sizes->total * exp(-distance * distance / (2 * sizes->variance)) /
	       sqrt(2 * M_PI * sizes->variance);
}

static struct gaps count_gaps(const struct wr_remainder *remainder)
{
	double none = 1;
	double one = 0;
	double several = 0;
	double mean = 0;

	for (size_t i = 0; i < remainder->outline_count; i++) {
		const struct wr_outline *outline = remainder->outlines[i];
		double exact = outline->exact.total / outline->any.total;

		several += one * (1 - exact);
		one = one * exact + none * (1 - exact);
		none *= exact;
		mean += 1 - exact;
	}
	if (several <= 0)
		return (struct gaps){1, 2};
	return (struct gaps){one / (one + several), fmax((mean - one) / several, 2)};
}

/* Of some gaps and unpaid orders together: Student's t with 7 degrees, for its heavy tails. */
static double excess_density(const struct wr_puzzle *puzzle, const struct wr_puzzle_pool *pool,
			     double gaps, size_t unpaid, double excess)
{
	double unit = puzzle->amounts.mean;
	struct wr_amounts sum = wr_amounts_summed(pool->amounts, unpaid);
	double distance = excess - sum.mean - gaps * puzzle->model->gap_mean * unit;
	double variance = sum.variance + gaps * puzzle->model->gap_variance * unit * unit;
	double base = 1 + distance * distance / (5 * variance);

	if (gaps == 1 && unpaid == 0)
		return wr_model_gap(puzzle->model, excess / unit) / unit;
	return 16 / (5 * M_PI * sqrt(5 * variance) * base * base * base * base);
}

static double unpaid_density(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder,
			     size_t unpaid, int64_t excess)
{
	struct wr_amounts sum = wr_amounts_summed(remainder->pool->amounts, unpaid);
	int64_t slack = puzzle->books->terms.tolerance * (int64_t)remainder->count;

	if (unpaid > 0)
		return excess > 0 ? exp(wr_amounts_log_density(sum, (double)excess)) : 0;
	return llabs(excess) <= slack ? wr_puzzle_match_density(puzzle, remainder->count) : 0;
}

/* The ways in which the orders are really split, in units of the outlines' scales. */
static double sum_splits(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder,
			 int64_t excess)
{
	const struct wr_puzzle_pool *pool = remainder->pool;
	struct gaps gaps = count_gaps(remainder);
	double middle = fmax((double)excess / pool->amounts.mean, 0);
	double spread = sqrt(middle * pool->amounts.variance) / pool->amounts.mean;
	double reach = UNPAID_REACH * spread + UNPAID_MARGIN;
	size_t least = (size_t)fmax(middle - reach, remainder->outline_count == 1);
	size_t most = (size_t)fmin(middle + reach, (double)remainder->count);
	bool convolved = remainder->outline_count <= (middle < FAR_EXCESS ? MOST_CONVOLVED : 1);
	struct sizes exact;
	struct sizes any;
	double sum = 0;

	add_sizes(&exact, remainder, true, convolved);
	add_sizes(&any, remainder, false, convolved);
	for (size_t unpaid = least; unpaid <= most; unpaid++) {
		double no_gap = weight_of_size(&exact, remainder->count - unpaid);
		double some_gap = fmax(weight_of_size(&any, remainder->count - unpaid) - no_gap, 0);
		double one = excess_density(puzzle, pool, 1, unpaid, (double)excess);
		double several = excess_density(puzzle, pool, gaps.several, unpaid, (double)excess);
		double weight = some_gap * (gaps.one * one + (1 - gaps.one) * several);

		if (no_gap > 0)
			weight += no_gap * unpaid_density(puzzle, remainder, unpaid, excess);
		sum += pool->unpaid[unpaid] * weight;
	}
	return sum;
}

static double log_splits(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder)
{
	struct wr_amounts all = wr_amounts_summed(remainder->pool->amounts, remainder->count);
	double log_scale = -wr_amounts_log_density(all, (double)remainder->total);
	int64_t excess = remainder->total;

	for (size_t i = 0; i < remainder->outline_count; i++) {
		if (remainder->outlines[i]->any.total <= 0)
			return IMPOSSIBLE;
		excess -= remainder->outlines[i]->route->amount;
		log_scale += remainder->outlines[i]->log_scale;
	}
	return log_scale + log(sum_splits(puzzle, remainder, excess));
}

static double log_all_to_one(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder)
{
	return log(remainder->pool->unpaid[0] * wr_outline_fit(puzzle, remainder->outlines[0],
							       remainder->count, remainder->total));
}

static double log_chance(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder)
{
	if (remainder->outline_count == 0)
		return log(remainder->pool->unpaid[remainder->count]);
	if (remainder->outline_count > remainder->count)
		return IMPOSSIBLE;

	double splits = fmax(log_splits(puzzle, remainder), IMPOSSIBLE);

	if (remainder->outline_count > 1)
		return splits;

	double whole = log_all_to_one(puzzle, remainder);

	return fmax(splits, whole) + log1p(exp(-fabs(splits - whole)));
}

double wr_remainder_log_weight(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder)
{
	double weights[WR_SPLIT_SETS];

	if (wr_remainder_is_small(remainder))
		return fmax(log(wr_split_weights(weights, puzzle, remainder, 0)), IMPOSSIBLE);
	return wr_log_gamma((double)remainder->count + 1) + log_chance(puzzle, remainder);
}

double wr_remainder_all_to_one(const struct wr_puzzle *puzzle, const struct wr_remainder *remainder)
{
	return exp(log_all_to_one(puzzle, remainder) - log_chance(puzzle, remainder));
}
