#include "base/moment.h"

#include <stdio.h>

bool wr_moment_parse(int64_t *out, const char *text, int64_t now, int64_t within_day)
{
	char midnight[2 * WR_TIME_SIZE];
	int64_t ago = 0;

	if (wr_time_parse(out, text))
		return true;
	snprintf(midnight, sizeof(midnight), "%.20sT00:00:00Z", text);
	if (wr_time_parse(out, midnight)) {
		*out += within_day;
		return true;
	}
	if (!wr_duration_parse(&ago, text))
		return false;
	*out = now - ago;
	return true;
}
