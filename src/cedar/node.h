/* Internal. The tree of an expression, which the parser builds and the rest only walk. */
#ifndef WR_CEDAR_NODE_H
#define WR_CEDAR_NODE_H

#include "cedar/rule.h"

enum wr_cedar_operation {
	WR_CEDAR_NODE_LITERAL,
	WR_CEDAR_NODE_PRINCIPAL,
	WR_CEDAR_NODE_ACTION,
	WR_CEDAR_NODE_RESOURCE,
	WR_CEDAR_NODE_CONTEXT,
	WR_CEDAR_NODE_IF,
	WR_CEDAR_NODE_AND,      /* two operands or more */
	WR_CEDAR_NODE_OR,       /* two operands or more */
	WR_CEDAR_NODE_EQUALITY, /* `accepted` tells == from != */
	WR_CEDAR_NODE_ORDER,    /* `accepted` tells <, <=, > and >= apart */
	WR_CEDAR_NODE_IN,
	WR_CEDAR_NODE_IS,   /* one name, the type; a second operand follows `in` */
	WR_CEDAR_NODE_HAS,  /* the names are a path */
	WR_CEDAR_NODE_GET,  /* the same; the node's position is the last name's */
	WR_CEDAR_NODE_LIKE, /* the names are the pieces of the pattern, between its wildcards */
	WR_CEDAR_NODE_SET,
	WR_CEDAR_NODE_RECORD, /* a name for each operand */
	WR_CEDAR_NODE_CALL,   /* functions, methods, arithmetic and `!` */
};

/* The results of a comparison. An operator is the union of those that make it true. */
enum wr_cedar_order {
	WR_CEDAR_BELOW = 1,
	WR_CEDAR_SAME = 2,
	WR_CEDAR_ABOVE = 4,
};

static inline bool wr_cedar_order_accepted(int order, unsigned accepted)
{
	if (order == 0)
		return (accepted & WR_CEDAR_SAME) != 0;
	return (accepted & (order < 0 ? WR_CEDAR_BELOW : WR_CEDAR_ABOVE)) != 0;
}

struct wr_cedar_node {
	enum wr_cedar_operation operation;
	unsigned accepted;

	/* Absent unless it is known without a request. The operands stay, for the checker. */
	struct wr_cedar_value constant;

	const struct wr_cedar_node **operands;
	size_t count;
	struct wr_cedar_name *names;
	size_t name_count;
	const struct wr_cedar_function *function;

	const char *symbol;  /* how messages name the operator */
	const char *failure; /* why it errors whatever the request, if the parser found that */
	struct wr_cedar_position position;
	unsigned height;
};

struct wr_cedar_condition {
	bool unless;
	const struct wr_cedar_node *body;
};

#endif
