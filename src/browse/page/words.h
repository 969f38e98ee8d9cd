/* Making what a page said fit to be shown and recorded. */
#ifndef WR_BROWSE_PAGE_WORDS_H
#define WR_BROWSE_PAGE_WORDS_H

#include "base/json.h"

/* Limits, in characters. */
#define WR_PAGE_REMARK 300
#define WR_PAGE_TEXT 8000

/*
 * UTF-8 `text` on one line, with each run of spaces and unseen characters as one space, cut to
 * `most` characters. Null if `text` is null or memory runs out.
 */
const char *wr_page_words(struct wr_arena *arena, const char *text, size_t most);

/* Whether a value is small and plain enough to go into a trace as it is. */
bool wr_page_value_fits(struct wr_arena *arena, const json_t *value);

/* A copy of the value if it fits, or else the start of its text. Null if memory runs out. */
const json_t *wr_page_value(struct wr_arena *arena, const json_t *value);

#endif
