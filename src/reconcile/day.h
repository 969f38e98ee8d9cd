/* Calendar dates, with no time of day and no zone. */
#ifndef WR_RECONCILE_DAY_H
#define WR_RECONCILE_DAY_H

#include <stdbool.h>
#include <stdint.h>

#define WR_DAY_SIZE 11

/* Counted from 1970-01-01. */
typedef int32_t wr_day;

/* False unless there is such a date, from 1970 to 2199. */
bool wr_day_of(wr_day *out, int year, int month, int day_of_month);

/* "2026-05-31". Returns `out`. */
const char *wr_day_text(char out[WR_DAY_SIZE], wr_day day);

#endif
