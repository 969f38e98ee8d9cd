/* String literals and `like` patterns. Their escapes are Rust's, plus \* in a pattern. */
#include "cedar/parser.h"

#include <utf8proc.h>

#include "base/text.h"

/* The inside of a literal. The closing quote at `end` stops every scan. */
struct reader {
	const char *next;
	const char *end;
	char *out; /* as long as the literal: no escape is shorter than what it stands for */
};

static int hex_digit(char character)
{
	char upper = wr_text_upper(character);

	if (wr_text_is_digit(character))
		return character - '0';
	return upper >= 'A' && upper <= 'F' ? upper - 'A' + 10 : -1;
}

/* Each of these gives a character, or -1. */
static int scan_ascii_escape(struct reader *reader)
{
	int high = hex_digit(reader->next[0]);
	int low = high < 0 ? -1 : hex_digit(reader->next[1]);

	if (low < 0 || high > 7)
		return -1;
	reader->next += 2;
	return high * 16 + low;
}

static int scan_unicode_escape(struct reader *reader)
{
	int code = 0;
	int digits = 0;

	if (reader->next[0] != '{' || hex_digit(reader->next[1]) < 0)
		return -1;
	for (reader->next++; *reader->next != '}'; reader->next++) {
		if (*reader->next == '_')
			continue;
		if (hex_digit(*reader->next) < 0 || ++digits > 6)
			return -1;
		code = code * 16 + hex_digit(*reader->next);
	}
	reader->next++;
	return utf8proc_codepoint_valid(code) ? code : -1;
}

static int scan_escape(struct reader *reader)
{
	static const char letters[] = "nrt0\\'\"";
	static const char meanings[] = "\n\r\t\0\\'\"";
	char letter = reader->next[1];
	const char *found = strchr(letters, letter);

	reader->next += 2;
	if (letter == 'x')
		return scan_ascii_escape(reader);
	if (letter == 'u')
		return scan_unicode_escape(reader);
	return found != NULL ? meanings[found - letters] : -1;
}

static int fail_inside(struct wr_cedar_parser *parser, const char *place, const char *message)
{
	const struct wr_cedar_token *token = &parser->lexer.token;
	struct wr_cedar_position position = wr_cedar_position_after(token->position, token->start,
								    (size_t)(place - token->start));

	return wr_cedar_fail_at(parser, position, "%s", message);
}

static int copy_character(struct reader *reader, struct wr_cedar_parser *parser)
{
	const char *start = reader->next;

	/* A line break reads the same whichever way the file ends its lines. */
	if (start[0] == '\r' && start[1] == '\n')
		reader->next++;
	if (*reader->next == '\r')
		return fail_inside(parser, start, "expected \\r, not a bare carriage return");
	if (*reader->next != '\\') {
		*reader->out++ = *reader->next++;
		return WR_OK;
	}

	int code = scan_escape(reader);

	if (code < 0)
		return fail_inside(parser, start,
				   "expected one of the escapes \\n, \\r, \\t, \\0, \\\\, \\', "
				   "\\\", \\x7f and \\u{10ffff}, or \\* in a pattern");
	reader->out += utf8proc_encode_char(code, (utf8proc_uint8_t *)reader->out);
	return WR_OK;
}

static int start_reading(struct reader *out, struct wr_cedar_parser *parser)
{
	const struct wr_cedar_token *token = &parser->lexer.token;

	if (token->kind != WR_CEDAR_TOKEN_STRING)
		return wr_cedar_unexpected(parser, "a string");
	out->next = token->start + 1;
	out->end = token->start + token->length - 1;
	out->out = wr_arena_alloc(parser->arena, token->length - 1);
	return out->out != NULL ? WR_OK : wr_no_memory();
}

int wr_cedar_parse_string(struct wr_cedar_name *out, struct wr_cedar_parser *parser)
{
	struct reader reader;
	int status = start_reading(&reader, parser);

	if (status != WR_OK)
		return status;

	const char *start = reader.out;

	while (reader.next < reader.end && *reader.next != '\\' && *reader.next != '\r')
		*reader.out++ = *reader.next++;
	while (status == WR_OK && reader.next < reader.end)
		status = copy_character(&reader, parser);
	out->text = (struct wr_cedar_text){start, (size_t)(reader.out - start)};
	out->position = parser->lexer.token.position;
	wr_cedar_lexer_advance(&parser->lexer);
	return status;
}

/* Reads up to a wildcard or the end. As in Cedar, \x2a and \u{2a} are wildcards too. */
static int scan_piece(struct wr_cedar_text *out, bool *wildcard, struct reader *reader,
		      struct wr_cedar_parser *parser)
{
	char *start = reader->out;

	*wildcard = false;
	while (!*wildcard && reader->next < reader->end) {
		if (reader->next[0] == '\\' && reader->next[1] == '*') {
			*reader->out++ = '*';
			reader->next += 2;
			continue;
		}

		int status = copy_character(reader, parser);

		if (status != WR_OK)
			return status;
		*wildcard = reader->out[-1] == '*';
	}
	*out = (struct wr_cedar_text){start, (size_t)(reader->out - start) - (*wildcard ? 1 : 0)};
	start[out->length] = '\0';
	return WR_OK;
}

int wr_cedar_parse_pattern(struct wr_cedar_node *node, struct wr_cedar_parser *parser)
{
	struct wr_cedar_name piece = {.position = parser->lexer.token.position};
	struct reader reader;
	bool wildcard = true;
	int status = start_reading(&reader, parser);

	while (status == WR_OK && wildcard) {
		status = scan_piece(&piece.text, &wildcard, &reader, parser);
		if (status == WR_OK)
			status = wr_cedar_node_add_name(node, parser, piece);
	}
	wr_cedar_lexer_advance(&parser->lexer);
	return status;
}
