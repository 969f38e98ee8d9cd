/* Checking that an input object has the members that an operation expects. */
#ifndef WR_BASE_JSON_SHAPE_H
#define WR_BASE_JSON_SHAPE_H

#include "base/json.h"

/* What a member of an input object must be. Null always counts as absent. */
enum wr_shape {
	WR_SHAPE_ANY,
	WR_SHAPE_TEXT,
	WR_SHAPE_NAME,  /* text of 1 to WR_NAME_MAX bytes with no space at either end */
	WR_SHAPE_COUNT, /* a whole number from 0, or its digits as text, as in a query string */
	WR_SHAPE_BOOLEAN,
	WR_SHAPE_OBJECT,
	WR_SHAPE_LIST,
	WR_SHAPE_TEXT_LIST,
};

#define WR_NAME_MAX 256

struct wr_member {
	const char *name; /* null ends a list of members */
	enum wr_shape shape;
	bool required;
};

/*
 * WR_INVALID unless `value` is an object with only these members, each of its shape. `what` names
 * the object in messages, as in "a proposal".
 */
int wr_json_check(const json_t *value, const struct wr_member *members, const char *what);

/* A member that passed as WR_SHAPE_COUNT, or `otherwise` if it is absent. */
int64_t wr_json_count(const json_t *object, const char *name, int64_t otherwise);

/*
 * The position of a text member in a null-terminated list of words, ignoring case. An absent
 * member leaves `out` alone, and any other word is WR_INVALID.
 */
int wr_json_word(int *out, const json_t *object, const char *name, const char *const *words);

#endif
