#include "base/date.h"

#include <stdio.h>
#include <string.h>

#include "base/time.h"

bool wr_date_parse(int64_t *out, const char *text)
{
	char midnight[WR_TIME_SIZE];

	snprintf(midnight, sizeof(midnight), "%.10sT00:00:00Z", text);
	return strlen(text) == strlen("2026-12-25") && wr_time_parse(out, midnight);
}
