/* Instants and durations, both as int64_t microseconds. Instants count from 1970 UTC. */
#ifndef WR_BASE_TIME_H
#define WR_BASE_TIME_H

#include <stdbool.h>
#include <stdint.h>

#define WR_MILLISECOND INT64_C(1000)
#define WR_SECOND (1000 * WR_MILLISECOND)
#define WR_MINUTE (60 * WR_SECOND)
#define WR_HOUR (60 * WR_MINUTE)
#define WR_DAY (24 * WR_HOUR)

/* "2026-12-25T10:05:00.000000Z" and its NUL. */
#define WR_TIME_SIZE 28

/* The wall clock. */
int64_t wr_time_now(void);

/* A clock that never steps, for time-outs. */
int64_t wr_time_steady(void);

void wr_time_sleep(int64_t duration);

/* RFC 3339 in UTC. A time outside the years 0 to 9999 becomes the nearest one. Returns `out`. */
const char *wr_time_format(char out[WR_TIME_SIZE], int64_t time);

/* RFC 3339, section 5.6, with a space allowed for the T. Digits past microseconds are dropped. */
bool wr_time_parse(int64_t *out, const char *text);

/* Whole numbers with units, such as "90s", "1h30m" or "5 minutes", up to 100 years. */
bool wr_duration_parse(int64_t *out, const char *text);

#endif
