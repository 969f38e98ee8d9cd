/* Works out, while a rule is parsed, what needs no request. */
#include "cedar/evaluate.h"
#include "cedar/functions.h"

/* Whatever the options change gives a boolean, and whatever reads a request takes an entity. */
static bool can_fold(const struct wr_cedar_node *node)
{
	for (size_t i = 0; i < node->count; i++) {
		if (node->operands[i]->constant.kind == WR_CEDAR_ABSENT)
			return false;
	}
	if (node->operation == WR_CEDAR_NODE_CALL)
		return node->function->gives != WR_CEDAR_BOOL &&
		       node->function->takes[0] != WR_CEDAR_ENTITY;
	return node->operation == WR_CEDAR_NODE_SET || node->operation == WR_CEDAR_NODE_RECORD;
}

int wr_cedar_fold(struct wr_cedar_node *node, struct wr_arena *arena)
{
	static const struct wr_cedar_request no_request;
	struct wr_cedar_evaluation evaluation = {.arena = arena, .request = &no_request};
	struct wr_cedar_value value = {0};

	if (!can_fold(node))
		return WR_OK;

	int status = wr_cedar_evaluate_node(&value, &evaluation, node);

	if (status == WR_OK)
		node->constant = value;
	if (status != WR_INVALID)
		return status;

	/* It stays in the tree, because it is an error only for a request that reaches it. */
	node->failure = wr_arena_string(arena, wr_error_message());
	return node->failure != NULL ? WR_OK : wr_no_memory();
}
