#include "reconcile/space.h"

#include "reconcile/chance.h"

static int64_t ceiling_of(const struct wr_pool *pool, size_t payout, struct wr_set adjustments)
{
	const struct wr_need *need = &pool->needs[payout];
	int64_t ceiling =
		need->amount +
		pool->books->terms.tolerance * (int64_t)(need->linked_orders + WR_MOST_CANDIDATES);

	for (size_t i = 0; i < adjustments.count; i++)
		ceiling -= wr_pool_value(pool, adjustments.items[i]);
	return ceiling;
}

static int gather_batch(struct wr_candidates *out, struct wr_arena *arena,
			const struct wr_batch *batch, int64_t ceiling)
{
	const struct wr_books *books = out->pool->books;
	int status = WR_OK;

	if (books->terms.one_day_per_payout && out->groups[out->group_count - 1].count > 0)
		out->group_count++;
	out->open_count += batch->open_count;
	for (size_t i = 0; status == WR_OK && i < batch->open_count && !out->is_over_limit; i++) {
		if (books->orders[batch->open[i]].net > ceiling)
			continue;
		status = wr_set_append(&out->groups[out->group_count - 1], arena, batch->open[i]);
		out->is_over_limit =
			++out->order_count + out->adjustment_count > WR_MOST_CANDIDATES;
	}
	return status;
}

int wr_candidates_within(struct wr_candidates *out, const struct wr_pool *pool,
			 struct wr_arena *arena, size_t payout, int64_t reach)
{
	const struct wr_need *need = &pool->needs[payout];
	wr_day settled = pool->books->payouts[payout].settled;
	struct wr_set adjustments = {0};
	int status = wr_pool_adjustments_due(&adjustments, pool, arena, settled, settled);

	*out = (struct wr_candidates){
		.pool = pool,
		.payout = payout,
		.groups = wr_arena_array(arena, need->end_batch - need->first_batch + 1,
					 sizeof(struct wr_set)),
		.group_count = 1,
		.adjustment_count = adjustments.count,
		.ceiling = ceiling_of(pool, payout, adjustments),
		.is_over_limit = adjustments.count > WR_MOST_CANDIDATES,
	};
	if (out->groups == NULL)
		return wr_no_memory();
	for (size_t i = need->first_batch; status == WR_OK && i < need->end_batch; i++) {
		if (wr_pool_may_draw(pool, payout, i))
			status = gather_batch(out, arena, &pool->batches[i], out->ceiling + reach);
	}
	if (out->is_over_limit)
		out->group_count = 0;
	for (size_t i = 0; i < out->group_count; i++) {
		for (size_t j = 0; status == WR_OK && j < adjustments.count; j++)
			status = wr_set_append(&out->groups[i], arena, adjustments.items[j]);
	}
	return status;
}

int wr_candidates_gather(struct wr_candidates *out, const struct wr_pool *pool,
			 struct wr_arena *arena, size_t payout)
{
	return wr_candidates_within(out, pool, arena, payout, WR_NEAR);
}

/* Starts a space whose candidates are `orders` and the payout's linked ones. */
static int begin(struct wr_space *out, struct wr_pool *pool, size_t payout, struct wr_set orders)
{
	struct wr_explanation all;
	int status = wr_pool_explain(&all, pool, payout, orders);

	if (status == WR_OK)
		*out = (struct wr_space){.universe = pool->books->order_count,
					 .candidates = all.orders,
					 .integrity = WR_SPACE_VALIDATED};
	return status;
}

static void reduce(struct wr_space *space, struct wr_reduction reduction)
{
	if (reduction.removed == 0)
		return;
	space->reductions[space->reduction_count++] = reduction;
	if (!reduction.is_deterministic)
		space->integrity = WR_SPACE_HEURISTIC;
}

/* Records the way from all orders down to the `open` ones that the payout may draw on. */
static void reduce_to_open(struct wr_space *space, const struct wr_pool *pool, size_t payout,
			   size_t open)
{
	const struct wr_need *need = &pool->needs[payout];
	size_t due = 0;

	for (size_t i = need->first_batch; i < need->end_batch; i++)
		due += pool->batches[i].unlinked_count;
	reduce(space, (struct wr_reduction){"references", pool->linked_count - need->linked_orders,
					    "linked to another payout", !pool->uses_choices});
	reduce(space, (struct wr_reduction){"calendar", space->universe - pool->linked_count - due,
					    "not due on the payout's date"});
	reduce(space, (struct wr_reduction){"claims", due - open,
					    "in another proof, on a day that it cannot draw on, "
					    "or worth nothing after fees"});
}

int wr_space_of_search(struct wr_space *out, struct wr_pool *pool, struct wr_arena *scratch,
		       const struct wr_candidates *candidates)
{
	struct wr_set orders = {0};
	int status = WR_OK;

	for (size_t i = 0; i < candidates->group_count; i++) {
		struct wr_set group = candidates->groups[i];

		for (size_t j = 0;
		     status == WR_OK && j + candidates->adjustment_count < group.count; j++) {
			if (wr_pool_value(pool, group.items[j]) <= candidates->ceiling)
				status = wr_set_append(&orders, scratch, group.items[j]);
		}
	}
	if (status == WR_OK)
		status = begin(out, pool, candidates->payout, orders);
	if (status != WR_OK)
		return status;

	size_t dropped = candidates->open_count - orders.count;

	reduce_to_open(out, pool, candidates->payout, candidates->open_count);
	if (candidates->is_over_limit)
		reduce(out, (struct wr_reduction){"limit", dropped, "too many to search"});
	else
		reduce(out,
		       (struct wr_reduction){"amount", dropped, "larger than the payout", true});
	return WR_OK;
}

int wr_space_of_batch(struct wr_space *out, struct wr_pool *pool, size_t payout, size_t batch)
{
	struct wr_set open = {pool->batches[batch].open, pool->batches[batch].open_count};
	int status = begin(out, pool, payout, open);

	if (status == WR_OK)
		reduce_to_open(out, pool, payout, open.count);
	return status;
}

int wr_space_of_links(struct wr_space *out, struct wr_pool *pool, size_t payout)
{
	int status = begin(out, pool, payout, (struct wr_set){0});

	if (status == WR_OK)
		reduce(out,
		       (struct wr_reduction){"references", out->universe - out->candidates.count,
					     "not linked to this payout", !pool->uses_choices});
	return status;
}
