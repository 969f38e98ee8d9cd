/* The marks between which a page's words go to a model. */
#ifndef WR_BROWSE_MARKS_H
#define WR_BROWSE_MARKS_H

#include "base/buffer.h"

#define WR_MARK_OPENING "<page-data>\n"
#define WR_MARK_CLOSING "</page-data>"

/* Adds the first byte of a page's text, or a stand-in if it starts anything like a mark. */
void wr_marks_add_byte(struct wr_buffer *out, const char *text);

/* Adds lines between the marks. Null is no lines. */
void wr_marks_enclose(struct wr_buffer *out, const char *lines);

#endif
