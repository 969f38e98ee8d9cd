/* What binds tighter than `*`: literals, variables, calls, members and signs. */
#include "cedar/parser.h"

#include "cedar/functions.h"

/* Cedar allows a run of up to four `!`, or of up to four `-`. */
#define MOST_SIGNS 4

static int make_literal(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
			struct wr_cedar_value value, struct wr_cedar_position position)
{
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_LITERAL, NULL);

	if (node == NULL)
		return wr_no_memory();
	node->constant = value;
	node->position = position;
	*out = node;
	return WR_OK;
}

static bool followed_by_fraction(const struct wr_cedar_parser *parser)
{
	const char *after = parser->lexer.token.start + parser->lexer.token.length;

	return parser->lexer.end - after >= 2 && after[0] == '.' && wr_text_is_digit(after[1]);
}

static int parse_number(const struct wr_cedar_node **out, struct wr_cedar_parser *parser, int sign)
{
	struct wr_cedar_token token = parser->lexer.token;
	int64_t value = 0;

	if (followed_by_fraction(parser))
		return wr_cedar_fail_at(parser, token.position,
					"expected a whole number; write a fraction as in "
					"decimal(\"1.5\")");
	for (size_t i = 0; i < token.length; i++) {
		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, sign * (token.start[i] - '0'), &value))
			return wr_cedar_fail_at(parser, token.position,
						"expected a number that fits 64 bits");
	}
	wr_cedar_lexer_advance(&parser->lexer);
	return make_literal(out, parser, wr_cedar_long(value), token.position);
}

static int parse_string_literal(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_name string;
	int status = wr_cedar_parse_string(&string, parser);

	if (status != WR_OK)
		return status;
	return make_literal(out, parser, wr_cedar_string_of(string.text), string.position);
}

static int parse_entity(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_reference *reference = wr_arena_alloc(parser->arena, sizeof(*reference));

	if (reference == NULL)
		return wr_no_memory();

	int status = wr_cedar_parse_reference(reference, parser);

	if (status != WR_OK)
		return status;
	return make_literal(out, parser, wr_cedar_entity(&reference->uid), reference->position);
}

/* From an opening bracket to `closer`. */
static int parse_list(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
		      const char *closer)
{
	int status = WR_OK;

	wr_cedar_lexer_advance(&parser->lexer);
	while (status == WR_OK && !wr_cedar_accept(parser, closer)) {
		status = wr_cedar_node_parse_operand(node, parser, wr_cedar_parse_expression);
		if (status == WR_OK)
			status = wr_cedar_end_item(parser, closer);
	}
	return status;
}

static int parse_set(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_SET, NULL);

	if (node == NULL)
		return wr_no_memory();
	return wr_cedar_node_finish(out, parser, node, parse_list(node, parser, "]"));
}

static int parse_record_member(struct wr_cedar_node *node, struct wr_cedar_parser *parser)
{
	struct wr_cedar_name name;
	int status = parser->lexer.token.kind == WR_CEDAR_TOKEN_STRING
			     ? wr_cedar_parse_string(&name, parser)
			     : wr_cedar_parse_name(&name, parser);

	if (status == WR_OK)
		status = wr_cedar_node_add_name(node, parser, name);
	if (status == WR_OK)
		status = wr_cedar_expect(parser, ":");
	if (status == WR_OK)
		status = wr_cedar_node_parse_operand(node, parser, wr_cedar_parse_expression);
	return status == WR_OK ? wr_cedar_end_item(parser, "}") : status;
}

static int parse_record(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_RECORD, NULL);
	int status = WR_OK;

	if (node == NULL)
		return wr_no_memory();
	wr_cedar_lexer_advance(&parser->lexer);
	while (status == WR_OK && !wr_cedar_accept(parser, "}"))
		status = parse_record_member(node, parser);
	if (status == WR_OK)
		status = wr_cedar_refuse_repeats(parser, node->names, node->name_count);
	return wr_cedar_node_finish(out, parser, node, status);
}

static int unknown_function(struct wr_cedar_parser *parser, const struct wr_cedar_name *name,
			    enum wr_cedar_style style)
{
	const char *typed = name->text.bytes;
	struct wr_suggestion suggestion = {.typed = typed};

	if (wr_cedar_function_find(typed, WR_CEDAR_METHOD) != NULL)
		return wr_cedar_fail_at(parser, name->position,
					"\"%s\" is a method; write value.%s(...)", typed, typed);
	if (wr_cedar_function_find(typed, WR_CEDAR_CONSTRUCTOR) != NULL)
		return wr_cedar_fail_at(parser, name->position,
					"\"%s\" is a function; write %s(value)", typed, typed);
	wr_cedar_function_suggest(&suggestion, style);
	return wr_cedar_fail_at(parser, name->position, "unknown %s \"%.64s\"%s",
				style == WR_CEDAR_METHOD ? "method" : "function", typed,
				wr_suggestion_text(&suggestion));
}

/* A method of `receiver`, or a constructor if that is null. */
static int parse_call(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
		      const struct wr_cedar_node *receiver)
{
	enum wr_cedar_style style = receiver != NULL ? WR_CEDAR_METHOD : WR_CEDAR_CONSTRUCTOR;
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_CALL, NULL);
	struct wr_cedar_name name;

	if (node == NULL)
		return wr_no_memory();

	int status = wr_cedar_parse_name(&name, parser);

	if (status != WR_OK)
		return status;
	node->function = wr_cedar_function_find(name.text.bytes, style);
	if (node->function == NULL)
		return unknown_function(parser, &name, style);

	if (receiver != NULL)
		status = wr_cedar_node_add(node, parser, receiver);
	if (status == WR_OK)
		status = parse_list(node, parser, ")");
	if (status == WR_OK && node->function->style == WR_CEDAR_METHOD) {
		parser->failed_at = node->position;
		status = wr_cedar_function_check_count(node->function, node->count);
	}
	return wr_cedar_node_finish(out, parser, node, status);
}

static int parse_variable(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	static const char *const names[] = {"principal", "action", "resource", "context", NULL};
	static const enum wr_cedar_operation operations[] = {
		WR_CEDAR_NODE_PRINCIPAL,
		WR_CEDAR_NODE_ACTION,
		WR_CEDAR_NODE_RESOURCE,
		WR_CEDAR_NODE_CONTEXT,
	};
	struct wr_cedar_name name;

	for (size_t i = 0; i < WR_COUNT(operations); i++) {
		if (!wr_cedar_at(parser, names[i]))
			continue;
		*out = wr_cedar_node_start(parser, operations[i], names[i]);
		wr_cedar_lexer_advance(&parser->lexer);
		return *out != NULL ? WR_OK : wr_no_memory();
	}

	int status = wr_cedar_parse_name(&name, parser);

	if (status != WR_OK)
		return status;

	struct wr_suggestion suggestion = {.typed = name.text.bytes};

	wr_suggestion_consider_all(&suggestion, names);
	return wr_cedar_fail_at(parser, name.position,
				"expected principal, action, resource or context, not \"%.64s\"%s",
				name.text.bytes, wr_suggestion_text(&suggestion));
}

static int parse_primary(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	struct wr_cedar_token token = parser->lexer.token;

	if (token.kind == WR_CEDAR_TOKEN_NUMBER)
		return parse_number(out, parser, 1);
	if (token.kind == WR_CEDAR_TOKEN_STRING)
		return parse_string_literal(out, parser);
	if (wr_cedar_accept(parser, "true"))
		return make_literal(out, parser, wr_cedar_bool(true), token.position);
	if (wr_cedar_accept(parser, "false"))
		return make_literal(out, parser, wr_cedar_bool(false), token.position);
	if (wr_cedar_at(parser, "["))
		return parse_set(out, parser);
	if (wr_cedar_at(parser, "{"))
		return parse_record(out, parser);
	if (wr_cedar_accept(parser, "(")) {
		int status = wr_cedar_parse_expression(out, parser);

		return status == WR_OK ? wr_cedar_expect(parser, ")") : status;
	}
	if (wr_cedar_at(parser, "if"))
		return wr_cedar_fail_at(parser, token.position,
					"expected brackets around an \"if\" that is an operand");
	if (token.kind != WR_CEDAR_TOKEN_WORD)
		return wr_cedar_unexpected(parser, "a value");

	struct wr_cedar_token next = wr_cedar_next_token(parser);

	if (wr_cedar_token_is(&next, "::"))
		return parse_entity(out, parser);
	if (wr_cedar_token_is(&next, "("))
		return parse_call(out, parser, NULL);
	return parse_variable(out, parser);
}

/* At the dot of `.name` or the bracket of `["name"]`, and not at a method. */
static bool at_member(const struct wr_cedar_parser *parser)
{
	if (!wr_cedar_at(parser, "."))
		return wr_cedar_at(parser, "[");

	struct wr_cedar_parser ahead = *parser;

	wr_cedar_lexer_advance(&ahead.lexer);
	return !wr_cedar_next_is(&ahead, "(");
}

static int parse_step(struct wr_cedar_node *node, struct wr_cedar_parser *parser)
{
	bool quoted = wr_cedar_at(parser, "[");
	struct wr_cedar_name name;

	wr_cedar_lexer_advance(&parser->lexer);
	node->position = parser->lexer.token.position;

	int status =
		quoted ? wr_cedar_parse_string(&name, parser) : wr_cedar_parse_name(&name, parser);

	if (status == WR_OK && quoted)
		status = wr_cedar_expect(parser, "]");
	return status == WR_OK ? wr_cedar_node_add_name(node, parser, name) : status;
}

/* One node holds a whole run of members, though each counts as a level. */
static int parse_get(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
		     const struct wr_cedar_node *holder)
{
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_GET, ".");

	if (node == NULL)
		return wr_no_memory();

	int status = parse_step(node, parser);

	if (status == WR_OK)
		status = wr_cedar_node_add(node, parser, holder);
	while (status == WR_OK && at_member(parser)) {
		status = parse_step(node, parser);
		if (status == WR_OK && ++node->height > WR_CEDAR_MAX_DEPTH)
			status = wr_cedar_too_deep(parser, node->position);
	}
	return wr_cedar_node_finish(out, parser, node, status);
}

static int parse_member(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	int status = parse_primary(out, parser);

	while (status == WR_OK) {
		if (at_member(parser))
			status = parse_get(out, parser, *out);
		else if (wr_cedar_accept(parser, "."))
			status = parse_call(out, parser, *out);
		else
			break;
	}
	return status;
}

static bool at_bare_number(const struct wr_cedar_parser *parser)
{
	return parser->lexer.token.kind == WR_CEDAR_TOKEN_NUMBER &&
	       !wr_cedar_next_is(parser, ".") && !wr_cedar_next_is(parser, "[");
}

/* At a `sign`, after `earlier` others. */
static int parse_signed(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
			const char *sign, int earlier)
{
	struct wr_cedar_node *node = wr_cedar_node_start(parser, WR_CEDAR_NODE_CALL, NULL);
	const struct wr_cedar_node *operand = NULL;

	if (node == NULL)
		return wr_no_memory();
	if (earlier == MOST_SIGNS)
		return wr_cedar_unexpected(parser, "a value after four signs");
	wr_cedar_lexer_advance(&parser->lexer);

	/* The minus belongs to the literal, or the least Long could not be written. */
	if (sign[0] == '-' && at_bare_number(parser))
		return parse_number(out, parser, -1);

	int status = wr_cedar_at(parser, sign) ? parse_signed(&operand, parser, sign, earlier + 1)
					       : parse_member(&operand, parser);

	node->function = wr_cedar_function_find(sign, WR_CEDAR_PREFIX);
	if (status == WR_OK)
		status = wr_cedar_node_add(node, parser, operand);
	return wr_cedar_node_finish(out, parser, node, status);
}

int wr_cedar_parse_operand(const struct wr_cedar_node **out, struct wr_cedar_parser *parser)
{
	if (wr_cedar_at(parser, "!"))
		return parse_signed(out, parser, "!", 0);
	if (wr_cedar_at(parser, "-"))
		return parse_signed(out, parser, "-", 0);
	return parse_member(out, parser);
}
