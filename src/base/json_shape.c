#include "base/json_shape.h"

#include <string.h>

#include "base/text.h"

static const char *const descriptions[] = {
	[WR_SHAPE_TEXT] = "text",
	[WR_SHAPE_NAME] = "text of 1 to 256 bytes with no space at either end",
	[WR_SHAPE_COUNT] = "a whole number, zero or more",
	[WR_SHAPE_BOOLEAN] = "true or false",
	[WR_SHAPE_OBJECT] = "an object",
	[WR_SHAPE_LIST] = "a list",
	[WR_SHAPE_TEXT_LIST] = "a list of texts",
};

static bool is_name(const json_t *value)
{
	const char *text = json_string_value(value);
	size_t length = json_string_length(value);

	return length > 0 && length <= WR_NAME_MAX && !wr_text_is_space(text[0]) &&
	       !wr_text_is_space(text[length - 1]);
}

static bool to_count(int64_t *out, const json_t *value)
{
	if (json_is_string(value))
		return wr_text_to_count(out, json_string_value(value));
	*out = json_integer_value(value);
	return json_is_integer(value) && *out >= 0;
}

static bool is_text_list(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++) {
		if (!json_is_string(json_array_get(value, i)))
			return false;
	}
	return json_is_array(value);
}

static bool has_shape(const json_t *value, enum wr_shape shape)
{
	int64_t count;

	switch (shape) {
	case WR_SHAPE_ANY:
		return true;
	case WR_SHAPE_TEXT:
		return json_is_string(value);
	case WR_SHAPE_NAME:
		return is_name(value);
	case WR_SHAPE_COUNT:
		return to_count(&count, value);
	case WR_SHAPE_BOOLEAN:
		return json_is_boolean(value);
	case WR_SHAPE_OBJECT:
		return json_is_object(value);
	case WR_SHAPE_LIST:
		return json_is_array(value);
	case WR_SHAPE_TEXT_LIST:
		return is_text_list(value);
	}
	return false;
}

static int check_member(const char *name, const json_t *value, const struct wr_member *members,
			const char *what)
{
	for (const struct wr_member *member = members; member->name != NULL; member++) {
		if (strcmp(member->name, name) != 0)
			continue;
		if (json_is_null(value) || has_shape(value, member->shape))
			return WR_OK;
		return wr_fail(WR_INVALID, "\"%s\" in %s must be %s", name, what,
			       descriptions[member->shape]);
	}

	struct wr_suggestion suggestion = {.typed = name};

	for (const struct wr_member *member = members; member->name != NULL; member++)
		wr_suggestion_consider(&suggestion, member->name);
	return wr_fail(WR_INVALID, "unknown member \"%.80s\" in %s%s", name, what,
		       wr_suggestion_text(&suggestion));
}

int wr_json_check(const json_t *value, const struct wr_member *members, const char *what)
{
	const char *name;
	json_t *child;

	if (!json_is_object(value))
		return wr_fail(WR_INVALID, "%s must be a JSON object", what);

	json_object_foreach ((json_t *)value, name, child) {
		int status = check_member(name, child, members, what);

		if (status != WR_OK)
			return status;
	}
	for (const struct wr_member *member = members; member->name != NULL; member++) {
		if (member->required && wr_json_get(value, member->name) == NULL)
			return wr_fail(WR_INVALID, "%s needs \"%s\"", what, member->name);
	}
	return WR_OK;
}

int64_t wr_json_count(const json_t *object, const char *name, int64_t otherwise)
{
	int64_t count;

	return to_count(&count, wr_json_get(object, name)) ? count : otherwise;
}

int wr_json_word(int *out, const json_t *object, const char *name, const char *const *words)
{
	const char *word = wr_json_text(object, name);
	char choices[256];

	if (word == NULL)
		return WR_OK;

	int position = wr_text_find(words, word);

	if (position < 0) {
		return wr_fail(WR_INVALID, "\"%s\" must be %s, not \"%.80s\"", name,
			       wr_text_choices(choices, sizeof(choices), words), word);
	}
	*out = position;
	return WR_OK;
}
