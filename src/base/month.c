#include "base/month.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define EPOCH_YEAR 70 /* as struct tm counts */

int wr_month_of(int64_t time)
{
	time_t seconds = time / WR_SECOND;
	struct tm parts = {0};

	gmtime_r(&seconds, &parts);
	return (parts.tm_year - EPOCH_YEAR) * 12 + parts.tm_mon;
}

int64_t wr_month_start(int month)
{
	struct tm parts = {.tm_year = EPOCH_YEAR + month / 12, .tm_mon = month % 12, .tm_mday = 1};

	return timegm(&parts) * WR_SECOND;
}

const char *wr_month_format(char out[WR_MONTH_SIZE], int month)
{
	char start[WR_TIME_SIZE];

	memcpy(out, wr_time_format(start, wr_month_start(month)), WR_MONTH_SIZE - 1);
	out[WR_MONTH_SIZE - 1] = '\0';
	return out;
}

bool wr_month_parse(int *out, const char *text)
{
	char start[WR_TIME_SIZE];
	int64_t time = 0;

	snprintf(start, sizeof(start), "%.7s-01T00:00:00Z", text);
	if (strlen(text) != WR_MONTH_SIZE - 1 || !wr_time_parse(&time, start) || time < 0)
		return false;
	*out = wr_month_of(time);
	return true;
}
