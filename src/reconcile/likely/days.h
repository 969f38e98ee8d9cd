/* The orders that no proof or link has taken, by capture day, and the pools that they make. */
#ifndef WR_RECONCILE_LIKELY_DAYS_H
#define WR_RECONCILE_LIKELY_DAYS_H

#include "reconcile/likely/puzzle.h"

struct wr_capture_day {
	wr_day day;
	wr_day usually_due;
	wr_day last_due;
	size_t captured; /* with the orders that are taken */
	const uint32_t *free;
	size_t free_count;
};

/* Ascending, and only days with a free order. Their lists of orders adjoin. */
struct wr_capture_days {
	struct wr_capture_day *items;
	size_t count;
	wr_day first_captured; /* of any order */
	wr_day first_settled;
	wr_day last_settled;
};

int wr_capture_days_find(struct wr_capture_days *out, struct wr_arena *arena,
			 const struct wr_likely_question *question);

/* The first day whose orders may still be paid on `settled`, or the count if there is none. */
size_t wr_capture_days_first_open(const struct wr_capture_days *days, wr_day settled);

/* Fills in a pool, but for its routes, from the days `first` to `last` inclusive. */
int wr_capture_days_pool(struct wr_puzzle_pool *out, struct wr_arena *arena,
			 const struct wr_puzzle *puzzle, const struct wr_capture_days *days,
			 size_t first, size_t last);

#endif
