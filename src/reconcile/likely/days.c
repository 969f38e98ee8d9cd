#include "reconcile/likely/days.h"

#include <stdlib.h>

/* The chance that any share of a day is paid before the first payout or after the last. */
#define DUE_OUTSIDE 0.5
#define PERHAPS_OUTSIDE 0.1

static int by_capture(const void *left, const void *right, void *context)
{
	const struct wr_order *orders = context;
	const uint32_t *a = left;
	const uint32_t *b = right;

	if (orders[*a].captured != orders[*b].captured)
		return orders[*a].captured < orders[*b].captured ? -1 : 1;
	return (*a > *b) - (*a < *b);
}

static bool is_free(const struct wr_likely_question *question, size_t order)
{
	if (question->proved_in != NULL && question->proved_in[order] != WR_NO_RECORD)
		return false;
	return question->books->orders[order].link == WR_UNLINKED;
}

static void find_period(struct wr_capture_days *days, const struct wr_books *books)
{
	for (size_t i = 0; i < books->payout_count; i++) {
		wr_day settled = books->payouts[i].settled;

		if (i == 0 || settled < days->first_settled)
			days->first_settled = settled;
		if (i == 0 || settled > days->last_settled)
			days->last_settled = settled;
	}
}

static int add_day(struct wr_capture_days *days, struct wr_arena *arena,
		   const struct wr_terms *terms, struct wr_capture_day day)
{
	days->items = wr_arena_extend(arena, days->items, days->count, sizeof(day));
	if (days->items == NULL)
		return wr_no_memory();
	day.usually_due = wr_terms_due(terms, day.day, terms->usual_lag);
	day.last_due = wr_terms_due(terms, day.day, terms->longest_lag);
	days->items[days->count++] = day;
	return WR_OK;
}

int wr_capture_days_find(struct wr_capture_days *out, struct wr_arena *arena,
			 const struct wr_likely_question *question)
{
	const struct wr_books *books = question->books;
	uint32_t *orders = wr_arena_array(arena, books->order_count, sizeof(*orders));
	struct wr_capture_day day = {.free = orders};
	size_t kept = 0;
	int status = WR_OK;

	*out = (struct wr_capture_days){0};
	if (orders == NULL)
		return wr_no_memory();
	find_period(out, books);
	for (size_t i = 0; i < books->order_count; i++)
		orders[i] = (uint32_t)i;
	qsort_r(orders, books->order_count, sizeof(*orders), by_capture, books->orders);
	for (size_t i = 0; i < books->order_count && status == WR_OK; i++) {
		day.day = books->orders[orders[i]].captured;
		day.captured++;
		if (i == 0)
			out->first_captured = day.day;
		if (is_free(question, orders[i])) {
			orders[kept++] = orders[i];
			day.free_count++;
		}
		if (i + 1 < books->order_count && books->orders[orders[i + 1]].captured == day.day)
			continue;
		if (day.free_count > 0)
			status = add_day(out, arena, &books->terms, day);
		day = (struct wr_capture_day){.free = orders + kept};
	}
	return status;
}

size_t wr_capture_days_first_open(const struct wr_capture_days *days, wr_day settled)
{
	size_t low = 0;
	size_t high = days->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (days->items[middle].last_due < settled)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static double chance_outside(const struct wr_capture_days *days, const struct wr_capture_day *day)
{
	if (day->usually_due < days->first_settled || day->usually_due > days->last_settled)
		return DUE_OUTSIDE;
	return day->last_due > days->last_settled ? PERHAPS_OUTSIDE : 0;
}

int wr_capture_days_pool(struct wr_puzzle_pool *out, struct wr_arena *arena,
			 const struct wr_puzzle *puzzle, const struct wr_capture_days *days,
			 size_t first, size_t last)
{
	const struct wr_capture_day *day = &days->items[last];
	double outside = chance_outside(days, day);

	out->orders = days->items[first].free;
	out->count = (size_t)(day->free - out->orders) + day->free_count;
	out->amounts =
		wr_amounts_of_orders(puzzle->books, out->orders, out->count, puzzle->amounts);
	for (size_t i = 0; i < out->count; i++)
		out->total += puzzle->books->orders[out->orders[i]].net;
	if (first != last)
		return WR_OK;

	out->unpaid = wr_arena_array(arena, out->count + 1, sizeof(*out->unpaid));
	if (out->unpaid == NULL)
		return wr_no_memory();
	for (size_t i = 0; i <= out->count; i++) {
		out->unpaid[i] = (1 - outside) * wr_model_unpaid(puzzle->model, i, day->captured) +
				 outside / (double)(day->captured + 1);
	}
	return WR_OK;
}
