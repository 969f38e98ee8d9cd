/*
 * Internal. What the parts of the parser share. Each wr_cedar_parse_ function starts at the current
 * token and stops after what it read; one that fails has set `failed_at`.
 */
#ifndef WR_CEDAR_PARSER_H
#define WR_CEDAR_PARSER_H

#include "cedar/lexer.h"
#include "cedar/node.h"

struct wr_cedar_parser {
	struct wr_arena *arena;
	struct wr_cedar_lexer lexer;
	struct wr_cedar_position failed_at;
	unsigned depth;
};

#define wr_cedar_fail_at(parser, position, ...)                                                    \
	((parser)->failed_at = (position), wr_fail(WR_INVALID, __VA_ARGS__))

/* Fails at the current token. `expected` finishes the sentence "expected ...". */
#define wr_cedar_unexpected(parser, expected) (wr_cedar_explain_token(parser, expected), WR_INVALID)

static inline bool wr_cedar_at(const struct wr_cedar_parser *parser, const char *spelling)
{
	return wr_cedar_token_is(&parser->lexer.token, spelling);
}

static inline bool wr_cedar_accept(struct wr_cedar_parser *parser, const char *spelling)
{
	if (!wr_cedar_at(parser, spelling))
		return false;
	wr_cedar_lexer_advance(&parser->lexer);
	return true;
}

/* parser.c */

void wr_cedar_explain_token(struct wr_cedar_parser *parser, const char *expected);

struct wr_cedar_token wr_cedar_next_token(const struct wr_cedar_parser *parser);
bool wr_cedar_next_is(const struct wr_cedar_parser *parser, const char *spelling);
int wr_cedar_expect(struct wr_cedar_parser *parser, const char *spelling);

/* After an item of a list: takes the comma, which may be left out before `closer`. */
int wr_cedar_end_item(struct wr_cedar_parser *parser, const char *closer);

/* Counts a level of nesting, which the caller takes off `depth` when it leaves. */
int wr_cedar_descend(struct wr_cedar_parser *parser);
int wr_cedar_too_deep(struct wr_cedar_parser *parser, struct wr_cedar_position position);

/* Any word, and a word that is not reserved. */
int wr_cedar_parse_word(struct wr_cedar_name *out, struct wr_cedar_parser *parser);
int wr_cedar_parse_name(struct wr_cedar_name *out, struct wr_cedar_parser *parser);

/* `Shop::Order`, and `Shop::Order::"12"`. */
int wr_cedar_parse_type(struct wr_cedar_name *out, struct wr_cedar_parser *parser);
int wr_cedar_parse_reference(struct wr_cedar_reference *out, struct wr_cedar_parser *parser);

/* Fails at the second use of a name. Leaves the order of `names` alone. */
int wr_cedar_refuse_repeats(struct wr_cedar_parser *parser, const struct wr_cedar_name *names,
			    size_t count);

/* parse_node.c */

/* A node at the current token. Null if memory runs out. */
struct wr_cedar_node *wr_cedar_node_start(struct wr_cedar_parser *parser,
					  enum wr_cedar_operation operation, const char *symbol);

typedef int wr_cedar_parse_fn(const struct wr_cedar_node **out, struct wr_cedar_parser *parser);

int wr_cedar_node_add(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
		      const struct wr_cedar_node *operand);
int wr_cedar_node_parse_operand(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
				wr_cedar_parse_fn *parse);
int wr_cedar_node_add_name(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
			   struct wr_cedar_name name);

/* Ends a run of steps: passes on a failed `status`, or else folds the node and hands it over. */
int wr_cedar_node_finish(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
			 struct wr_cedar_node *node, int status);

/* parse_string.c */

int wr_cedar_parse_string(struct wr_cedar_name *out, struct wr_cedar_parser *parser);

/* Adds the pieces between the wildcards to the node's names. */
int wr_cedar_parse_pattern(struct wr_cedar_node *node, struct wr_cedar_parser *parser);

/* parse_operand.c */

/* A literal, variable, call or bracket, with the members, methods and signs around it. */
wr_cedar_parse_fn wr_cedar_parse_operand;

/* parse_expression.c */

wr_cedar_parse_fn wr_cedar_parse_expression;

#endif
