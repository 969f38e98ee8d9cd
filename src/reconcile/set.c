#include "reconcile/set.h"

int wr_set_append(struct wr_set *set, struct wr_arena *arena, size_t place)
{
	size_t *items = wr_arena_extend(arena, (size_t *)set->items, set->count, sizeof(*items));

	if (items == NULL)
		return wr_no_memory();
	items[set->count++] = place;
	set->items = items;
	return WR_OK;
}

int wr_compare_places(const void *left, const void *right)
{
	size_t first = *(const size_t *)left;
	size_t second = *(const size_t *)right;

	return (first > second) - (first < second);
}
