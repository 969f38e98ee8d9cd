/* Calendar dates in UTC. */
#ifndef WR_BASE_DATE_H
#define WR_BASE_DATE_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a date such as "2026-12-25" as the instant at which it starts. */
bool wr_date_parse(int64_t *out, const char *text);

#endif
