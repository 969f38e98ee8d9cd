#include "foundry/op_history.h"

#include "base/date.h"
#include "base/time.h"

int wr_read_moment(int64_t *out, const json_t *input, const char *name, int64_t now)
{
	const char *text = wr_json_text(input, name);
	int64_t ago = 0;

	if (text == NULL || wr_time_parse(out, text) || wr_date_parse(out, text))
		return WR_OK;
	if (!wr_duration_parse(&ago, text))
		return wr_fail(WR_INVALID,
			       "\"%s\" must say how long ago, as in 7d, or when, as in 2027-01-04 "
			       "or 2027-01-04T09:30:00Z",
			       name);
	*out = ago < now ? now - ago : 0;
	return WR_OK;
}
