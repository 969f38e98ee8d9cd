#include "reconcile/day.h"

#include <stdio.h>

#include "base/time.h"

static int leap_days_before(int year)
{
	return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

/* A thirteenth month starts the next year. */
static wr_day first_of(int year, int month)
{
	static const int days_before[] = {0,   31,  59,  90,  120, 151, 181,
					  212, 243, 273, 304, 334, 365};

	return 365 * (year - 1970) + days_before[month - 1] +
	       leap_days_before(month > 2 ? year + 1 : year) - leap_days_before(1970);
}

bool wr_day_of(wr_day *out, int year, int month, int day_of_month)
{
	if (year < 1970 || year > 2199 || month < 1 || month > 12 || day_of_month < 1)
		return false;
	*out = first_of(year, month) + day_of_month - 1;
	return *out < first_of(year, month + 1);
}

const char *wr_day_text(char out[WR_DAY_SIZE], wr_day day)
{
	char instant[WR_TIME_SIZE];

	snprintf(out, WR_DAY_SIZE, "%.10s", wr_time_format(instant, day * WR_DAY));
	return out;
}
