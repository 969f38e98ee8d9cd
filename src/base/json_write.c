#include "base/json_write.h"

#include <stdlib.h>
#include <string.h>

#include "base/time.h"

struct member {
	const char *name;
	const json_t *value;
};

static void write_escape(struct wr_buffer *out, char character)
{
	static const char plain[] = "\"\\\b\f\n\r\t";
	static const char escaped[] = "\"\\bfnrt";
	const char *found = strchr(plain, character);

	if (found != NULL)
		wr_buffer_add(out, (char[]){'\\', escaped[found - plain]}, 2);
	else
		wr_buffer_printf(out, "\\u%04x", (unsigned)character);
}

/* The number of bytes before the text's end or its first character that needs an escape. */
static size_t plain_length(const char *text)
{
	const char *end = text;

	while ((unsigned char)*end >= 0x20 && *end != '"' && *end != '\\')
		end++;
	return (size_t)(end - text);
}

static void write_quoted(struct wr_buffer *out, const char *text, size_t length)
{
	char *start = wr_buffer_grow(out, length + 2);

	if (start == NULL)
		return;
	start[0] = '"';
	memcpy(start + 1, text, length);
	start[length + 1] = '"';
}

/* RFC 8785, section 3.2.2.2. */
void wr_json_write_string(struct wr_buffer *out, const char *text)
{
	size_t length = plain_length(text);

	if (text[length] == '\0') {
		write_quoted(out, text, length);
		return;
	}
	wr_buffer_char(out, '"');
	for (; text[length] != '\0'; length = plain_length(text)) {
		wr_buffer_add(out, text, length);
		write_escape(out, text[length]);
		text += length + 1;
	}
	wr_buffer_add(out, text, length);
	wr_buffer_char(out, '"');
}

/* RFC 8785, section 3.2.2.3: as ECMAScript prints it, with an exponent only for extremes. */
static void write_double(struct wr_buffer *out, double number)
{
	struct wr_decimal value;

	wr_decimal_from_double(&value, number);

	int magnitude = wr_decimal_magnitude(&value);
	bool plain = magnitude > -6 && magnitude <= 21;

	if (!plain)
		wr_decimal_shift(&value, 1 - magnitude);
	wr_decimal_write(out, &value);
	if (!plain)
		wr_buffer_printf(out, "e%+d", magnitude - 1);
}

/*
 * RFC 8785, section 3.2.3, sorts by UTF-16 code units. That is the order of UTF-8 bytes, except
 * that U+E000 to U+FFFF, which start with EE or EF, come after the characters beyond U+FFFF.
 */
static int utf16_rank(char byte)
{
	int rank = (unsigned char)byte;

	return rank == 0xEE || rank == 0xEF ? rank + 0x100 : rank;
}

static int compare_members(const void *left_member, const void *right_member)
{
	const char *left = ((const struct member *)left_member)->name;
	const char *right = ((const struct member *)right_member)->name;

	while (*left != '\0' && *left == *right) {
		left++;
		right++;
	}
	return utf16_rank(*left) - utf16_rank(*right);
}

static void write_object(struct wr_buffer *out, const json_t *object)
{
	struct member *members =
		wr_arena_array(out->arena, json_object_size(object), sizeof(*members));
	size_t count = 0;
	const char *name;
	json_t *value;

	if (members == NULL) {
		out->failed = true;
		return;
	}
	json_object_foreach ((json_t *)object, name, value)
		members[count++] = (struct member){name, value};
	qsort(members, count, sizeof(*members), compare_members);

	wr_buffer_char(out, '{');
	for (size_t i = 0; i < count; i++) {
		wr_json_next(out);
		wr_json_write_string(out, members[i].name);
		wr_buffer_char(out, ':');
		wr_json_write(out, members[i].value);
	}
	wr_buffer_char(out, '}');
}

static void write_array(struct wr_buffer *out, const json_t *array)
{
	wr_buffer_char(out, '[');
	for (size_t i = 0; i < json_array_size(array); i++) {
		wr_json_next(out);
		wr_json_write(out, json_array_get(array, i));
	}
	wr_buffer_char(out, ']');
}

void wr_json_write(struct wr_buffer *out, const json_t *value)
{
	switch (json_typeof(value)) {
	case JSON_OBJECT:
		write_object(out, value);
		break;
	case JSON_ARRAY:
		write_array(out, value);
		break;
	case JSON_STRING:
		wr_json_write_string(out, json_string_value(value));
		break;
	case JSON_INTEGER:
		wr_buffer_integer(out, json_integer_value(value));
		break;
	case JSON_REAL:
		write_double(out, json_real_value(value));
		break;
	case JSON_TRUE:
		wr_buffer_text(out, "true");
		break;
	case JSON_FALSE:
		wr_buffer_text(out, "false");
		break;
	case JSON_NULL:
		wr_buffer_text(out, "null");
		break;
	}
}

int wr_json_canonical(const char **out, struct wr_arena *arena, const json_t *value)
{
	struct wr_buffer text = {.arena = arena};

	wr_json_write(&text, value);
	return wr_buffer_finish(out, &text);
}

void wr_json_next(struct wr_buffer *out)
{
	if (out->length == 0)
		return;

	char last = out->data[out->length - 1];

	if (last != '{' && last != '[')
		wr_buffer_char(out, ',');
}

void wr_json_key(struct wr_buffer *out, const char *name)
{
	wr_json_next(out);
	write_quoted(out, name, strlen(name));
	wr_buffer_char(out, ':');
}

void wr_json_open(struct wr_buffer *out, const char *name, char bracket)
{
	wr_json_key(out, name);
	wr_buffer_char(out, bracket);
}

void wr_json_put(struct wr_buffer *out, const char *name, const json_t *value)
{
	if (value == NULL)
		return;
	wr_json_key(out, name);
	wr_json_write(out, value);
}

void wr_json_put_raw(struct wr_buffer *out, const char *name, const char *json)
{
	if (json == NULL)
		return;
	wr_json_key(out, name);
	wr_buffer_text(out, json);
}

void wr_json_put_text(struct wr_buffer *out, const char *name, const char *text)
{
	if (text == NULL)
		return;
	wr_json_key(out, name);
	wr_json_write_string(out, text);
}

void wr_json_put_integer(struct wr_buffer *out, const char *name, int64_t value)
{
	wr_json_key(out, name);
	wr_buffer_integer(out, value);
}

void wr_json_put_bool(struct wr_buffer *out, const char *name, bool value)
{
	wr_json_put_raw(out, name, value ? "true" : "false");
}

void wr_json_open_named(struct wr_buffer *out, const char *name)
{
	wr_json_next(out);
	wr_json_write_string(out, name);
	wr_buffer_text(out, ":{");
}

void wr_json_put_decimal(struct wr_buffer *out, const char *name, const struct wr_decimal *value)
{
	wr_json_open(out, name, '"');
	wr_decimal_write(out, value);
	wr_buffer_char(out, '"');
}

void wr_json_put_time(struct wr_buffer *out, const char *name, int64_t time)
{
	char text[WR_TIME_SIZE];

	wr_json_put_text(out, name, wr_time_format(text, time));
}

void wr_json_put_texts(struct wr_buffer *out, const char *name, const struct wr_texts *texts)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < texts->count; i++) {
		wr_json_next(out);
		wr_json_write_string(out, texts->items[i]);
	}
	wr_buffer_char(out, ']');
}
