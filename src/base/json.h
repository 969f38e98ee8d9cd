/* Reading JSON. Values are jansson's, and the arena that they were parsed into owns them. */
#ifndef WR_BASE_JSON_H
#define WR_BASE_JSON_H

#include <jansson.h>

#include "base/decimal.h"
#include "base/texts.h"

/* Deep enough for a proposal at its own limit inside a request or a payload. */
#define WR_JSON_MAX_DEPTH 72

/*
 * Parses one object or array. Duplicate keys, NUL characters, nesting past WR_JSON_MAX_DEPTH and
 * whole numbers that do not fit 64 bits are WR_INVALID, so what is accepted has a canonical form
 * that parses again. `first_line` is the line that the text starts on, for messages.
 */
int wr_json_parse_at(json_t **out, struct wr_arena *arena, const char *text, size_t length,
		     size_t first_line);
int wr_json_parse(json_t **out, struct wr_arena *arena, const char *text, size_t length);

/* Hands one reference to the arena and returns the value. Null if it was null or memory ran out. */
json_t *wr_json_keep(struct wr_arena *arena, json_t *value);

/* 0 for a scalar, 1 for a flat object or array, and so on. */
int wr_json_depth(const json_t *value);

/* A member, or null if it is absent or null. Any `object` that is not one has no members. */
json_t *wr_json_get(const json_t *object, const char *name);

/* A member if it is a string, or else null. */
const char *wr_json_text(const json_t *object, const char *name);

/* A member if it is an integer, or else `otherwise`. */
int64_t wr_json_integer(const json_t *object, const char *name, int64_t otherwise);

/* A member if it is an RFC 3339 time, or else 0. */
int64_t wr_json_time(const json_t *object, const char *name);

bool wr_json_is_true(const json_t *object, const char *name);

/* The position of a text member in a null-terminated list of words, ignoring case, or -1. */
int wr_json_position(const json_t *object, const char *name, const char *const *words);

/* Adds the strings in a list, which it borrows. Anything that is not a list has none. */
int wr_json_to_texts(struct wr_texts *out, struct wr_arena *arena, const json_t *list);

/* A new array, or null if memory runs out. */
json_t *wr_json_from_texts(const struct wr_texts *texts);

/* A number, or a string holding a plain decimal. False for anything else. */
bool wr_json_to_decimal(struct wr_decimal *out, const json_t *value);

#endif
