/* Calendar months in UTC, each as the count of months since January 1970. */
#ifndef WR_BASE_MONTH_H
#define WR_BASE_MONTH_H

#include "base/time.h"

/* "2026-12" and its NUL. */
#define WR_MONTH_SIZE 8

int wr_month_of(int64_t time);
int64_t wr_month_start(int month);

/* Returns `out`. */
const char *wr_month_format(char out[WR_MONTH_SIZE], int month);

/* Takes only the form that wr_month_format() gives, from 1970 on. */
bool wr_month_parse(int *out, const char *text);

#endif
