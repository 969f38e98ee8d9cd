/* The strings and numbers of a JSON text, for json_load.c. */
#ifndef WR_BASE_JSON_TOKEN_H
#define WR_BASE_JSON_TOKEN_H

#include <jansson.h>

#include "base/arena.h"

#define WR_JSON_TOO_WIDE "a number does not fit 64 bits; send it as text"

struct wr_json_source {
	const char *at;
	const char *end;
	size_t flags;
	struct wr_arena scratch;

	const char *fault; /* what is wrong at `at`, or null */
	enum json_error_code code;
};

/* Keeps the first fault. Returns null, for its caller to return. */
void *wr_json_source_fail(struct wr_json_source *source, enum json_error_code code,
			  const char *fault);

/*
 * Each starts at its token's first character, moves past its last, and gives null on a fault. The
 * bytes of a string are valid UTF-8 with no terminator, and last as long as the source.
 */
const char *wr_json_take_string(size_t *length, struct wr_json_source *source);
json_t *wr_json_take_number(struct wr_json_source *source);

#endif
