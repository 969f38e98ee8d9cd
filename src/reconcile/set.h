/* Sets of records, named by their places in the books. */
#ifndef WR_RECONCILE_SET_H
#define WR_RECONCILE_SET_H

#include "base/arena.h"

/* Places in one of the books' lists, ascending. */
struct wr_set {
	const size_t *items;
	size_t count;
};

/* Appends to a set that has grown from empty by this function alone. The caller keeps the order. */
int wr_set_append(struct wr_set *set, struct wr_arena *arena, size_t place);

/* Orders two size_t values, for qsort() and bsearch(). */
int wr_compare_places(const void *left, const void *right);

#endif
