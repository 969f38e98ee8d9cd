#include "reconcile/likely/amounts.h"

#include <math.h>
#include <stdlib.h>

#include "reconcile/likely/model.h"
#include "reconcile/random.h"

#define USUAL_WEIGHT 5.0  /* in orders */
#define LEAST_SPREAD 0.01 /* variance, in squared means */
#define MOST_SPREAD 4.0

#define GRAIN_SUMS 16384
#define GRAIN_SIZE 4    /* orders in each sum */
#define GRAIN_NEAR 0.1  /* of a mean order */
#define GRAIN_NOISE 1.5 /* a smaller grain is chance */

static struct wr_amounts from_sums(double count, double sum, double squares)
{
	double mean = fmax(sum / fmax(count, 1), 1);
	double spread = squares / fmax(count, 1) / (mean * mean) - 1;

	return (struct wr_amounts){mean,
				   mean * mean * fmax(LEAST_SPREAD, fmin(spread, MOST_SPREAD))};
}

struct wr_amounts wr_amounts_of_books(const struct wr_books *books)
{
	double sum = 0;
	double squares = 0;

	for (size_t i = 0; i < books->order_count; i++) {
		double net = (double)books->orders[i].net;

		sum += net;
		squares += net * net;
	}
	return from_sums((double)books->order_count, sum, squares);
}

struct wr_amounts wr_amounts_of_orders(const struct wr_books *books, const uint32_t *orders,
				       size_t count, struct wr_amounts usual)
{
	double sum = USUAL_WEIGHT * usual.mean;
	double squares = USUAL_WEIGHT * (usual.variance + usual.mean * usual.mean);

	for (size_t i = 0; i < count; i++) {
		double net = (double)books->orders[orders[i]].net;

		sum += net;
		squares += net * net;
	}
	return from_sums((double)count + USUAL_WEIGHT, sum, squares);
}

double wr_amounts_log_density(struct wr_amounts amounts, double value)
{
	double rate = amounts.mean / amounts.variance;
	double shape = amounts.mean * rate;
	double scaled = fmax(value, 1) * rate;

	return log(rate) + (shape - 1) * log(scaled) - scaled - wr_log_gamma(shape);
}

static int by_amount(const void *left, const void *right)
{
	const int64_t *a = left;
	const int64_t *b = right;

	return (*a > *b) - (*a < *b);
}

void wr_amounts_sort(int64_t *amounts, size_t count)
{
	qsort(amounts, count, sizeof(*amounts), by_amount);
}

/* Sorted sums of orders from one half of `orders`, so that the two halves share none. */
static void draw_sums(int64_t *sums, const struct wr_books *books, size_t *orders, size_t count)
{
	uint64_t seed = orders[0];

	for (size_t i = 0; i < GRAIN_SUMS; i++) {
		wr_draw_front(&seed, orders, count, GRAIN_SIZE);
		for (size_t j = 0; j < GRAIN_SIZE && j < count; j++)
			sums[i] += books->orders[orders[j]].net;
	}
	wr_amounts_sort(sums, GRAIN_SUMS);
}

/* Pairs of a left and a right sum that differ by at most `reach`, for each unit of difference. */
static double pair_density(const int64_t *left, const int64_t *right, int64_t reach)
{
	size_t low = 0;
	size_t high = 0;
	double pairs = 0;

	for (size_t i = 0; i < GRAIN_SUMS; i++) {
		while (low < GRAIN_SUMS && right[low] < left[i] - reach)
			low++;
		while (high < GRAIN_SUMS && right[high] <= left[i] + reach)
			high++;
		pairs += (double)(high - low);
	}
	return pairs / (double)(2 * reach + 1);
}

int wr_amounts_grain(double *out, struct wr_arena *scratch, const struct wr_books *books)
{
	size_t half = books->order_count / 2;
	size_t *orders = wr_arena_array(scratch, books->order_count, sizeof(*orders));
	int64_t *left = wr_arena_array(scratch, GRAIN_SUMS, sizeof(*left));
	int64_t *right = wr_arena_array(scratch, GRAIN_SUMS, sizeof(*right));
	uint64_t seed = 0;

	*out = 1;
	if (orders == NULL || left == NULL || right == NULL)
		return wr_no_memory();
	if (half == 0)
		return WR_OK;
	for (size_t i = 0; i < books->order_count; i++)
		orders[i] = i;
	wr_draw_front(&seed, orders, books->order_count, half);
	draw_sums(left, books, orders, half);
	draw_sums(right, books, orders + half, half);

	int64_t reach = (int64_t)(GRAIN_NEAR * wr_amounts_of_books(books).mean);
	double equal = pair_density(left, right, 0);
	double near = pair_density(left, right, reach);

	if (equal > GRAIN_NOISE * near + GRAIN_SIZE)
		*out = equal / near;
	return WR_OK;
}
