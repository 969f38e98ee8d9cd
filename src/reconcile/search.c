#include "reconcile/search.h"

#include <stdlib.h>

#include "reconcile/subset.h"

/* A search starts quick, and grows by this factor while its answer is still open. */
#define QUICK_SUMS (1 << 12)
#define THOROUGH_SUMS (1 << 16)
#define GROWTH 4
#define PLENTY_OF_MATCHES 16
#define WIDENING 16

struct search {
	const struct wr_candidates *candidates;
	struct wr_arena *arena;
	struct wr_subset_query query;
	int64_t target;
	struct wr_set group;
	size_t *members; /* room for any group */
	bool is_stopped;
	int status;

	struct wr_search_matches *matches;
	size_t enough;
	struct wr_near_sums *near;
	size_t small_size;
	double most_lambda;
	struct wr_set *nearest;
	int64_t nearest_gap;
};

int64_t wr_search_tolerance(const struct wr_candidates *candidates, size_t size)
{
	const struct wr_pool *pool = candidates->pool;

	return pool->books->terms.tolerance *
	       (int64_t)(size + pool->needs[candidates->payout].linked_orders);
}

/*
 * Visits the subsets within `reach` of the payout, and says if that was all. The latest day goes
 * first, since a payout on its usual date is the likeliest.
 */
static bool walk(struct search *search, int64_t reach)
{
	const struct wr_candidates *candidates = search->candidates;
	bool is_complete = !candidates->is_over_limit;

	search->target = candidates->pool->needs[candidates->payout].amount;
	search->query.low = search->target - reach;
	search->query.high = search->target + reach;
	search->query.context = search;
	search->is_stopped = false;
	for (size_t i = candidates->group_count; i-- > 0 && !search->is_stopped;) {
		struct wr_subset_outcome outcome;

		search->group = candidates->groups[i];
		search->members =
			wr_arena_array(search->arena, search->group.count, sizeof(size_t));
		search->query.count = search->group.count;
		search->query.values =
			wr_pool_values(candidates->pool, search->arena, search->group);
		if (search->members == NULL || search->query.values == NULL ||
		    wr_subsets(&outcome, &search->query) != WR_OK)
			search->status = wr_no_memory();
		if (search->status != WR_OK)
			return false;
		is_complete = is_complete && outcome.is_complete;
		if (!is_complete && search->matches != NULL &&
		    search->matches->count >= PLENTY_OF_MATCHES)
			search->is_stopped = true;
	}
	return is_complete;
}

/* Valid until the next subset of the same group. */
static struct wr_set members_of(const struct search *search, const struct wr_subset *subset)
{
	size_t count = 0;

	for (size_t i = 0; i < search->group.count; i++) {
		if (wr_subset_has(subset, i))
			search->members[count++] = search->group.items[i];
	}
	return (struct wr_set){search->members, count};
}

static bool visit_match(void *context, const struct wr_subset *subset)
{
	struct search *search = context;
	struct wr_search_matches *matches = search->matches;
	struct wr_set set = members_of(search, subset);
	size_t bytes = set.count * sizeof(size_t);

	if (!wr_pool_adds_up(search->candidates->pool, search->candidates->payout, set))
		return true;
	set.items = wr_arena_resize(search->arena, search->members, bytes, bytes);
	matches->sets = wr_arena_extend(search->arena, matches->sets, matches->count, sizeof(set));
	if (set.items == NULL || matches->sets == NULL) {
		search->status = wr_no_memory();
		return false;
	}
	matches->sets[matches->count++] = set;
	search->is_stopped = matches->count == search->enough;
	return !search->is_stopped;
}

/* Readies the next, more thorough walk, unless the last one settled the matter. */
static bool grow(struct search *search, bool is_complete)
{
	search->query.most_sums *= GROWTH;
	return !is_complete && !search->is_stopped && search->status == WR_OK &&
	       search->query.most_sums <= THOROUGH_SUMS;
}

int wr_search_matches(struct wr_search_matches *out, struct wr_arena *arena,
		      const struct wr_candidates *candidates, size_t enough)
{
	struct wr_search_matches found;
	struct search search = {candidates,
				arena,
				{.most_sums = QUICK_SUMS, .visit = visit_match},
				.matches = &found,
				.enough = enough};

	*out = (struct wr_search_matches){0};
	do {
		found = (struct wr_search_matches){0};
		found.is_complete =
			walk(&search, wr_search_tolerance(candidates, candidates->order_count));
		if (found.count >= out->count)
			*out = found;
	} while (grow(&search, found.is_complete));
	return search.status;
}

static bool visit_near(void *context, const struct wr_subset *subset)
{
	struct search *search = context;

	wr_chance_count(&search->near->all, subset->sum - search->target);
	if (wr_subset_size(subset) <= search->small_size)
		wr_chance_count(&search->near->small, subset->sum - search->target);
	search->is_stopped = wr_chance_even(&search->near->all) > search->most_lambda;
	return !search->is_stopped;
}

int wr_search_near(struct wr_near_sums *out, struct wr_arena *arena,
		   const struct wr_candidates *candidates, size_t size, double most)
{
	struct search search = {candidates,
				arena,
				{.most_sums = QUICK_SUMS, .visit = visit_near},
				.near = out,
				.small_size = size,
				.most_lambda = most};

	do {
		*out = (struct wr_near_sums){0};
		out->is_complete = walk(&search, WR_NEAR);
	} while (grow(&search, out->is_complete));
	return search.status;
}

static bool has_order(const struct search *search, const struct wr_subset *subset)
{
	const struct wr_candidates *candidates = search->candidates;
	bool has = candidates->pool->needs[candidates->payout].linked_orders > 0;

	for (size_t i = 0; !has && i + candidates->adjustment_count < search->group.count; i++)
		has = wr_subset_has(subset, i);
	return has;
}

static bool visit_nearest(void *context, const struct wr_subset *subset)
{
	struct search *search = context;
	int64_t gap = llabs(subset->sum - search->target);

	if (gap < search->nearest_gap && has_order(search, subset)) {
		search->nearest_gap = gap;
		*search->nearest = members_of(search, subset);
	}
	return true;
}

int wr_search_nearest(struct wr_set *out, struct wr_arena *arena,
		      const struct wr_candidates *candidates)
{
	struct search search = {candidates,
				arena,
				{.most_sums = THOROUGH_SUMS, .visit = visit_nearest},
				.nearest = out,
				.nearest_gap =
					llabs(candidates->pool->needs[candidates->payout].amount)};
	int64_t reach = 0;

	*out = (struct wr_set){0};
	while (search.status == WR_OK && reach < search.nearest_gap) {
		reach = reach < search.nearest_gap / WIDENING ? (reach + 1) * WIDENING
							      : search.nearest_gap;
		walk(&search, reach);
	}
	return search.status;
}

static void count_small(struct wr_small_matches *out, const struct wr_candidates *candidates,
			struct wr_set group)
{
	const struct wr_pool *pool = candidates->pool;
	int64_t target = pool->needs[candidates->payout].amount;
	int64_t reach = WR_NEAR + wr_search_tolerance(candidates, 2);
	int64_t values[WR_MOST_CANDIDATES];
	int64_t largest = 0;

	for (size_t i = 0; i < group.count; i++) {
		values[i] = wr_pool_value(pool, group.items[i]);
		wr_chance_count(&out->single_chance, values[i] - target);
		wr_chance_count(&out->chance, values[i] - target);
		if (wr_pool_adds_up(pool, candidates->payout,
				    (struct wr_set){&group.items[i], 1})) {
			out->singles++;
			out->single = group.items[i];
		}
		for (size_t j = 0; j < i && values[i] + largest + reach >= target; j++) {
			int64_t gap = values[i] + values[j] - target;

			if (llabs(gap) > reach)
				continue;

			size_t pair[] = {group.items[j], group.items[i]};

			wr_chance_count(&out->chance, gap);
			out->pairs +=
				wr_pool_adds_up(pool, candidates->payout, (struct wr_set){pair, 2});
		}
		largest = values[i] > largest ? values[i] : largest;
	}
}

struct wr_small_matches wr_search_small(const struct wr_candidates *candidates)
{
	struct wr_small_matches small = {0};

	for (size_t i = 0; i < candidates->group_count; i++)
		count_small(&small, candidates, candidates->groups[i]);
	return small;
}
