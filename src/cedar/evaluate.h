/*
 * Internal. The value of an expression. A Cedar error is WR_INVALID with a message that quotes no
 * request data; the only other failure is WR_NO_MEMORY.
 */
#ifndef WR_CEDAR_EVALUATE_H
#define WR_CEDAR_EVALUATE_H

#include "cedar/authorize.h"
#include "cedar/node.h"

struct wr_cedar_evaluation {
	struct wr_arena *arena;
	const struct wr_cedar_request *request;
	struct wr_cedar_position failed_at; /* zero until something fails */
};

int wr_cedar_evaluate_node(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			   const struct wr_cedar_node *node);

/* For an operand of `what` that must be a boolean. */
int wr_cedar_evaluate_truth(bool *out, struct wr_cedar_evaluation *evaluation,
			    const struct wr_cedar_node *node, const char *what);

/* fold.c: sets `constant` or `failure` if the node's operands settle it, whatever the options. */
int wr_cedar_fold(struct wr_cedar_node *node, struct wr_arena *arena);

#endif
