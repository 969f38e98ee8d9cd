/* Reads the line-based texts of this folder. After the first fault every call does nothing. */
#ifndef WR_TLOG_LINES_H
#define WR_TLOG_LINES_H

#include "tlog/note.h"

struct wr_lines {
	struct wr_arena *arena;
	const char *rest;
	int status; /* WR_OK, WR_REFUSED for a malformed line, or WR_NO_MEMORY */
};

/* Each takes one line, which must start with `prefix` and end in a newline. */
void wr_lines_expect(struct wr_lines *lines, const char *whole);
void wr_lines_number(int64_t *out, struct wr_lines *lines, const char *prefix);
void wr_lines_base64(struct wr_buffer *out, struct wr_lines *lines, const char *prefix);
void wr_lines_hash(struct wr_hash *out, struct wr_lines *lines);
void wr_lines_verifier(struct wr_verifier *out, struct wr_lines *lines, const char *prefix);

/* The status, with a message that says the text is not `what`. */
int wr_lines_finish(const struct wr_lines *lines, const char *what);

#endif
