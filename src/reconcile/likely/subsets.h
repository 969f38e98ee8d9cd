/* Lists the subsets of one size with a given sum, by meeting in the middle. */
#ifndef WR_RECONCILE_LIKELY_SUBSETS_H
#define WR_RECONCILE_LIKELY_SUBSETS_H

#include <stdint.h>

#include "base/arena.h"

#define WR_LARGEST_LISTED 16

/* Set the first four members and zero the rest, which holds tables that later calls reuse. */
struct wr_subset_tables {
	struct wr_arena *arena;
	const int64_t *amounts;
	size_t count;
	size_t most_rows; /* in one table; it also bounds the work of one call */

	struct wr_subset_table {
		struct wr_subset_row *rows;
		size_t count;
	} of_size[WR_LARGEST_LISTED / 2 + 1];
};

struct wr_subset_list {
	size_t size;
	int64_t least; /* sum */
	int64_t most;
	size_t room; /* in `subsets` */
	struct wr_listed_subset {
		uint16_t places[WR_LARGEST_LISTED]; /* ascending */
	} * subsets;

	size_t count;
	bool complete; /* false if there was too little room or too much work */
};

int wr_subsets_list(struct wr_subset_list *list, struct wr_subset_tables *tables);

#endif
