/*
 * jansson's own parser reads a byte at a time through a callback, which costs a redemption more
 * than all its checks. It also misreads text when memory runs out (its issue 362).
 *
 * A function here that gives null without a fault has run out of memory.
 */
#include "base/json_load.h"

#include <stdio.h>
#include <string.h>

#include "base/json_token.h"
#include "base/text.h"

#define LONGEST_QUOTED_NAME 80

static json_t *take_value(struct wr_json_source *source, int depth);

static void *expected(struct wr_json_source *source, const char *fault)
{
	return wr_json_source_fail(source, json_error_invalid_syntax, fault);
}

/* The next character that is not a space, or NUL at the end. */
static char peek(struct wr_json_source *source)
{
	while (source->at < source->end && *source->at <= ' ' && wr_text_is_space(*source->at))
		source->at++;
	if (source->at == source->end)
		return '\0';
	return *source->at;
}

static bool take(struct wr_json_source *source, char wanted)
{
	bool is_next = peek(source) == wanted;

	source->at += is_next;
	return is_next;
}

static bool take_word(struct wr_json_source *source, const char *word)
{
	size_t length = strlen(word);
	bool is_next = (size_t)(source->end - source->at) >= length &&
		       memcmp(source->at, word, length) == 0;

	source->at += is_next ? length : 0;
	return is_next;
}

/* `spelling` is the name as the text has it, with its quotes. */
static bool refuse_duplicate(struct wr_json_source *source, const char *spelling, size_t length)
{
	int shown = length <= LONGEST_QUOTED_NAME ? (int)length : 0;
	const char *fault = wr_arena_printf(&source->scratch, "duplicate object key%s%.*s",
					    shown > 0 ? " " : "", shown, spelling);

	source->at = spelling;
	return wr_json_source_fail(source, json_error_duplicate_key, fault);
}

static const char *why_no_name(char next)
{
	if (next == '}')
		return "expected a name; is there a trailing comma?";
	if (wr_text_is_digit(next))
		return "expected a name; a number has no comma in it, as in 1380.25";
	return "expected a name in straight double quotes, with only plain spaces before it";
}

static bool take_member(json_t *object, struct wr_json_source *source, int depth)
{
	size_t count = json_object_size(object);
	size_t length = 0;

	if (peek(source) != '"')
		return expected(source, why_no_name(peek(source)));

	const char *spelling = source->at;
	const char *name = wr_json_take_string(&length, source);
	size_t spelt_length = (size_t)(source->at - spelling);

	if (name == NULL)
		return false;
	if ((source->flags & JSON_ALLOW_NUL) && memchr(name, '\0', length) != NULL)
		return wr_json_source_fail(source, json_error_null_byte_in_key,
					   "a name may not hold the character U+0000");
	if (!take(source, ':'))
		return expected(source, "expected a colon");
	if (json_object_setn_new_nocheck(object, name, length, take_value(source, depth)) != 0)
		return false;
	if (json_object_size(object) == count && (source->flags & JSON_REJECT_DUPLICATES))
		return refuse_duplicate(source, spelling, spelt_length);
	return true;
}

static bool take_item(json_t *array, struct wr_json_source *source, int depth)
{
	return json_array_append_new(array, take_value(source, depth)) == 0;
}

static bool fill(json_t *container, struct wr_json_source *source, int depth)
{
	bool is_object = json_is_object(container);
	char closing = is_object ? '}' : ']';

	source->at++;
	if (take(source, closing))
		return true;
	do {
		if (!(is_object ? take_member : take_item)(container, source, depth))
			return false;
	} while (take(source, ','));
	return take(source, closing) || expected(source, "expected a comma or a closing bracket");
}

static json_t *take_container(json_t *container, struct wr_json_source *source, int depth)
{
	if (container != NULL && fill(container, source, depth))
		return container;
	json_decref(container);
	return NULL;
}

static json_t *take_text(struct wr_json_source *source)
{
	size_t length = 0;
	const char *text = wr_json_take_string(&length, source);

	return text != NULL ? json_stringn_nocheck(text, length) : NULL;
}

static json_t *take_value(struct wr_json_source *source, int depth)
{
	char next = peek(source);

	if (depth == JSON_PARSER_MAX_DEPTH)
		return wr_json_source_fail(source, json_error_stack_overflow, "nested too deeply");
	if (next == '"')
		return take_text(source);
	if (next == '{')
		return take_container(json_object(), source, depth + 1);
	if (next == '[')
		return take_container(json_array(), source, depth + 1);
	if (next == '-' || wr_text_is_digit(next))
		return wr_json_take_number(source);
	if (take_word(source, "true"))
		return json_true();
	if (take_word(source, "false"))
		return json_false();
	if (take_word(source, "null"))
		return json_null();
	if (next == ',' || next == ']' || next == '}')
		return expected(source, "expected a value; is there a trailing comma?");
	return expected(source, "not a JSON value; text needs straight double quotes, and JSON has "
				"no NaN, Infinity or comments");
}

static json_t *take_document(struct wr_json_source *source)
{
	char first = peek(source);

	if (first != '{' && first != '[' && !(source->flags & JSON_DECODE_ANY))
		return expected(source, "'[' or '{' expected");

	json_t *value = take_value(source, 0);

	if (value == NULL || (source->flags & JSON_DISABLE_EOF_CHECK))
		return value;
	peek(source);
	if (source->at == source->end)
		return value;
	json_decref(value);
	return wr_json_source_fail(source, json_error_end_of_input_expected,
				   "end of file expected");
}

/* A column counts characters, from 1. */
static void locate(json_error_t *error, const char *text, const char *place)
{
	error->line = 1;
	error->column = 1;
	for (; text < place; text++) {
		error->column += ((unsigned char)*text & 0xC0) != 0x80;
		if (*text == '\n') {
			error->line++;
			error->column = 1;
		}
	}
}

static void describe(json_error_t *error, struct wr_json_source *source, const char *text)
{
	wr_json_source_fail(source, json_error_out_of_memory, "out of memory");
	if (source->code == json_error_invalid_syntax && source->at == source->end) {
		source->code = json_error_premature_end_of_input;
		source->fault = "the text ends early; a quote or a closing bracket is missing";
	}
	locate(error, text, source->at);

	/* json_error_code() reads the last byte. */
	snprintf(error->text, JSON_ERROR_TEXT_LENGTH - 1, "%s", source->fault);
	error->text[JSON_ERROR_TEXT_LENGTH - 1] = (char)source->code;
}

json_t *wr_json_load(const char *text, size_t length, size_t flags, json_error_t *error)
{
	struct wr_json_source source = {.at = text, .end = text + length, .flags = flags};
	json_t *value = take_document(&source);

	if (error != NULL)
		*error = (json_error_t){.position = (int)(source.at - text)};
	if (error != NULL && value == NULL)
		describe(error, &source, text);
	wr_arena_free(&source.scratch);
	return value;
}
