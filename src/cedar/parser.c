#include "cedar/parser.h"

#include <stdio.h>
#include <stdlib.h>

#include "cedar/compare.h"

#define LONGEST_QUOTE 40

static const char *advice_for(const struct wr_cedar_token *token)
{
	static const struct {
		const char *symbol;
		const char *advice;
	} slips[] = {
		{"?", "; templates are not supported, so name the entity"},
		{"=", "; write \"==\" to compare"},
		{"'", "; a string takes double quotes"},
		{"#", "; a comment starts with \"//\""},
		{"/", "; Cedar has no division"},
		{"%", "; Cedar has no remainder"},
		{"and", "; write \"&&\""},
		{"or", "; write \"||\""},
	};

	for (size_t i = 0; i < WR_COUNT(slips); i++) {
		if (wr_cedar_token_is(token, slips[i].symbol))
			return slips[i].advice;
	}
	return "";
}

void wr_cedar_explain_token(struct wr_cedar_parser *parser, const char *expected)
{
	const struct wr_cedar_token *token = &parser->lexer.token;
	int shown = token->length < LONGEST_QUOTE ? (int)token->length : LONGEST_QUOTE;

	parser->failed_at = token->position;
	if (token->kind == WR_CEDAR_TOKEN_END)
		wr_error_set("expected %s, but the text ends", expected);
	else if (token->kind == WR_CEDAR_TOKEN_OPEN_STRING)
		wr_error_set("expected a closing quote for the string that starts here");
	else if (token->kind == WR_CEDAR_TOKEN_STRING)
		wr_error_set("expected %s, not a string", expected);
	else if ((unsigned char)token->start[0] < ' ')
		wr_error_set("expected %s, not a control character", expected);
	else
		wr_error_set("expected %s, not \"%.*s\"%s", expected, shown, token->start,
			     advice_for(token));
}

struct wr_cedar_token wr_cedar_next_token(const struct wr_cedar_parser *parser)
{
	struct wr_cedar_lexer ahead = parser->lexer;

	wr_cedar_lexer_advance(&ahead);
	return ahead.token;
}

bool wr_cedar_next_is(const struct wr_cedar_parser *parser, const char *spelling)
{
	struct wr_cedar_token next = wr_cedar_next_token(parser);

	return wr_cedar_token_is(&next, spelling);
}

int wr_cedar_expect(struct wr_cedar_parser *parser, const char *spelling)
{
	char expected[LONGEST_QUOTE];

	if (wr_cedar_accept(parser, spelling))
		return WR_OK;
	snprintf(expected, sizeof(expected), "\"%s\"", spelling);
	return wr_cedar_unexpected(parser, expected);
}

int wr_cedar_end_item(struct wr_cedar_parser *parser, const char *closer)
{
	char expected[LONGEST_QUOTE];

	if (wr_cedar_accept(parser, ",") || wr_cedar_at(parser, closer))
		return WR_OK;
	snprintf(expected, sizeof(expected), "\",\" or \"%s\"", closer);
	return wr_cedar_unexpected(parser, expected);
}

int wr_cedar_too_deep(struct wr_cedar_parser *parser, struct wr_cedar_position position)
{
	parser->failed_at = position;
	return wr_fail(WR_TOO_LARGE, "an expression may be at most %d levels deep",
		       WR_CEDAR_MAX_DEPTH);
}

int wr_cedar_descend(struct wr_cedar_parser *parser)
{
	if (++parser->depth > WR_CEDAR_MAX_DEPTH)
		return wr_cedar_too_deep(parser, parser->lexer.token.position);
	return WR_OK;
}

int wr_cedar_parse_word(struct wr_cedar_name *out, struct wr_cedar_parser *parser)
{
	const struct wr_cedar_token *token = &parser->lexer.token;

	if (token->kind != WR_CEDAR_TOKEN_WORD)
		return wr_cedar_unexpected(parser, "a name");

	const char *copy = wr_arena_copy(parser->arena, token->start, token->length);

	if (copy == NULL)
		return wr_no_memory();
	*out = (struct wr_cedar_name){{copy, token->length}, token->position};
	wr_cedar_lexer_advance(&parser->lexer);
	return WR_OK;
}

static int check_name(struct wr_cedar_parser *parser)
{
	static const char *const reserved[] = {"true", "false", "if",  "then", "else",
					       "in",   "is",    "has", "like", "__cedar"};

	if (parser->lexer.token.kind != WR_CEDAR_TOKEN_WORD)
		return wr_cedar_unexpected(parser, "a name");
	for (size_t i = 0; i < WR_COUNT(reserved); i++) {
		if (wr_cedar_at(parser, reserved[i]))
			return wr_cedar_fail_at(parser, parser->lexer.token.position,
						"expected a name, not the reserved word \"%s\"",
						reserved[i]);
	}
	return WR_OK;
}

int wr_cedar_parse_name(struct wr_cedar_name *out, struct wr_cedar_parser *parser)
{
	int status = check_name(parser);

	return status == WR_OK ? wr_cedar_parse_word(out, parser) : status;
}

static bool type_continues(const struct wr_cedar_parser *parser)
{
	return wr_cedar_at(parser, "::") && wr_cedar_next_token(parser).kind == WR_CEDAR_TOKEN_WORD;
}

int wr_cedar_parse_type(struct wr_cedar_name *out, struct wr_cedar_parser *parser)
{
	const struct wr_cedar_token *token = &parser->lexer.token;
	struct wr_buffer path = {.arena = parser->arena};
	int status = wr_cedar_parse_name(out, parser);

	if (status != WR_OK || !type_continues(parser))
		return status;

	/* Blanks and comments may come between the parts, so the text cannot be taken whole. */
	wr_buffer_text(&path, out->text.bytes);
	while (type_continues(parser)) {
		wr_cedar_lexer_advance(&parser->lexer);
		status = check_name(parser);
		if (status != WR_OK)
			return status;
		wr_buffer_text(&path, "::");
		wr_buffer_add(&path, token->start, token->length);
		wr_cedar_lexer_advance(&parser->lexer);
	}
	out->text.length = path.length;
	return wr_buffer_finish(&out->text.bytes, &path);
}

int wr_cedar_parse_reference(struct wr_cedar_reference *out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_name type = {0};
	struct wr_cedar_name id = {0};

	if (parser->lexer.token.kind != WR_CEDAR_TOKEN_WORD)
		return wr_cedar_unexpected(parser, "an entity, written Type::\"id\"");

	int status = wr_cedar_parse_type(&type, parser);

	if (status == WR_OK)
		status = wr_cedar_expect(parser, "::");
	if (status == WR_OK)
		status = wr_cedar_parse_string(&id, parser);
	*out = (struct wr_cedar_reference){{type.text, id.text}, type.position};
	return status;
}

static int order_names(const void *left, const void *right)
{
	const struct wr_cedar_name *first = left;
	const struct wr_cedar_name *second = right;
	int order = wr_cedar_compare_texts(first->text, second->text);

	if (order != 0)
		return order;
	if (first->position.line != second->position.line)
		return first->position.line < second->position.line ? -1 : 1;
	return first->position.column < second->position.column ? -1 : 1;
}

int wr_cedar_refuse_repeats(struct wr_cedar_parser *parser, const struct wr_cedar_name *names,
			    size_t count)
{
	if (count < 2)
		return WR_OK;

	struct wr_cedar_name *sorted = wr_arena_array(parser->arena, count, sizeof(*sorted));

	if (sorted == NULL)
		return wr_no_memory();
	memcpy(sorted, names, count * sizeof(*sorted));
	qsort(sorted, count, sizeof(*sorted), order_names);

	for (size_t i = 1; i < count; i++) {
		if (wr_cedar_compare_texts(sorted[i - 1].text, sorted[i].text) == 0)
			return wr_cedar_fail_at(parser, sorted[i].position,
						"\"%.64s\" is given twice", sorted[i].text.bytes);
	}
	return WR_OK;
}
