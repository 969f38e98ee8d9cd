#include "cedar/lexer.h"

#include <utf8proc.h>

#include "base/text.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

struct wr_cedar_position wr_cedar_position_after(struct wr_cedar_position position,
						 const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '\n')
			position = (struct wr_cedar_position){position.line + 1, 1};
		else if (((unsigned char)text[i] & 0xC0) != 0x80)
			position.column++;
	}
	return position;
}

static size_t decode(utf8proc_int32_t *code, const char *next, const char *end)
{
	*code = (unsigned char)*next;
	if (*code < 0x80)
		return 1;
	return (size_t)utf8proc_iterate((const utf8proc_uint8_t *)next, end - next, code);
}

/* Unicode's White_Space property. */
static bool is_space(utf8proc_int32_t code)
{
	if (code < 0xA0)
		return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x85;

	utf8proc_category_t category = utf8proc_category(code);

	return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
	       category == UTF8PROC_CATEGORY_ZP;
}

static bool starts_with_pair(const char *next, const char *end, const char *pair)
{
	return end - next >= 2 && next[0] == pair[0] && next[1] == pair[1];
}

static const char *skip_blanks(const char *next, const char *end)
{
	while (next < end) {
		utf8proc_int32_t code;
		size_t width = decode(&code, next, end);

		if (is_space(code)) {
			next += width;
		} else if (starts_with_pair(next, end, "//")) {
			while (next < end && *next != '\n' && *next != '\r')
				next++;
		} else {
			break;
		}
	}
	return next;
}

static bool is_word_character(char character)
{
	return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
	       (character >= '0' && character <= '9') || character == '_';
}

static size_t measure_run(const char *start, const char *end, bool (*belongs)(char))
{
	const char *next = start;

	while (next < end && belongs(*next))
		next++;
	return (size_t)(next - start);
}

static size_t measure_symbol(const char *start, const char *end)
{
	static const char pairs[][3] = {"::", "==", "!=", "<=", ">=", "&&", "||"};
	utf8proc_int32_t code;

	for (size_t i = 0; i < WR_COUNT(pairs); i++) {
		if (starts_with_pair(start, end, pairs[i]))
			return 2;
	}
	return decode(&code, start, end);
}

static void scan_string(struct wr_cedar_token *token, const char *end)
{
	size_t room = (size_t)(end - token->start);
	size_t length = 1;

	while (length < room && token->start[length] != '"')
		length += token->start[length] == '\\' ? 2 : 1;
	token->kind = length < room ? WR_CEDAR_TOKEN_STRING : WR_CEDAR_TOKEN_OPEN_STRING;
	token->length = length < room ? length + 1 : room;
}

void wr_cedar_lexer_advance(struct wr_cedar_lexer *lexer)
{
	struct wr_cedar_token *token = &lexer->token;
	const char *start = skip_blanks(token->start + token->length, lexer->end);
	const char *counted = token->start;

	/* Each byte of a word is a column. */
	if (token->kind == WR_CEDAR_TOKEN_WORD) {
		token->position.column += (uint32_t)token->length;
		counted += token->length;
	}
	token->position =
		wr_cedar_position_after(token->position, counted, (size_t)(start - counted));
	token->start = start;

	if (start == lexer->end) {
		token->kind = WR_CEDAR_TOKEN_END;
		token->length = 0;
	} else if (*start == '"') {
		scan_string(token, lexer->end);
	} else if (wr_text_is_digit(*start)) {
		token->kind = WR_CEDAR_TOKEN_NUMBER;
		token->length = measure_run(start, lexer->end, wr_text_is_digit);
	} else if (is_word_character(*start)) {
		token->kind = WR_CEDAR_TOKEN_WORD;
		token->length = measure_run(start, lexer->end, is_word_character);
	} else {
		token->kind = WR_CEDAR_TOKEN_SYMBOL;
		token->length = measure_symbol(start, lexer->end);
	}
}

int wr_cedar_lexer_start(struct wr_cedar_lexer *out, struct wr_cedar_position *where,
			 const char *text, size_t length)
{
	const size_t mark_length = sizeof(byte_order_mark) - 1;

	*where = (struct wr_cedar_position){1, 1};
	if (length >= WR_CEDAR_MAX_COUNT)
		return wr_fail(WR_TOO_LARGE, "the rules are too long");
	if (length >= mark_length && memcmp(text, byte_order_mark, mark_length) == 0) {
		text += mark_length;
		length -= mark_length;
	}

	size_t valid = wr_text_valid_length(text, length);

	if (valid < length) {
		*where = wr_cedar_position_after(*where, text, valid);
		return wr_fail(WR_INVALID, "expected UTF-8 text without the character U+0000");
	}
	*out = (struct wr_cedar_lexer){{.start = text, .position = *where}, text + length};
	wr_cedar_lexer_advance(out);
	return WR_OK;
}
