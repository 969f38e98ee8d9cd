#include "foundry/op_history.h"

#include "base/moment.h"

int wr_read_moment(int64_t *out, const json_t *input, const char *name, int64_t now)
{
	const char *text = wr_json_text(input, name);

	if (text == NULL)
		return WR_OK;
	if (!wr_moment_parse(out, text, now, 0))
		return wr_fail(WR_INVALID, "\"%s\" takes " WR_MOMENT_FORMS ", not \"%.80s\"", name,
			       text);
	*out = *out > 0 ? *out : 0;
	return WR_OK;
}
