/* The origins that a run may be on. */
#ifndef WR_BROWSE_ORIGINS_H
#define WR_BROWSE_ORIGINS_H

#include "base/texts.h"

/* A URL's origin as a browser spells it. WR_INVALID unless it is HTTP or HTTPS. */
int wr_origin_of(const char **out, struct wr_arena *arena, const char *url);

/* The same for what a user typed as a pattern: `*`, or an origin that may have `*` in it. */
int wr_origin_pattern(const char **out, struct wr_arena *arena, const char *typed);

/* An empty list allows any origin of the web. */
bool wr_origin_is_allowed(const struct wr_texts *patterns, const char *origin);

#endif
