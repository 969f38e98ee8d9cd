/*
 * Each function here takes a place in a copy of the text, whose closing quotes it turns into NULs.
 * It gives the place after what it read, or null for anything that is not in the usual form.
 */
#include <string.h>

#include "base/json_token.h"
#include "base/text.h"
#include "base/time.h"
#include "ledger/fields.h"

/* No number of this many digits overflows. */
#define MOST_DIGITS 18

/* The parser has rules of its own for some larger ones. */
#define PLAIN_REALS 1e18

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Whether every byte is printable ASCII, or DEL, and none is a backslash. */
static bool is_plain(const char *text, size_t length)
{
	uint64_t others = 0;

	for (size_t done = 0; done < length; done += sizeof(uint64_t)) {
		uint64_t bytes = EACH_BYTE(' ');

		if (length - done >= sizeof(bytes))
			memcpy(&bytes, text + done, sizeof(bytes));
		else
			memcpy(&bytes, text + done, length - done);

		/* A byte's top bit is set beyond ASCII, and by a borrow if it is below the other.
		 */
		others |= bytes | (bytes - EACH_BYTE(' ')) |
			  ((bytes ^ EACH_BYTE('\\')) - EACH_BYTE(1));
	}
	return (others & EACH_BYTE(0x80)) == 0;
}

static char *scan_text(const char **out, char *place)
{
	char *end = *place == '"' ? strchr(place + 1, '"') : NULL;

	if (end == NULL)
		return NULL;
	*end = '\0';
	*out = place + 1;
	return end + 1;
}

static char *scan_count(int64_t *out, char *place)
{
	int64_t count = 0;
	size_t length = 0;

	for (; length < MOST_DIGITS && place[length] >= '0' && place[length] <= '9'; length++)
		count = count * 10 + (place[length] - '0');
	*out = count;
	return length == 1 || (length > 1 && *place != '0') ? place + length : NULL;
}

static char *scan_real(double *out, char *place)
{
	struct wr_json_source source = {place, place + strlen(place)};
	json_t *number = wr_text_is_digit(*place) ? wr_json_take_number(&source) : NULL;

	*out = json_number_value(number);
	json_decref(number);
	wr_arena_free(&source.scratch);
	return number != NULL && *out < PLAIN_REALS ? place + (source.at - place) : NULL;
}

static char *scan_time(int64_t *out, char *place)
{
	const char *text = NULL;

	place = scan_text(&text, place);
	return place != NULL && wr_time_parse(out, text) ? place : NULL;
}

static char *scan_word(unsigned *out, char *place, const char *const *words)
{
	const char *text = NULL;

	place = scan_text(&text, place);
	for (unsigned i = 0; place != NULL && words[i] != NULL; i++) {
		if (words[i][0] == text[0] && strcmp(words[i], text) == 0) {
			*out = i;
			return place;
		}
	}
	return NULL;
}

static char *scan_flag(bool *out, char *place)
{
	*out = true;
	return wr_text_after(place, "true") != NULL ? place + strlen("true") : NULL;
}

static char *scan_texts(struct wr_texts *out, struct wr_arena *arena, char *place)
{
	if (*place != '[')
		return NULL;
	if (place[1] == ']')
		return place + 2;
	do {
		const char *text = NULL;

		place = scan_text(&text, place + 1);
		if (place == NULL || wr_texts_add(out, arena, text) != WR_OK)
			return NULL;
	} while (*place == ',');
	return *place == ']' ? place + 1 : NULL;
}

static char *scan_value(void *out, struct wr_arena *arena, const struct wr_field *field,
			char *place)
{
	switch (field->type) {
	case WR_FIELD_TEXT:
		return scan_text(out, place);
	case WR_FIELD_COUNT:
	case WR_FIELD_INTEGER:
		return scan_count(out, place);
	case WR_FIELD_REAL:
		return scan_real(out, place);
	case WR_FIELD_TIME:
		return scan_time(out, place);
	case WR_FIELD_WORD:
		return scan_word(out, place, field->words);
	case WR_FIELD_FLAG:
		return scan_flag(out, place);
	case WR_FIELD_TEXTS:
		return scan_texts(out, arena, place);
	case WR_FIELD_OBJECT:
		break;
	}
	return NULL;
}

/* The place is at the bracket or comma before a member. */
static char *scan_name(char *place, const char *name)
{
	if (place[1] != '"')
		return NULL;
	for (place += 2; *name != '\0'; name++, place++) {
		if (*place != *name)
			return NULL;
	}
	return place[0] == '"' && place[1] == ':' ? place + 2 : NULL;
}

/* Members must come in the table's order, so none can come twice. */
uint64_t wr_fields_scan(void *out, struct wr_arena *arena, const struct wr_field_table *fields,
			const char *text)
{
	size_t length = strlen(text);
	char *place =
		*text == '{' && is_plain(text, length) ? wr_arena_copy(arena, text, length) : NULL;
	uint64_t kinds = WR_ALL_KINDS;

	if (place == NULL)
		return 0;
	memset(out, 0, fields->size);
	for (size_t i = 0; i < fields->count; i++) {
		const struct wr_field *field = &fields->items[i];
		char *value = *place != '}' ? scan_name(place, field->name) : NULL;

		if (value == NULL) {
			kinds &= ~field->required_in;
			continue;
		}
		kinds &= field->required_in | field->optional_in;
		place = scan_value((char *)out + field->offset, arena, field, value);
		if (place == NULL || (*place != ',' && *place != '}'))
			return 0;
	}
	return strcmp(place, "}") == 0 ? kinds : 0;
}
