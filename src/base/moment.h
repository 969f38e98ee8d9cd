/* An instant as a person names it in a filter: a time, a day, or how long ago. */
#ifndef WR_BASE_MOMENT_H
#define WR_BASE_MOMENT_H

#include "base/time.h"

/* What wr_moment_parse() takes, for messages. */
#define WR_MOMENT_FORMS                                                                            \
	"a day such as 2026-12-25, a time with its zone such as 2026-12-25T10:00:00Z, or how "     \
	"long ago, such as 7d"

/* A duration counts back from `now`. A bare day is in UTC, and `within_day` is added to it. */
bool wr_moment_parse(int64_t *out, const char *text, int64_t now, int64_t within_day);

#endif
