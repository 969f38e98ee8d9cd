#include "base/moment.h"

#include "base/date.h"

bool wr_moment_parse(int64_t *out, const char *text, int64_t now, int64_t within_day)
{
	int64_t ago = 0;

	if (wr_time_parse(out, text))
		return true;
	if (wr_date_parse(out, text)) {
		*out += within_day;
		return true;
	}
	if (!wr_duration_parse(&ago, text))
		return false;
	*out = now - ago;
	return true;
}
