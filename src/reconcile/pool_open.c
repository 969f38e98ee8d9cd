/* Sorts the books into a pool, and applies their links. */
#include <stdlib.h>

#include "reconcile/pool.h"

/* A net is a list price if this many orders have it, and one order in so many. */
#define FEWEST_AT_A_LIST_PRICE 4
#define RAREST_LIST_PRICE 1000

static int compare_dated(const void *left, const void *right)
{
	const struct wr_dated *first = left;
	const struct wr_dated *second = right;

	if (first->day != second->day)
		return first->day < second->day ? -1 : 1;
	return wr_compare_places(&first->place, &second->place);
}

/* The batch for orders captured on `day`, which is the latest so far. */
static struct wr_batch *batch_for(struct wr_pool *pool, wr_day day)
{
	const struct wr_terms *terms = &pool->books->terms;
	wr_day due = wr_terms_due(terms, day, terms->usual_lag);
	size_t count = pool->batch_count;

	if (count > 0 && !terms->one_day_per_payout && pool->batches[count - 1].first_due == due)
		return &pool->batches[count - 1];
	pool->batches = wr_arena_extend(pool->arena, pool->batches, count, sizeof(*pool->batches));
	if (pool->batches == NULL)
		return NULL;
	pool->batches[count] =
		(struct wr_batch){day, due, wr_terms_due(terms, day, terms->longest_lag)};
	return &pool->batches[pool->batch_count++];
}

static int sort_orders(struct wr_pool *pool)
{
	const struct wr_books *books = pool->books;
	struct wr_dated *dated = wr_arena_array(pool->arena, books->order_count, sizeof(*dated));
	size_t *places = wr_arena_array(pool->arena, books->order_count, sizeof(*places));
	struct wr_batch *batch = NULL;

	if (dated == NULL || places == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < books->order_count; i++)
		dated[i] = (struct wr_dated){books->orders[i].captured, i};
	qsort(dated, books->order_count, sizeof(*dated), compare_dated);
	for (size_t i = 0; i < books->order_count; i++) {
		size_t order = dated[i].place;

		if (i == 0 || dated[i].day != dated[i - 1].day)
			batch = batch_for(pool, dated[i].day);
		if (batch == NULL)
			return wr_no_memory();
		if (batch->open == NULL)
			batch->open = places + i;
		pool->batch_of[order] = pool->batch_count - 1;
		batch->unlinked_count++;
		if (books->orders[order].net > 0)
			batch->open[batch->open_count++] = order;
	}
	for (size_t i = 0; i < pool->batch_count; i++)
		qsort(pool->batches[i].open, pool->batches[i].open_count, sizeof(size_t),
		      wr_compare_places);
	return WR_OK;
}

static int compare_nets(const void *left, const void *right)
{
	int64_t first = (*(const struct wr_order *const *)left)->net;
	int64_t second = (*(const struct wr_order *const *)right)->net;

	return (first > second) - (first < second);
}

static int find_list_prices(struct wr_pool *pool)
{
	const struct wr_books *books = pool->books;
	size_t count = books->order_count;
	const struct wr_order **by_net =
		wr_arena_array(pool->arena, count, sizeof(const struct wr_order *));

	pool->is_list_price =
		wr_arena_array(pool->arena, count + books->adjustment_count, sizeof(bool));
	if (by_net == NULL || pool->is_list_price == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < count; i++)
		by_net[i] = &books->orders[i];
	qsort(by_net, count, sizeof(const struct wr_order *), compare_nets);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && by_net[end]->net == by_net[first]->net)
			end++;
		for (size_t i = first; i < end; i++)
			pool->is_list_price[by_net[i] - books->orders] =
				end - first >= FEWEST_AT_A_LIST_PRICE &&
				(end - first) * RAREST_LIST_PRICE >= count;
	}
	return WR_OK;
}

static void sort_payouts(struct wr_pool *pool)
{
	const struct wr_books *books = pool->books;
	size_t first = 0;
	size_t end = 0;

	for (size_t i = 0; i < books->payout_count; i++)
		pool->payouts[i] = (struct wr_dated){books->payouts[i].settled, i};
	qsort(pool->payouts, books->payout_count, sizeof(*pool->payouts), compare_dated);
	for (size_t i = 0; i < books->payout_count; i++) {
		struct wr_dated payout = pool->payouts[i];

		while (end < pool->batch_count && pool->batches[end].first_due <= payout.day)
			end++;
		while (first < end && pool->batches[first].last_due < payout.day)
			first++;
		pool->needs[payout.place] =
			(struct wr_need){.amount = books->payouts[payout.place].net,
					 .batch = WR_ANY_BATCH,
					 .first_batch = first,
					 .end_batch = end};
	}
}

static void sort_adjustments(struct wr_pool *pool)
{
	const struct wr_books *books = pool->books;

	for (size_t i = 0; i < books->adjustment_count; i++) {
		if (books->adjustments[i].payout == WR_NO_RECORD)
			pool->loose[pool->loose_count++] = (struct wr_dated){
				books->adjustments[i].day, books->order_count + i};
	}
	qsort(pool->loose, pool->loose_count, sizeof(*pool->loose), compare_dated);
	for (size_t i = 0; i < pool->loose_count; i++)
		pool->loose_due[i] =
			wr_terms_due(&books->terms, pool->loose[i].day, books->terms.longest_lag);
}

static int link_record(struct wr_pool *pool, size_t record, size_t payout)
{
	struct wr_need *need = &pool->needs[payout];
	int status = wr_set_append(&need->linked, pool->arena, record);

	if (status != WR_OK)
		return status;
	need->amount -= wr_pool_value(pool, record);
	if (record >= pool->books->order_count)
		return WR_OK;
	need->linked_orders++;
	if (pool->books->terms.one_day_per_payout && need->batch != pool->batch_of[record])
		need->batch = need->batch == WR_ANY_BATCH ? pool->batch_of[record] : WR_NO_BATCH;
	return WR_OK;
}

static int link_orders(struct wr_pool *pool, enum wr_link link)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < pool->books->order_count; i++) {
		const struct wr_order *order = &pool->books->orders[i];

		if (order->link != link || pool->is_taken[i])
			continue;
		pool->is_taken[i] = true;
		pool->linked_count++;
		pool->batches[pool->batch_of[i]].unlinked_count--;
		if (order->payout != WR_NO_RECORD)
			status = link_record(pool, i, order->payout);
	}
	wr_pool_advance(pool);
	return status;
}

int wr_pool_use_choices(struct wr_pool *pool)
{
	return link_orders(pool, WR_LINKED_BY_CHOICE);
}

int wr_pool_open(struct wr_pool *pool, struct wr_arena *arena, const struct wr_books *books)
{
	*pool = (struct wr_pool){
		.books = books,
		.arena = arena,
		.grain = wr_chance_grain(books),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.batch_of = wr_arena_array(arena, books->order_count, sizeof(size_t)),
		.needs = wr_arena_array(arena, books->payout_count, sizeof(struct wr_need)),
		.payouts = wr_arena_array(arena, books->payout_count, sizeof(struct wr_dated)),
		.loose = wr_arena_array(arena, books->adjustment_count, sizeof(struct wr_dated)),
		.loose_due = wr_arena_array(arena, books->adjustment_count, sizeof(wr_day)),
		.is_taken = wr_arena_array(arena, books->order_count + books->adjustment_count,
					   sizeof(bool)),
	};
	if (!pool->batch_of || !pool->needs || !pool->payouts || !pool->loose || !pool->loose_due ||
	    !pool->is_taken)
		return wr_no_memory();

	int status = sort_orders(pool);

	if (status == WR_OK)
		status = find_list_prices(pool);
	if (status != WR_OK)
		return status;
	sort_payouts(pool);
	sort_adjustments(pool);
	for (size_t i = 0; status == WR_OK && i < books->adjustment_count; i++) {
		if (books->adjustments[i].payout != WR_NO_RECORD)
			status = link_record(pool, books->order_count + i,
					     books->adjustments[i].payout);
	}
	return status == WR_OK ? link_orders(pool, WR_LINKED_BY_RECORD) : status;
}
