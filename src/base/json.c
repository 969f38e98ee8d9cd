#include "base/json.h"

#include <math.h>
#include <string.h>

#include "base/json_load.h"
#include "base/json_token.h"
#include "base/text.h"
#include "base/time.h"

static void release(void *value)
{
	json_decref(value);
}

json_t *wr_json_keep(struct wr_arena *arena, json_t *value)
{
	return value != NULL && wr_arena_defer(arena, release, value) ? value : NULL;
}

/* From 2^63 to 1e21 the canonical form of a double is an integer too wide to be read back. */
static bool is_too_wide(const json_t *value)
{
	double size = fabs(json_real_value(value));

	return size >= 0x1p63 && size < 1e21;
}

static int measure(bool *wide, json_t *value)
{
	const char *name;
	json_t *child;
	size_t index;
	int deepest = 0;

	if (json_is_object(value)) {
		json_object_foreach (value, name, child) {
			int depth = measure(wide, child);

			deepest = depth > deepest ? depth : deepest;
		}
		return deepest + 1;
	}
	if (json_is_array(value)) {
		json_array_foreach (value, index, child) {
			int depth = measure(wide, child);

			deepest = depth > deepest ? depth : deepest;
		}
		return deepest + 1;
	}
	if (json_is_real(value) && is_too_wide(value))
		*wide = true;
	return 0;
}

int wr_json_depth(const json_t *value)
{
	bool wide = false;

	return measure(&wide, (json_t *)value);
}

static int explain(const json_error_t *error, size_t first_line)
{
	if (json_error_code(error) == json_error_out_of_memory)
		return wr_no_memory();
	return wr_fail(WR_INVALID, "invalid JSON at line %zu, column %d: %s",
		       first_line + (size_t)error->line - 1, error->column, error->text);
}

int wr_json_parse_at(json_t **out, struct wr_arena *arena, const char *text, size_t length,
		     size_t first_line)
{
	json_error_t error;
	bool wide = false;
	json_t *value = wr_json_load(text, length, JSON_REJECT_DUPLICATES, &error);

	if (value == NULL)
		return explain(&error, first_line);
	if (wr_json_keep(arena, value) == NULL)
		return wr_no_memory();
	if (measure(&wide, value) > WR_JSON_MAX_DEPTH)
		return wr_fail(WR_INVALID, "invalid JSON: nested too deeply");
	if (wide)
		return wr_fail(WR_INVALID, "invalid JSON: " WR_JSON_TOO_WIDE);
	*out = value;
	return WR_OK;
}

int wr_json_parse(json_t **out, struct wr_arena *arena, const char *text, size_t length)
{
	return wr_json_parse_at(out, arena, text, length, 1);
}

json_t *wr_json_get(const json_t *object, const char *name)
{
	json_t *member = json_object_get(object, name);

	return json_is_null(member) ? NULL : member;
}

const char *wr_json_text(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name));
}

int64_t wr_json_integer(const json_t *object, const char *name, int64_t otherwise)
{
	const json_t *member = json_object_get(object, name);

	return json_is_integer(member) ? json_integer_value(member) : otherwise;
}

int64_t wr_json_time(const json_t *object, const char *name)
{
	const char *text = wr_json_text(object, name);
	int64_t time = 0;

	return text != NULL && wr_time_parse(&time, text) ? time : 0;
}

bool wr_json_to_decimal(struct wr_decimal *out, const json_t *value)
{
	if (json_is_string(value))
		return wr_decimal_parse(out, json_string_value(value));

	if (json_is_integer(value))
		wr_decimal_from_integer(out, json_integer_value(value));
	else if (json_is_real(value))
		wr_decimal_from_double(out, json_real_value(value));
	return json_is_number(value);
}

bool wr_json_is_true(const json_t *object, const char *name)
{
	return json_is_true(json_object_get(object, name));
}

int wr_json_position(const json_t *object, const char *name, const char *const *words)
{
	const char *word = wr_json_text(object, name);

	return word == NULL ? -1 : wr_text_find(words, word);
}

int wr_json_to_texts(struct wr_texts *out, struct wr_arena *arena, const json_t *list)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < json_array_size(list); i++) {
		const char *text = json_string_value(json_array_get(list, i));

		if (text != NULL)
			status = wr_texts_add(out, arena, text);
	}
	return status;
}

json_t *wr_json_from_texts(const struct wr_texts *texts)
{
	json_t *list = json_array();

	for (size_t i = 0; i < texts->count; i++) {
		if (json_array_append_new(list, json_string(texts->items[i])) != 0) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}
