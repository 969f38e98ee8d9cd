/* Building the nodes of an expression, within the limit on depth. */
#include "cedar/parser.h"

#include "cedar/evaluate.h"

struct wr_cedar_node *wr_cedar_node_start(struct wr_cedar_parser *parser,
					  enum wr_cedar_operation operation, const char *symbol)
{
	struct wr_cedar_node *node = wr_arena_alloc(parser->arena, sizeof(*node));

	if (node == NULL)
		return NULL;
	node->operation = operation;
	node->symbol = symbol;
	node->position = parser->lexer.token.position;
	node->height = 1;
	return node;
}

int wr_cedar_node_add(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
		      const struct wr_cedar_node *operand)
{
	/* A chain such as 1 + 2 + 3 is parsed in a loop but walked by recursion. */
	if (operand->height >= WR_CEDAR_MAX_DEPTH)
		return wr_cedar_too_deep(parser, node->position);
	if (operand->height >= node->height)
		node->height = operand->height + 1;

	node->operands = wr_arena_extend(parser->arena, node->operands, node->count,
					 sizeof(struct wr_cedar_node *));
	if (node->operands == NULL)
		return wr_no_memory();
	node->operands[node->count++] = operand;
	return WR_OK;
}

int wr_cedar_node_parse_operand(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
				wr_cedar_parse_fn *parse)
{
	const struct wr_cedar_node *operand;
	int status = parse(&operand, parser);

	return status == WR_OK ? wr_cedar_node_add(node, parser, operand) : status;
}

int wr_cedar_node_add_name(struct wr_cedar_node *node, struct wr_cedar_parser *parser,
			   struct wr_cedar_name name)
{
	node->names =
		wr_arena_extend(parser->arena, node->names, node->name_count, sizeof(*node->names));
	if (node->names == NULL)
		return wr_no_memory();
	node->names[node->name_count++] = name;
	return WR_OK;
}

int wr_cedar_node_finish(const struct wr_cedar_node **out, struct wr_cedar_parser *parser,
			 struct wr_cedar_node *node, int status)
{
	*out = node;
	return status == WR_OK ? wr_cedar_fold(node, parser->arena) : status;
}
