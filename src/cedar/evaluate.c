#include "cedar/evaluate.h"

#include "cedar/compare.h"
#include "cedar/functions.h"
#include "cedar/kind.h"

static int wrong_kind(const char *what, unsigned wanted, const struct wr_cedar_value *found)
{
	wr_cedar_explain_operand(what, wanted, found->kind);
	return WR_INVALID;
}

/* Most operands are constants or the context, which this answers without a call. */
static inline int evaluate(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			   const struct wr_cedar_node *node)
{
	const struct wr_cedar_value *context = &evaluation->request->context;

	if (node->constant.kind != WR_CEDAR_ABSENT)
		*out = node->constant;
	else if (node->operation == WR_CEDAR_NODE_CONTEXT && context->kind == WR_CEDAR_RECORD)
		*out = *context;
	else
		return wr_cedar_evaluate_node(out, evaluation, node);
	return WR_OK;
}

static inline int evaluate_as(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			      const struct wr_cedar_node *node, unsigned kinds, const char *what)
{
	int status = evaluate(out, evaluation, node);

	if (status != WR_OK || (out->kind & kinds) != 0)
		return status;
	evaluation->failed_at = node->position;
	return wrong_kind(what, kinds, out);
}

int wr_cedar_evaluate_truth(bool *out, struct wr_cedar_evaluation *evaluation,
			    const struct wr_cedar_node *node, const char *what)
{
	struct wr_cedar_value value = {0};
	int status = evaluate_as(&value, evaluation, node, WR_CEDAR_BOOL, what);

	*out = status == WR_OK && value.integer != 0;
	return status;
}

static int evaluate_if(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
		       const struct wr_cedar_node *node)
{
	bool truth;
	int status = wr_cedar_evaluate_truth(&truth, evaluation, node->operands[0], node->symbol);

	return status == WR_OK ? evaluate(out, evaluation, node->operands[truth ? 1 : 2]) : status;
}

static int evaluate_logic(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			  const struct wr_cedar_node *node)
{
	bool decisive = node->operation == WR_CEDAR_NODE_OR;
	bool truth = !decisive;
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && truth != decisive && i < node->count; i++)
		status = wr_cedar_evaluate_truth(&truth, evaluation, node->operands[i],
						 node->symbol);
	*out = wr_cedar_bool(truth);
	return status;
}

static int evaluate_comparison(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			       const struct wr_cedar_node *node)
{
	bool by_value = evaluation->request->options.exact_numbers;
	struct wr_cedar_value left = {0};
	struct wr_cedar_value right = {0};
	int status = evaluate(&left, evaluation, node->operands[0]);

	if (status == WR_OK)
		status = evaluate(&right, evaluation, node->operands[1]);
	if (status != WR_OK)
		return status;

	if (node->operation == WR_CEDAR_NODE_ORDER &&
	    (wr_cedar_ordered_with(left.kind, by_value) & right.kind) == 0) {
		wr_cedar_explain_order(node->symbol, left.kind, right.kind);
		return WR_INVALID;
	}

	int order = wr_cedar_compare(&left, &right, by_value);

	*out = wr_cedar_bool(wr_cedar_order_accepted(order, node->accepted));
	return WR_OK;
}

static int evaluate_within(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			   const struct wr_cedar_uid *uid, const struct wr_cedar_node *operand)
{
	struct wr_cedar_value group = {0};
	int status = evaluate_as(&group, evaluation, operand, WR_CEDAR_ENTITY | WR_CEDAR_SET, "in");

	if (status != WR_OK)
		return status;

	const struct wr_cedar_value *groups = group.kind == WR_CEDAR_SET ? group.items : &group;
	uint32_t count = group.kind == WR_CEDAR_SET ? group.count : 1;

	/* A set is sorted by kind, so anything that is not an entity shows at one end. */
	if (count > 0 && (groups[0].kind | groups[count - 1].kind) != WR_CEDAR_ENTITY)
		return wr_fail(WR_INVALID, "\"in\" needs a set that holds only entities");
	*out = wr_cedar_bool(
		wr_cedar_entities_within(&evaluation->request->entities, uid, groups, count));
	return WR_OK;
}

/* `a in b`, `a is T` and `a is T in b`. */
static int evaluate_membership(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			       const struct wr_cedar_node *node)
{
	struct wr_cedar_value entity = {0};
	int status =
		evaluate_as(&entity, evaluation, node->operands[0], WR_CEDAR_ENTITY, node->symbol);

	if (status != WR_OK)
		return status;

	bool fits = node->operation == WR_CEDAR_NODE_IN ||
		    wr_cedar_compare_texts(entity.uid->type, node->names[0].text) == 0;

	if (fits && node->count == 2)
		return evaluate_within(out, evaluation, entity.uid, node->operands[1]);
	*out = wr_cedar_bool(fits);
	return WR_OK;
}

static const struct wr_cedar_value *find_member(const struct wr_cedar_evaluation *evaluation,
						const struct wr_cedar_value *holder,
						struct wr_cedar_text name)
{
	if (holder->kind != WR_CEDAR_ENTITY)
		return wr_cedar_record_get(holder, name);

	const struct wr_cedar_entity *entity =
		wr_cedar_entities_find(&evaluation->request->entities, holder->uid);

	return entity != NULL ? wr_cedar_record_get(&entity->attributes, name) : NULL;
}

static int evaluate_has(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			const struct wr_cedar_node *node)
{
	struct wr_cedar_value start = {0};
	const struct wr_cedar_value *reached = &start;
	int status = evaluate(&start, evaluation, node->operands[0]);

	if (status != WR_OK)
		return status;
	for (size_t i = 0; reached != NULL && i < node->name_count; i++) {
		if ((reached->kind & WR_CEDAR_HOLDERS) == 0)
			return wrong_kind(node->symbol, WR_CEDAR_HOLDERS, reached);
		reached = find_member(evaluation, reached, node->names[i].text);
	}
	*out = wr_cedar_bool(reached != NULL);
	return WR_OK;
}

static int evaluate_get(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			const struct wr_cedar_node *node)
{
	struct wr_cedar_value start = {0};
	const struct wr_cedar_value *reached = &start;
	int status =
		evaluate_as(&start, evaluation, node->operands[0], WR_CEDAR_HOLDERS, node->symbol);

	if (status != WR_OK)
		return status;
	for (size_t i = 0; i < node->name_count; i++) {
		const struct wr_cedar_name *name = &node->names[i];

		reached = find_member(evaluation, reached, name->text);
		if (reached == NULL) {
			evaluation->failed_at = name->position;
			return wr_fail(WR_INVALID, "\"%.64s\" is missing", name->text.bytes);
		}
		if (i + 1 < node->name_count && (reached->kind & WR_CEDAR_HOLDERS) == 0) {
			evaluation->failed_at = name->position;
			return wrong_kind(node->symbol, WR_CEDAR_HOLDERS, reached);
		}
	}
	*out = *reached;
	return WR_OK;
}

/* The leftmost place for each middle piece leaves the most room, so nothing is tried twice. */
static bool matches(const struct wr_cedar_name *pieces, size_t count, const char *text,
		    size_t length)
{
	struct wr_cedar_text first = pieces[0].text;
	struct wr_cedar_text last = pieces[count - 1].text;

	if (count == 1)
		return length == first.length && memcmp(text, first.bytes, length) == 0;
	if (length < first.length + last.length)
		return false;

	const char *end = text + length - last.length;

	if (memcmp(text, first.bytes, first.length) != 0 ||
	    memcmp(end, last.bytes, last.length) != 0)
		return false;
	text += first.length;

	for (size_t i = 1; i + 1 < count; i++) {
		struct wr_cedar_text piece = pieces[i].text;

		text = memmem(text, (size_t)(end - text), piece.bytes, piece.length);
		if (text == NULL)
			return false;
		text += piece.length;
	}
	return true;
}

static int evaluate_like(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			 const struct wr_cedar_node *node)
{
	struct wr_cedar_value text = {0};
	int status =
		evaluate_as(&text, evaluation, node->operands[0], WR_CEDAR_STRING, node->symbol);

	if (status == WR_OK)
		*out = wr_cedar_bool(
			matches(node->names, node->name_count, text.bytes, text.count));
	return status;
}

static int evaluate_set(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			const struct wr_cedar_node *node)
{
	struct wr_cedar_value *items =
		wr_arena_array(evaluation->arena, node->count, sizeof(*items));

	if (items == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < node->count; i++) {
		int status = evaluate(&items[i], evaluation, node->operands[i]);

		if (status != WR_OK)
			return status;
	}
	return wr_cedar_set_in_place(out, items, node->count);
}

static int evaluate_record(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			   const struct wr_cedar_node *node)
{
	struct wr_cedar_member *members =
		wr_arena_array(evaluation->arena, node->count, sizeof(*members));

	if (members == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < node->count; i++) {
		int status = evaluate(&members[i].value, evaluation, node->operands[i]);

		if (status != WR_OK)
			return status;
		members[i].name = node->names[i].text;
	}
	return wr_cedar_record_in_place(out, members, node->count);
}

static int evaluate_call(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			 const struct wr_cedar_node *node)
{
	const struct wr_cedar_function *function = node->function;
	struct wr_cedar_call call = {
		.function = function,
		.arena = evaluation->arena,
		.request = evaluation->request,
	};
	int status = wr_cedar_function_check_count(function, node->count);

	for (size_t i = 0; status == WR_OK && i < node->count; i++) {
		unsigned kinds =
			wr_cedar_function_takes(function, i, call.request->options.exact_numbers);

		status = evaluate_as(&call.operands[i], evaluation, node->operands[i], kinds,
				     function->name);
	}
	return status == WR_OK ? function->apply(out, &call) : status;
}

static int give(struct wr_cedar_value *out, struct wr_cedar_value value)
{
	*out = value;
	return WR_OK;
}

static int dispatch(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
		    const struct wr_cedar_node *node)
{
	const struct wr_cedar_request *request = evaluation->request;

	switch (node->operation) {
	case WR_CEDAR_NODE_LITERAL:
		return give(out, node->constant);
	case WR_CEDAR_NODE_PRINCIPAL:
		return give(out, wr_cedar_entity(&request->principal));
	case WR_CEDAR_NODE_ACTION:
		return give(out, wr_cedar_entity(&request->action));
	case WR_CEDAR_NODE_RESOURCE:
		return give(out, wr_cedar_entity(&request->resource));
	case WR_CEDAR_NODE_CONTEXT:
		if (request->context.kind != WR_CEDAR_RECORD)
			return wrong_kind("context", WR_CEDAR_RECORD, &request->context);
		return give(out, request->context);
	case WR_CEDAR_NODE_IF:
		return evaluate_if(out, evaluation, node);
	case WR_CEDAR_NODE_AND:
	case WR_CEDAR_NODE_OR:
		return evaluate_logic(out, evaluation, node);
	case WR_CEDAR_NODE_EQUALITY:
	case WR_CEDAR_NODE_ORDER:
		return evaluate_comparison(out, evaluation, node);
	case WR_CEDAR_NODE_IN:
	case WR_CEDAR_NODE_IS:
		return evaluate_membership(out, evaluation, node);
	case WR_CEDAR_NODE_HAS:
		return evaluate_has(out, evaluation, node);
	case WR_CEDAR_NODE_GET:
		return evaluate_get(out, evaluation, node);
	case WR_CEDAR_NODE_LIKE:
		return evaluate_like(out, evaluation, node);
	case WR_CEDAR_NODE_SET:
		return evaluate_set(out, evaluation, node);
	case WR_CEDAR_NODE_RECORD:
		return evaluate_record(out, evaluation, node);
	case WR_CEDAR_NODE_CALL:
		return evaluate_call(out, evaluation, node);
	}
	return wr_fail(WR_INVALID, "unknown operation");
}

int wr_cedar_evaluate_node(struct wr_cedar_value *out, struct wr_cedar_evaluation *evaluation,
			   const struct wr_cedar_node *node)
{
	int status = dispatch(out, evaluation, node);

	if (status != WR_OK && evaluation->failed_at.line == 0)
		evaluation->failed_at = node->position;
	return status;
}
