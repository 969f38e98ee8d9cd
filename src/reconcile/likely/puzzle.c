#include "reconcile/likely/puzzle.h"

#include <math.h>
#include <stdlib.h>

#include "reconcile/likely/days.h"

#define MOST_POOL_DAYS 7
#define MOST_DAY_ROUTES 600  /* beyond this a day's total says nothing, and costs much to weigh */
#define MOST_LOOSE_RECORDS 4 /* adjustments without a payout that one claim may try */
#define LOOSE_RECORD_DAYS 7  /* how long after its date such a record may be deducted */
#define MOST_OVERDRAWN 5.0   /* mean orders */

/* The chance that a payout due from earlier days has no order here. */
#define BEFORE_THE_BOOKS 0.5

/* What records and proofs say of a payout. */
struct known {
	bool proved;
	int64_t amount;
	size_t linked;
	wr_day first_linked;
	wr_day last_linked;
};

struct builder {
	struct wr_puzzle *puzzle;
	struct wr_arena *arena;
	bool spanning;
	struct wr_capture_days days;
	struct known *known;
	struct wr_adjustment *loose; /* by date */
	size_t loose_count;
	size_t loose_dated; /* those dated up to the claim in hand */
};

static void note_orders(struct known *known, const struct wr_likely_question *question)
{
	for (size_t i = 0; i < question->books->order_count; i++) {
		const struct wr_order *order = &question->books->orders[i];

		if (question->proved_in != NULL && question->proved_in[i] != WR_NO_RECORD) {
			known[question->proved_in[i]].proved = true;
		} else if (order->link != WR_UNLINKED && order->payout != WR_NO_RECORD) {
			struct known *payout = &known[order->payout];

			if (payout->linked == 0 || order->captured < payout->first_linked)
				payout->first_linked = order->captured;
			if (payout->linked == 0 || order->captured > payout->last_linked)
				payout->last_linked = order->captured;
			payout->linked++;
			payout->amount -= order->net;
		}
	}
}

static int by_record_date(const void *left, const void *right)
{
	const struct wr_adjustment *a = left;
	const struct wr_adjustment *b = right;

	if (a->day != b->day)
		return a->day < b->day ? -1 : 1;
	return (a->amount > b->amount) - (a->amount < b->amount);
}

static void note_adjustments(struct builder *builder, const struct wr_books *books)
{
	for (size_t i = 0; i < books->adjustment_count; i++) {
		const struct wr_adjustment *record = &books->adjustments[i];

		if (record->payout == WR_NO_RECORD)
			builder->loose[builder->loose_count++] = *record;
		else
			builder->known[record->payout].amount += record->amount;
	}
	qsort(builder->loose, builder->loose_count, sizeof(*builder->loose), by_record_date);
}

static int by_settlement(const void *left, const void *right, void *context)
{
	const struct wr_payout *payouts = context;
	size_t a = ((const struct wr_puzzle_claim *)left)->payout;
	size_t b = ((const struct wr_puzzle_claim *)right)->payout;

	if (payouts[a].settled != payouts[b].settled)
		return payouts[a].settled < payouts[b].settled ? -1 : 1;
	return (a > b) - (a < b);
}

static void list_claims(struct builder *builder)
{
	struct wr_puzzle *puzzle = builder->puzzle;

	for (size_t i = 0; i < puzzle->books->payout_count; i++) {
		builder->known[i].amount += puzzle->books->payouts[i].net;
		if (!builder->known[i].proved)
			puzzle->claims[puzzle->claim_count++].payout = i;
	}
	qsort_r(puzzle->claims, puzzle->claim_count, sizeof(*puzzle->claims), by_settlement,
		puzzle->books->payouts);
}

/* Adds the route as it is, and again for each recent adjustment that names no payout. */
static int add_routes(struct builder *builder, struct wr_route route)
{
	struct wr_puzzle_claim *claim = &builder->puzzle->claims[route.claim];
	wr_day settled = builder->puzzle->books->payouts[claim->payout].settled;

	for (size_t back = 0; back <= MOST_LOOSE_RECORDS && back <= builder->loose_dated; back++) {
		struct wr_route added = route;

		if (back > 0) {
			const struct wr_adjustment *record =
				&builder->loose[builder->loose_dated - back];

			if (settled - record->day > LOOSE_RECORD_DAYS)
				break;
			added.amount += record->amount;
			added.prior /= 2 * MOST_LOOSE_RECORDS;
		}
		claim->routes = wr_arena_extend(builder->arena, claim->routes, claim->route_count,
						sizeof(route));
		if (claim->routes == NULL)
			return wr_no_memory();
		claim->routes[claim->route_count++] = added;
	}
	return WR_OK;
}

/* Adds a route to each pool that ends on day `last` and starts no earlier than day `open`. */
static int add_spans(struct builder *builder, struct wr_route route, size_t open, size_t last)
{
	size_t spans = builder->spanning ? MOST_POOL_DAYS : 1;
	int status = WR_OK;

	if (spans > last - open + 1)
		spans = last - open + 1;
	route.prior /= (double)spans;
	for (size_t span = 0; span < spans && status == WR_OK; span++) {
		route.pool = span * builder->days.count + last;

		struct wr_puzzle_pool *pool = &builder->puzzle->pools[route.pool];

		if (pool->count == 0)
			status = wr_capture_days_pool(pool, builder->arena, builder->puzzle,
						      &builder->days, last - span, last);
		if (status == WR_OK)
			status = add_routes(builder, route);
	}
	return status;
}

/* The weight of a claim taking no free order: its links are all, or its orders are missing. */
static double weigh_none(const struct builder *builder, const struct wr_route *route,
			 wr_day settled)
{
	const struct wr_puzzle *puzzle = builder->puzzle;
	const struct wr_terms *terms = &puzzle->books->terms;
	wr_day due_before = wr_terms_due(terms, builder->days.first_captured - 1, terms->usual_lag);
	double chance = due_before >= settled ? BEFORE_THE_BOOKS : puzzle->model->absent;
	double mean = puzzle->amounts.mean;
	double size = fmin(fabs((double)route->amount) / mean + 1, WR_MOST_RECORDS);

	if (route->linked > 0)
		return wr_puzzle_fit(puzzle, route, false, 0, -route->amount);
	return chance * wr_model_size(puzzle->model, false, WR_ADDS_UP, (size_t)size) / mean;
}

static int route_claim(struct builder *builder, size_t index)
{
	const struct wr_puzzle *puzzle = builder->puzzle;
	const struct wr_terms *terms = &puzzle->books->terms;
	struct wr_puzzle_claim *claim = &puzzle->claims[index];
	const struct known *known = &builder->known[claim->payout];
	wr_day settled = puzzle->books->payouts[claim->payout].settled;
	struct wr_route route = {.claim = index, .amount = known->amount, .linked = known->linked};
	bool day_is_known = !builder->spanning && known->linked > 0 &&
			    known->first_linked == known->last_linked;
	size_t open = wr_capture_days_first_open(&builder->days, settled);
	int status = WR_OK;

	while (builder->loose_dated < builder->loose_count &&
	       builder->loose[builder->loose_dated].day <= settled)
		builder->loose_dated++;
	claim->none.log_weight = log(weigh_none(builder, &route, settled));
	for (size_t i = open; i < builder->days.count && status == WR_OK; i++) {
		const struct wr_capture_day *day = &builder->days.items[i];
		int delay = wr_model_delay_between(terms, day->day, settled);

		if (day->usually_due > settled)
			break;
		if (delay < 0 || (day_is_known && day->day != known->first_linked))
			continue;
		route.late = delay > 0;
		route.prior = day_is_known ? 1
					   : wr_model_delay(puzzle->model, delay,
							    terms->longest_lag - terms->usual_lag);
		status = add_spans(builder, route, open, i);
	}
	return status;
}

static int index_routes(struct wr_puzzle *puzzle, struct wr_arena *arena)
{
	for (size_t i = 0; i < puzzle->claim_count; i++) {
		for (size_t j = 0; j < puzzle->claims[i].route_count; j++) {
			struct wr_route *route = &puzzle->claims[i].routes[j];
			struct wr_puzzle_pool *pool = &puzzle->pools[route->pool];

			pool->routes = wr_arena_extend(arena, pool->routes, pool->route_count,
						       sizeof(struct wr_route *));
			if (pool->routes == NULL)
				return wr_no_memory();
			pool->routes[pool->route_count++] = route;
			if (pool->route_count > MOST_DAY_ROUTES)
				puzzle->whole_days = false;
		}
	}
	return WR_OK;
}

int wr_puzzle_set(struct wr_puzzle *out, struct wr_arena *arena,
		  const struct wr_likely_question *question, bool spanning)
{
	const struct wr_books *books = question->books;
	struct builder builder = {out, arena, spanning};

	*out = (struct wr_puzzle){books, question->model, wr_amounts_of_books(books)};
	out->whole_days = !spanning;
	out->most_overdrawn = (int64_t)(MOST_OVERDRAWN * out->amounts.mean);

	int status = wr_capture_days_find(&builder.days, arena, question);

	if (status == WR_OK)
		status = wr_amounts_grain(&out->grain, arena, books);
	if (status != WR_OK)
		return status;
	out->pool_count = builder.days.count * (spanning ? MOST_POOL_DAYS : 1);
	out->pools = wr_arena_array(arena, out->pool_count, sizeof(*out->pools));
	out->claims = wr_arena_array(arena, books->payout_count, sizeof(*out->claims));
	builder.known = wr_arena_array(arena, books->payout_count, sizeof(*builder.known));
	builder.loose = wr_arena_array(arena, books->adjustment_count, sizeof(*builder.loose));
	if (out->pools == NULL || out->claims == NULL || builder.known == NULL ||
	    builder.loose == NULL)
		return wr_no_memory();
	note_orders(builder.known, question);
	note_adjustments(&builder, books);
	list_claims(&builder);
	for (size_t i = 0; i < out->claim_count && status == WR_OK; i++)
		status = route_claim(&builder, i);
	return status == WR_OK ? index_routes(out, arena) : status;
}
