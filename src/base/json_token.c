#include "base/json_token.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

#define BLOCK_SIZE 16
#define UNICODE_ESCAPE_SIZE 6 /* \uXXXX */
#define FIRST_HIGH_SURROGATE 0xD800
#define FIRST_LOW_SURROGATE 0xDC00
#define LAST_SURROGATE 0xDFFF

void *wr_json_source_fail(struct wr_json_source *source, enum json_error_code code,
			  const char *fault)
{
	if (source->fault == NULL) {
		source->code = code;
		source->fault = fault;
	}
	return NULL;
}

static void *malformed(struct wr_json_source *source, const char *fault)
{
	return wr_json_source_fail(source, json_error_invalid_syntax, fault);
}

static unsigned char is_special(char character)
{
	unsigned char byte = (unsigned char)character;

	return (byte < 0x20) | (byte >= 0x80) | (byte == '"') | (byte == '\\');
}

/* It has no branch and a fixed length, so that the compiler tests all its bytes at once. */
static bool is_plain_block(const char *block)
{
	unsigned char found = 0;

	for (size_t i = 0; i < BLOCK_SIZE; i++)
		found |= is_special(block[i]);
	return found == 0;
}

static const char *skip_plain(const char *at, const char *end)
{
	while (end - at >= BLOCK_SIZE && is_plain_block(at))
		at += BLOCK_SIZE;
	while (at < end && !is_special(*at))
		at++;
	return at;
}

/* Moves to the closing quote. Each escape is only noticed here, and checked when it is decoded. */
static bool find_closing_quote(bool *has_escapes, struct wr_json_source *source)
{
	for (;;) {
		const char *at = skip_plain(source->at, source->end);
		utf8proc_int32_t code = 0;

		source->at = at;
		if (at == source->end)
			return malformed(source, "a closing quote is missing");
		if (*at == '"')
			return true;
		if (*at == '\\') {
			*has_escapes = true;
			source->at +=
				at + 1 < source->end && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
			continue;
		}

		utf8proc_ssize_t width =
			utf8proc_iterate((const utf8proc_uint8_t *)at, source->end - at, &code);

		if (width < 0)
			return wr_json_source_fail(source, json_error_invalid_utf8,
						   "not UTF-8 text");
		if (code < 0x20)
			return malformed(source, "text holds a line break or another control "
						 "character; escape it, or close the quote");
		source->at += width;
	}
}

/* The number in \uXXXX, or -1 if that is not what comes next. */
static int32_t take_code_unit(struct wr_json_source *source)
{
	char digits[5] = "";

	if (source->end - source->at < UNICODE_ESCAPE_SIZE || memcmp(source->at, "\\u", 2) != 0)
		return -1;
	memcpy(digits, source->at + 2, 4);
	if (strspn(digits, "0123456789abcdefABCDEF") != 4)
		return -1;
	source->at += UNICODE_ESCAPE_SIZE;
	return (int32_t)strtol(digits, NULL, 16);
}

/* RFC 8259, section 7. Gives the character, or -1 for a bad escape or half a surrogate pair. */
static int32_t take_escape(struct wr_json_source *source)
{
	static const char letters[] = "\"\\/bfnrt";
	static const char meanings[] = "\"\\/\b\f\n\r\t";
	const char *letter = strchr(letters, source->at[1]);

	if (letter != NULL) {
		source->at += 2;
		return meanings[letter - letters];
	}

	int32_t first = take_code_unit(source);

	if (first < FIRST_HIGH_SURROGATE || first > LAST_SURROGATE)
		return first;

	int32_t second = take_code_unit(source);

	if (first >= FIRST_LOW_SURROGATE || second < FIRST_LOW_SURROGATE || second > LAST_SURROGATE)
		return -1;
	return 0x10000 + ((first - FIRST_HIGH_SURROGATE) << 10) + (second - FIRST_LOW_SURROGATE);
}

/* No escape is shorter than the bytes that it stands for. */
static const char *unescape(size_t *length, struct wr_json_source *source, const char *quote)
{
	char *text = wr_arena_alloc(&source->scratch, (size_t)(quote - source->at));

	if (text == NULL)
		return NULL;
	for (*length = 0; source->at < quote;) {
		if (*source->at != '\\') {
			text[(*length)++] = *source->at++;
			continue;
		}

		int32_t code = take_escape(source);

		if (code < 0)
			return malformed(source, "invalid escape or invalid Unicode; a backslash "
						 "itself is written as two");
		if (code == 0 && !(source->flags & JSON_ALLOW_NUL))
			return wr_json_source_fail(source, json_error_null_character,
						   "text may not hold the character U+0000");
		*length += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)text + *length);
	}
	return text;
}

const char *wr_json_take_string(size_t *length, struct wr_json_source *source)
{
	const char *text = ++source->at;
	bool has_escapes = false;

	if (!find_closing_quote(&has_escapes, source))
		return NULL;

	const char *quote = source->at;

	*length = (size_t)(quote - text);
	if (has_escapes) {
		source->at = text;
		text = unescape(length, source, quote);
	}
	if (text != NULL)
		source->at = quote + 1;
	return text;
}

static bool take_either(struct wr_json_source *source, char one, char other)
{
	bool is_next = source->at < source->end && (*source->at == one || *source->at == other);

	source->at += is_next;
	return is_next;
}

static bool take_digits(struct wr_json_source *source)
{
	const char *start = source->at;

	while (source->at < source->end && wr_text_is_digit(*source->at))
		source->at++;
	return source->at > start;
}

/* RFC 8259, section 6. */
static bool take_numeral(bool *is_whole, struct wr_json_source *source)
{
	take_either(source, '-', '-');

	const char *digits = source->at;

	if (!take_digits(source) || (digits[0] == '0' && source->at > digits + 1))
		return false;

	const char *whole_ends = source->at;

	if (take_either(source, '.', '.') && !take_digits(source))
		return false;
	if (take_either(source, 'e', 'E')) {
		take_either(source, '+', '-');
		if (!take_digits(source))
			return false;
	}
	*is_whole = source->at == whole_ends;
	return true;
}

static json_t *too_wide(struct wr_json_source *source)
{
	return wr_json_source_fail(source, json_error_numeric_overflow, WR_JSON_TOO_WIDE);
}

static json_t *make_integer(struct wr_json_source *source, const char *numeral)
{
	errno = 0;

	long long value = strtoll(numeral, NULL, 10);

	return errno == ERANGE ? too_wide(source) : json_integer(value);
}

/* A program that embeds the library may have set a locale whose decimal point is a comma. */
static json_t *make_real(struct wr_json_source *source, const char *numeral)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

	if (plain == (locale_t)0)
		return NULL;

	double value = strtod_l(numeral, NULL, plain);

	freelocale(plain);
	return isinf(value) ? too_wide(source) : json_real(value);
}

json_t *wr_json_take_number(struct wr_json_source *source)
{
	const char *start = source->at;
	char usual[32];
	bool is_whole = false;

	if (!take_numeral(&is_whole, source))
		return malformed(source, "not a JSON number; write it as in 12, -0.5 or 1e6");

	size_t length = (size_t)(source->at - start);
	char *numeral =
		length < sizeof(usual) ? usual : wr_arena_alloc(&source->scratch, length + 1);

	if (numeral == NULL)
		return NULL;
	memcpy(numeral, start, length);
	numeral[length] = '\0';
	if (is_whole && !(source->flags & JSON_DECODE_INT_AS_REAL))
		return make_integer(source, numeral);
	return make_real(source, numeral);
}
