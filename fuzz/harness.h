/* What the fuzz targets share. docs/testing.md says how to run them. */
#ifndef WR_FUZZ_HARNESS_H
#define WR_FUZZ_HARNESS_H

#include <string.h>

#include "base/json.h"
#include "base/text.h"

struct fuzz_input {
	struct wr_arena *arena; /* freed after each input */
	const char *bytes;      /* with a NUL after them, and perhaps among them */
	size_t length;
};

/* Each target defines this. */
void fuzz_one(const struct fuzz_input *input);

/* Stops the run, as a crash does, unless the property holds. */
#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(#property, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *property, const char *file, int line);

/* Whether `status` is WR_OK. Otherwise it must blame the input, and have a message. */
bool fuzz_accepted(int status);

/* Whether the input is UTF-8 with no NUL, as text from a file or from JSON always is. */
bool fuzz_is_text(const struct fuzz_input *input);

/* Takes the text before the next line of "%%" off `*rest`, or all of it. */
const char *fuzz_next_part(const char **rest, struct wr_arena *arena);

/* Takes the next line off `*rest`. */
const char *fuzz_next_line(const char **rest, struct wr_arena *arena);

/* Null unless the text is JSON. */
json_t *fuzz_json(struct wr_arena *arena, const char *text);

const char *fuzz_canonical(struct wr_arena *arena, const json_t *value);

/* The path of a file in memory that holds `text`, until the arena is freed. */
const char *fuzz_file(struct wr_arena *arena, const char *text);

#endif
