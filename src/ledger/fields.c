#include "ledger/fields.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"

static bool belongs_to(const struct wr_field *field, uint64_t kind)
{
	return ((field->required_in | field->optional_in) & kind) != 0;
}

static void put_real(struct wr_buffer *out, const char *name, double value)
{
	json_t *real = json_real(value);

	if (real == NULL)
		out->failed = true;
	wr_json_put(out, name, real);
	json_decref(real);
}

static void write_field(struct wr_buffer *out, const struct wr_field *field, const void *value,
			bool required)
{
	switch (field->type) {
	case WR_FIELD_TEXT:
		wr_json_put_text(out, field->name, *(const char *const *)value);
		break;
	case WR_FIELD_COUNT:
	case WR_FIELD_INTEGER:
		if (required || *(const int64_t *)value != 0)
			wr_json_put_integer(out, field->name, *(const int64_t *)value);
		break;
	case WR_FIELD_REAL:
		if (required || *(const double *)value != 0)
			put_real(out, field->name, *(const double *)value);
		break;
	case WR_FIELD_TIME:
		if (required || *(const int64_t *)value != 0)
			wr_json_put_time(out, field->name, *(const int64_t *)value);
		break;
	case WR_FIELD_WORD:
		if (required || *(const unsigned *)value != 0)
			wr_json_put_text(out, field->name, field->words[*(const unsigned *)value]);
		break;
	case WR_FIELD_FLAG:
		if (*(const bool *)value)
			wr_json_put_bool(out, field->name, true);
		break;
	case WR_FIELD_TEXTS:
		if (required || ((const struct wr_texts *)value)->count > 0)
			wr_json_put_texts(out, field->name, value);
		break;
	case WR_FIELD_OBJECT:
		wr_json_put(out, field->name, *(const json_t *const *)value);
		break;
	}
}

void wr_fields_write(struct wr_buffer *out, const struct wr_field_table *fields, const void *record,
		     uint64_t kind)
{
	wr_buffer_char(out, '{');
	for (size_t i = 0; i < fields->count; i++) {
		const struct wr_field *field = &fields->items[i];

		if (belongs_to(field, kind))
			write_field(out, field, (const char *)record + field->offset,
				    (field->required_in & kind) != 0);
	}
	wr_buffer_char(out, '}');
}

void wr_fields_copy(void *out, const struct wr_field_table *fields, const void *record,
		    uint64_t kind)
{
	static const size_t sizes[] = {
		[WR_FIELD_TEXT] = sizeof(char *),     [WR_FIELD_COUNT] = sizeof(int64_t),
		[WR_FIELD_INTEGER] = sizeof(int64_t), [WR_FIELD_REAL] = sizeof(double),
		[WR_FIELD_TIME] = sizeof(int64_t),    [WR_FIELD_WORD] = sizeof(unsigned),
		[WR_FIELD_FLAG] = sizeof(bool),       [WR_FIELD_TEXTS] = sizeof(struct wr_texts),
		[WR_FIELD_OBJECT] = sizeof(void *),
	};

	memset(out, 0, fields->size);
	for (size_t i = 0; i < fields->count; i++) {
		const struct wr_field *field = &fields->items[i];

		if (belongs_to(field, kind))
			memcpy((char *)out + field->offset, (const char *)record + field->offset,
			       sizes[field->type]);
	}
}

static int read_texts(struct wr_texts *out, struct wr_arena *arena, const json_t *list)
{
	int status = json_is_array(list) ? WR_OK : WR_DAMAGED;

	for (size_t i = 0; status == WR_OK && i < json_array_size(list); i++) {
		const char *text = json_string_value(json_array_get(list, i));

		status = text == NULL ? WR_DAMAGED : wr_texts_add(out, arena, text);
	}
	return status;
}

static int damaged_unless(bool is_sound)
{
	return is_sound ? WR_OK : WR_DAMAGED;
}

static int read_field(void *out, struct wr_arena *arena, const struct wr_field *field,
		      const json_t *value)
{
	const char *text = json_string_value(value);
	int position;

	switch (field->type) {
	case WR_FIELD_TEXT:
		*(const char **)out = text;
		return damaged_unless(text != NULL);
	case WR_FIELD_COUNT:
		*(int64_t *)out = json_integer_value(value);
		return damaged_unless(json_is_integer(value) && json_integer_value(value) >= 0);
	case WR_FIELD_INTEGER:
		*(int64_t *)out = json_integer_value(value);
		return damaged_unless(json_is_integer(value));
	case WR_FIELD_REAL:
		*(double *)out = json_number_value(value);
		return damaged_unless(json_is_number(value));
	case WR_FIELD_TIME:
		return damaged_unless(text != NULL && wr_time_parse(out, text));
	case WR_FIELD_WORD:
		position = text == NULL ? -1 : wr_text_find(field->words, text);
		*(unsigned *)out = position < 0 ? 0 : (unsigned)position;
		return damaged_unless(position >= 0);
	case WR_FIELD_FLAG:
		*(bool *)out = true;
		return damaged_unless(json_is_true(value));
	case WR_FIELD_TEXTS:
		return read_texts(out, arena, value);
	case WR_FIELD_OBJECT:
		*(const json_t **)out = value;
		return damaged_unless(json_is_object(value));
	}
	return WR_DAMAGED;
}

int wr_fields_read(void *out, struct wr_arena *arena, const struct wr_field_table *fields,
		   const json_t *object, uint64_t kind)
{
	memset(out, 0, fields->size);
	for (size_t i = 0; i < fields->count; i++) {
		const struct wr_field *field = &fields->items[i];
		const json_t *value =
			belongs_to(field, kind) ? json_object_get(object, field->name) : NULL;
		int status = WR_OK;

		if (value != NULL || (field->required_in & kind) != 0)
			status = read_field((char *)out + field->offset, arena, field, value);
		if (status == WR_DAMAGED)
			return wr_fail(status, "its \"%s\" is missing or malformed", field->name);
		if (status != WR_OK)
			return status;
	}
	return WR_OK;
}
