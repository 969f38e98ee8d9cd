#include "cedar/check.h"

#include "cedar/functions.h"
#include "cedar/node.h"
#include "cedar/type.h"

struct checker {
	struct wr_arena arena;
	const struct wr_cedar_shape *shape;
	struct wr_cedar_fault *fault;

	/* The first member that cannot exist, held back in case a fault of another kind follows. */
	const char *missing;
	struct wr_cedar_position missing_at;
};

static const struct wr_cedar_type boolean = {WR_CEDAR_TYPE_BOOL};

static int check_node(struct wr_cedar_type *out, struct checker *checker,
		      const struct wr_cedar_node *node);

/* The message has been set. */
static int blame(struct checker *checker, enum wr_cedar_fault_kind kind,
		 struct wr_cedar_position position)
{
	*checker->fault = (struct wr_cedar_fault){kind, position};
	return WR_INVALID;
}

#define refuse(checker, kind, position, ...)                                                       \
	(wr_error_set(__VA_ARGS__), blame(checker, kind, position))

static struct wr_cedar_type entity_of(const char *type)
{
	return (struct wr_cedar_type){WR_CEDAR_TYPE_ENTITY, .entity = type};
}

static int check_entity_type(struct checker *checker, const char *name,
			     struct wr_cedar_position position)
{
	const struct wr_cedar_shape *shape = checker->shape;

	if (wr_cedar_entity_type(shape, name) != NULL)
		return WR_OK;

	struct wr_suggestion suggestion = {.typed = name};

	for (size_t i = 0; i < shape->entity_type_count; i++)
		wr_suggestion_consider(&suggestion, shape->entity_types[i].name);
	return refuse(checker, WR_CEDAR_FAULT_ENTITY, position, "unknown entity type \"%.64s\"%s",
		      name, wr_suggestion_text(&suggestion));
}

static int check_uid(struct checker *checker, const struct wr_cedar_uid *uid,
		     struct wr_cedar_position position)
{
	const struct wr_cedar_entity_type *type =
		wr_cedar_entity_type(checker->shape, uid->type.bytes);
	struct wr_suggestion suggestion = {.typed = uid->id.bytes};

	if (type == NULL)
		return check_entity_type(checker, uid->type.bytes, position);
	if (type->has_id == NULL)
		return WR_OK;

	/* The callback would see only the part of an id before a NUL. */
	bool whole = strlen(uid->id.bytes) == uid->id.length;

	if (whole && type->has_id(&suggestion, uid->id.bytes, type->data))
		return WR_OK;
	return refuse(checker, WR_CEDAR_FAULT_ENTITY, position, "there is no %s::\"%.256s\"%s",
		      type->name, uid->id.bytes, wr_suggestion_text(&suggestion));
}

static int require_kinds(struct checker *checker, const struct wr_cedar_type *type, unsigned kinds,
			 const char *what, struct wr_cedar_position position)
{
	if ((wr_cedar_type_kinds(type) & kinds) != 0)
		return WR_OK;
	wr_cedar_explain_operand(what, kinds, wr_cedar_type_kinds(type));
	return blame(checker, WR_CEDAR_FAULT_TYPE, position);
}

static int never(struct checker *checker, const struct wr_cedar_type *left, const char *verb,
		 const struct wr_cedar_type *right, struct wr_cedar_position position)
{
	struct wr_cedar_phrase first;
	struct wr_cedar_phrase second;

	wr_cedar_type_describe(&first, left);
	wr_cedar_type_describe(&second, right);
	return refuse(checker, WR_CEDAR_FAULT_TYPE, position, "%s can never %s %s%s", first.text,
		      verb, second.text,
		      strcmp(first.text, second.text) == 0 ? " with other members or types" : "");
}

static int require_equal(struct checker *checker, const struct wr_cedar_type *left,
			 const char *verb, const struct wr_cedar_type *right,
			 struct wr_cedar_position position)
{
	if (wr_cedar_type_can_equal(left, right, checker->shape))
		return WR_OK;
	return never(checker, left, verb, right, position);
}

static int require_in(struct checker *checker, const struct wr_cedar_type *left,
		      const struct wr_cedar_type *right, struct wr_cedar_position position)
{
	if (wr_cedar_type_can_be_in(left, right, checker->shape))
		return WR_OK;
	return never(checker, left, "be in", right, position);
}

static int require_is(struct checker *checker, const struct wr_cedar_type *left,
		      const struct wr_cedar_name *name)
{
	struct wr_cedar_type right = entity_of(name->text.bytes);
	int status = check_entity_type(checker, name->text.bytes, name->position);

	return status == WR_OK ? require_equal(checker, left, "be", &right, name->position)
			       : status;
}

/* An expression whose whole value is used, and not just a member picked from it. */
static int check_value(struct wr_cedar_type *out, struct checker *checker,
		       const struct wr_cedar_node *node)
{
	const char *member = NULL;
	int status = check_node(out, checker, node);
	const char *reason = status == WR_OK ? wr_cedar_type_unreadable(&member, out) : NULL;

	if (reason == NULL)
		return status;
	if (member == NULL)
		return refuse(checker, WR_CEDAR_FAULT_UNREADABLE, node->position,
			      "a rule cannot read what this holds: %s", reason);
	return refuse(checker, WR_CEDAR_FAULT_UNREADABLE, node->position,
		      "this includes \"%s\", which a rule cannot read: %s", member, reason);
}

static int check_as(struct wr_cedar_type *out, struct checker *checker,
		    const struct wr_cedar_node *node, unsigned kinds, const char *what)
{
	int status = check_value(out, checker, node);

	return status == WR_OK ? require_kinds(checker, out, kinds, what, node->position) : status;
}

static int check_truth(struct checker *checker, const struct wr_cedar_node *node, const char *what)
{
	struct wr_cedar_type type;

	return check_as(&type, checker, node, WR_CEDAR_BOOL, what);
}

static int check_literal(struct wr_cedar_type *out, struct checker *checker,
			 const struct wr_cedar_node *node)
{
	if (node->constant.kind != WR_CEDAR_ENTITY) {
		*out = wr_cedar_type_of_kind(node->constant.kind);
		return WR_OK;
	}
	*out = entity_of(node->constant.uid->type.bytes);
	return check_uid(checker, node->constant.uid, node->position);
}

/* The type of a value that is one of the node's operands from `first` on. */
static int check_choices(struct wr_cedar_type *out, struct checker *checker,
			 const struct wr_cedar_node *node, size_t first)
{
	struct wr_cedar_choices choices = {.arena = &checker->arena};

	for (size_t i = first; i < node->count; i++) {
		int status = check_value(out, checker, node->operands[i]);

		if (status == WR_OK)
			status = wr_cedar_choices_add(&choices, out);
		if (status != WR_OK)
			return status;
	}
	*out = wr_cedar_choices_type(&choices);
	return WR_OK;
}

static int check_if(struct wr_cedar_type *out, struct checker *checker,
		    const struct wr_cedar_node *node)
{
	int status = check_truth(checker, node->operands[0], node->symbol);

	return status == WR_OK ? check_choices(out, checker, node, 1) : status;
}

static int check_logic(struct checker *checker, const struct wr_cedar_node *node)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < node->count; i++)
		status = check_truth(checker, node->operands[i], node->symbol);
	return status;
}

static int check_comparison(struct checker *checker, const struct wr_cedar_node *node)
{
	struct wr_cedar_type left = {0};
	struct wr_cedar_type right = {0};
	int status = check_value(&left, checker, node->operands[0]);

	if (status == WR_OK)
		status = check_value(&right, checker, node->operands[1]);
	if (status != WR_OK)
		return status;
	if (node->operation == WR_CEDAR_NODE_EQUALITY)
		return require_equal(checker, &left, "equal", &right, node->position);

	unsigned first = wr_cedar_type_kinds(&left);
	unsigned second = wr_cedar_type_kinds(&right);

	if ((wr_cedar_ordered_with(first, checker->shape->options.exact_numbers) & second) != 0)
		return WR_OK;
	wr_cedar_explain_order(node->symbol, first, second);
	return blame(checker, WR_CEDAR_FAULT_TYPE, node->position);
}

static bool lists_a_non_entity(const struct wr_cedar_node *node)
{
	for (size_t i = 0; node->operation == WR_CEDAR_NODE_SET && i < node->count; i++) {
		if ((node->operands[i]->constant.kind & ~WR_CEDAR_ENTITY) != 0)
			return true;
	}
	return false;
}

/* `a in b`, `a is T` and `a is T in b`. */
static int check_membership(struct checker *checker, const struct wr_cedar_node *node)
{
	struct wr_cedar_type left = {0};
	struct wr_cedar_type right = {0};
	int status = check_value(&left, checker, node->operands[0]);

	if (status == WR_OK && node->count == 2 && lists_a_non_entity(node->operands[1]))
		return refuse(
			checker, WR_CEDAR_FAULT_TYPE, node->position,
			"\"in\" is for entities; for other values write [...].contains(value)");
	if (status == WR_OK)
		status = require_kinds(checker, &left, WR_CEDAR_ENTITY, node->symbol,
				       node->operands[0]->position);
	if (status == WR_OK && node->operation == WR_CEDAR_NODE_IS)
		status = require_is(checker, &left, &node->names[0]);
	if (status != WR_OK || node->count == 1)
		return status;

	status = check_as(&right, checker, node->operands[1], WR_CEDAR_ENTITY | WR_CEDAR_SET, "in");
	return status == WR_OK ? require_in(checker, &left, &right, node->position) : status;
}

static int note_missing(struct checker *checker, const struct wr_cedar_type *holder,
			const char *holder_name, const struct wr_cedar_name *name)
{
	struct wr_suggestion suggestion = {.typed = name->text.bytes};

	if (checker->missing != NULL)
		return WR_OK;
	wr_cedar_type_suggest(&suggestion, holder, checker->shape);
	checker->missing_at = name->position;
	checker->missing =
		wr_arena_printf(&checker->arena, "%.64s has no member \"%.64s\"%s", holder_name,
				name->text.bytes, wr_suggestion_text(&suggestion));
	return checker->missing != NULL ? WR_OK : wr_no_memory();
}

/* How a message names the value that a member is taken from. */
static const char *holder_name(const struct wr_cedar_node *node, size_t step)
{
	const struct wr_cedar_node *holder = node->operands[0];

	if (step > 0)
		return node->names[step - 1].text.bytes;
	switch (holder->operation) {
	case WR_CEDAR_NODE_PRINCIPAL:
	case WR_CEDAR_NODE_ACTION:
	case WR_CEDAR_NODE_RESOURCE:
	case WR_CEDAR_NODE_CONTEXT:
		return holder->symbol;
	case WR_CEDAR_NODE_GET:
		return holder->names[holder->name_count - 1].text.bytes;
	default:
		return "this value";
	}
}

/* Replaces `type` with that of its member, which is the node's name at `step`. */
static int check_step(struct wr_cedar_type *type, struct checker *checker,
		      const struct wr_cedar_node *node, size_t step)
{
	const struct wr_cedar_name *name = &node->names[step];
	bool only_tested = node->operation == WR_CEDAR_NODE_HAS && step + 1 == node->name_count;
	struct wr_cedar_choices choices = {.arena = &checker->arena};
	int status = require_kinds(checker, type, WR_CEDAR_HOLDERS, node->symbol, name->position);

	if (status == WR_OK)
		status = wr_cedar_type_member(&choices, type, name->text, checker->shape);
	if (status == WR_OK && choices.count == 0)
		status = note_missing(checker, type, holder_name(node, step), name);
	if (status != WR_OK || only_tested)
		return status;

	*type = wr_cedar_choices_type(&choices);

	const char *reason = wr_cedar_type_unreadable(NULL, type);

	if (reason == NULL)
		return WR_OK;
	return refuse(checker, WR_CEDAR_FAULT_UNREADABLE, name->position,
		      "a rule cannot read \"%.64s\": %s", name->text.bytes, reason);
}

static int check_path(struct wr_cedar_type *out, struct checker *checker,
		      const struct wr_cedar_node *node)
{
	int status = check_node(out, checker, node->operands[0]);

	for (size_t i = 0; status == WR_OK && i < node->name_count; i++)
		status = check_step(out, checker, node, i);
	if (node->operation == WR_CEDAR_NODE_HAS)
		*out = boolean;
	return status;
}

static int check_like(struct checker *checker, const struct wr_cedar_node *node)
{
	struct wr_cedar_type type;

	return check_as(&type, checker, node->operands[0], WR_CEDAR_STRING, node->symbol);
}

static int check_set(struct wr_cedar_type *out, struct checker *checker,
		     const struct wr_cedar_node *node)
{
	struct wr_cedar_type *element = wr_arena_alloc(&checker->arena, sizeof(*element));

	if (element == NULL)
		return wr_no_memory();
	*out = (struct wr_cedar_type){WR_CEDAR_TYPE_SET, .element = element};
	return check_choices(element, checker, node, 0);
}

static int check_record(struct wr_cedar_type *out, struct checker *checker,
			const struct wr_cedar_node *node)
{
	struct wr_cedar_field *fields =
		wr_arena_array(&checker->arena, node->count, sizeof(*fields));
	int status = WR_OK;

	if (fields == NULL)
		return wr_no_memory();
	*out = (struct wr_cedar_type){WR_CEDAR_TYPE_RECORD, node->count, .fields = fields};
	for (size_t i = 0; status == WR_OK && i < node->count; i++) {
		fields[i].name = node->names[i].text.bytes;
		status = check_value(&fields[i].type, checker, node->operands[i]);

		/* A field's name cannot hold a NUL, so such a record cannot be described. */
		if (strlen(fields[i].name) != node->names[i].text.length)
			*out = (struct wr_cedar_type){WR_CEDAR_TYPE_OPEN_RECORD};
	}
	return status;
}

/* contains(), containsAll() and containsAny(). */
static int check_search(struct checker *checker, const struct wr_cedar_node *node,
			const struct wr_cedar_type *set, const struct wr_cedar_type *sought)
{
	struct wr_cedar_type single = {WR_CEDAR_TYPE_SET, .element = sought};

	if (node->function->takes[1] == WR_CEDAR_SET)
		return require_equal(checker, set, "share an item with", sought, node->position);
	if (wr_cedar_type_can_equal(set, &single, checker->shape))
		return WR_OK;
	return never(checker, set, "contain", sought, node->position);
}

static int check_call(struct wr_cedar_type *out, struct checker *checker,
		      const struct wr_cedar_node *node)
{
	const struct wr_cedar_function *function = node->function;
	bool on_set = function->takes[0] == WR_CEDAR_SET;
	struct wr_cedar_type types[2] = {0};

	*out = wr_cedar_type_of_kind(function->gives);
	if (wr_cedar_function_check_count(function, node->count) != WR_OK)
		return blame(checker, WR_CEDAR_FAULT_TYPE, node->position);

	for (size_t i = 0; i < node->count; i++) {
		const struct wr_cedar_node *operand = node->operands[i];
		unsigned kinds =
			wr_cedar_function_takes(function, i, checker->shape->options.exact_numbers);

		/* isEmpty() looks at no item, so the items may be unreadable. */
		int status = on_set && node->count == 1 ? check_node(&types[i], checker, operand)
							: check_value(&types[i], checker, operand);

		if (status == WR_OK)
			status = require_kinds(checker, &types[i], kinds, function->name,
					       operand->position);
		if (status != WR_OK)
			return status;
	}
	if (node->failure != NULL)
		return refuse(checker, WR_CEDAR_FAULT_CONSTANT, node->position, "%s",
			      node->failure);
	if (on_set && node->count == 2)
		return check_search(checker, node, &types[0], &types[1]);
	return WR_OK;
}

static int give(struct wr_cedar_type *out, struct wr_cedar_type type)
{
	*out = type;
	return WR_OK;
}

static int check_node(struct wr_cedar_type *out, struct checker *checker,
		      const struct wr_cedar_node *node)
{
	*out = boolean;
	switch (node->operation) {
	case WR_CEDAR_NODE_LITERAL:
		return check_literal(out, checker, node);
	case WR_CEDAR_NODE_PRINCIPAL:
		return give(out, entity_of(checker->shape->principal));
	case WR_CEDAR_NODE_ACTION:
		return give(out, entity_of(checker->shape->action));
	case WR_CEDAR_NODE_RESOURCE:
		return give(out, entity_of(checker->shape->resource));
	case WR_CEDAR_NODE_CONTEXT:
		return give(out, checker->shape->context);
	case WR_CEDAR_NODE_IF:
		return check_if(out, checker, node);
	case WR_CEDAR_NODE_AND:
	case WR_CEDAR_NODE_OR:
		return check_logic(checker, node);
	case WR_CEDAR_NODE_EQUALITY:
	case WR_CEDAR_NODE_ORDER:
		return check_comparison(checker, node);
	case WR_CEDAR_NODE_IN:
	case WR_CEDAR_NODE_IS:
		return check_membership(checker, node);
	case WR_CEDAR_NODE_HAS:
	case WR_CEDAR_NODE_GET:
		return check_path(out, checker, node);
	case WR_CEDAR_NODE_LIKE:
		return check_like(checker, node);
	case WR_CEDAR_NODE_SET:
		return check_set(out, checker, node);
	case WR_CEDAR_NODE_RECORD:
		return check_record(out, checker, node);
	case WR_CEDAR_NODE_CALL:
		return check_call(out, checker, node);
	}
	return refuse(checker, WR_CEDAR_FAULT_TYPE, node->position, "unknown operation");
}

static int check_scope(struct checker *checker, const struct wr_cedar_scope *scope,
		       const char *type)
{
	struct wr_cedar_type left = entity_of(type);
	int status =
		scope->type.text.bytes != NULL ? require_is(checker, &left, &scope->type) : WR_OK;

	for (size_t i = 0; status == WR_OK && i < scope->count; i++) {
		const struct wr_cedar_reference *reference = &scope->references[i];
		struct wr_cedar_type right = entity_of(reference->uid.type.bytes);

		status = check_uid(checker, &reference->uid, reference->position);
		if (status == WR_OK && scope->relation == WR_CEDAR_SCOPE_IN)
			status = require_in(checker, &left, &right, reference->position);
		else if (status == WR_OK)
			status =
				require_equal(checker, &left, "equal", &right, reference->position);
	}
	return status;
}

static int check_rule(struct checker *checker, const struct wr_cedar_rule *rule)
{
	const struct wr_cedar_shape *shape = checker->shape;
	struct wr_cedar_position where;

	if (shape->options.review && wr_cedar_rule_check_decision(&where, rule) != WR_OK)
		return blame(checker, WR_CEDAR_FAULT_DECISION, where);

	int status = check_scope(checker, &rule->principal, shape->principal);

	if (status == WR_OK)
		status = check_scope(checker, &rule->action, shape->action);
	if (status == WR_OK)
		status = check_scope(checker, &rule->resource, shape->resource);
	for (size_t i = 0; status == WR_OK && i < rule->condition_count; i++) {
		const struct wr_cedar_condition *condition = &rule->conditions[i];

		status = check_truth(checker, condition->body,
				     condition->unless ? "unless" : "when");
	}
	if (status != WR_OK || checker->missing == NULL)
		return status;
	return refuse(checker, WR_CEDAR_FAULT_MEMBER, checker->missing_at, "%s", checker->missing);
}

int wr_cedar_check(struct wr_cedar_fault *out, const struct wr_cedar_rule *rule,
		   const struct wr_cedar_shape *shape)
{
	struct checker checker = {.shape = shape, .fault = out};

	*out = (struct wr_cedar_fault){WR_CEDAR_FAULT_NONE, rule->position};

	int status = check_rule(&checker, rule);

	wr_arena_free(&checker.arena);
	return status;
}
