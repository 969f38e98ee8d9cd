/* The shape of a program, which is checked before any of it runs. */
#include <string.h>

#include "base/json_shape.h"
#include "base/text.h"
#include "browse/agent/program.h"

#define DEEPEST 8

struct scope {
	const char *name;
	const struct scope *outer;
};

struct checking {
	struct wr_arena *arena;
	int nodes;
};

static const char *const op_names[] = {
	"observe", "read", "open", "setControl", "invoke", "forEach", "if", "finish", NULL,
};

/* In the order of `op_names`. */
static const struct wr_member op_members[][6] = {
	{{"op", WR_SHAPE_TEXT, true}},
	{{"op", WR_SHAPE_TEXT, true}, {"surface", WR_SHAPE_NAME, true}},
	{{"op", WR_SHAPE_TEXT, true}, {"on", WR_SHAPE_ANY, true}, {"predict", WR_SHAPE_ANY}},
	{{"op", WR_SHAPE_TEXT, true},
	 {"on", WR_SHAPE_OBJECT, true},
	 {"value", WR_SHAPE_ANY, true},
	 {"predict", WR_SHAPE_ANY}},
	{{"op", WR_SHAPE_TEXT, true},
	 {"action", WR_SHAPE_NAME, true},
	 {"in", WR_SHAPE_ANY},
	 {"args", WR_SHAPE_OBJECT},
	 {"predict", WR_SHAPE_ANY}},
	{{"op", WR_SHAPE_TEXT, true},
	 {"query", WR_SHAPE_OBJECT, true},
	 {"as", WR_SHAPE_NAME, true},
	 {"do", WR_SHAPE_LIST, true}},
	{{"op", WR_SHAPE_TEXT, true},
	 {"cond", WR_SHAPE_OBJECT, true},
	 {"then", WR_SHAPE_LIST, true},
	 {"else", WR_SHAPE_LIST}},
	{{"op", WR_SHAPE_TEXT, true}, {"answer", WR_SHAPE_TEXT}},
};

static const struct wr_member query_members[] = {
	{"type", WR_SHAPE_NAME, true},
	{"id", WR_SHAPE_NAME},
	{"labelContains", WR_SHAPE_TEXT},
	{0},
};

static const struct wr_member control_members[] = {
	{"control", WR_SHAPE_NAME, true},
	{"in", WR_SHAPE_ANY},
	{0},
};

static const struct wr_member condition_members[] = {
	{"surface", WR_SHAPE_NAME, true},
	{"contains", WR_SHAPE_TEXT, true},
	{"in", WR_SHAPE_ANY},
	{0},
};

/* An object is named by a query, or by the variable of a forEach around it. */
static int check_object(const json_t *object, const struct scope *scope)
{
	if (object == NULL)
		return WR_OK;
	if (!json_is_string(object))
		return wr_json_check(object, query_members, "a query");
	for (; scope != NULL; scope = scope->outer) {
		if (wr_text_equal(wr_text_after(json_string_value(object), "$"), scope->name))
			return WR_OK;
	}
	return wr_fail(WR_INVALID, "\"%.80s\" is not $ and the variable of a forEach around it",
		       json_string_value(object));
}

static int check_place(const json_t *place, const struct wr_member *members, const char *what,
		       const struct scope *scope)
{
	int status = wr_json_check(place, members, what);

	return status == WR_OK ? check_object(wr_json_get(place, "in"), scope) : status;
}

static bool is_prediction(const json_t *predict)
{
	for (size_t i = 0; i < json_array_size(predict); i++) {
		if (!json_is_string(json_array_get(predict, i)))
			return false;
	}
	return predict == NULL || json_is_string(predict) || json_is_array(predict);
}

static int check_node(const json_t *node, const struct scope *scope)
{
	const char *op = wr_json_text(node, "op");
	const json_t *value = wr_json_get(node, "value");
	int kind = op != NULL ? wr_text_find(op_names, op) : -1;
	char choices[128];

	if (kind < 0 || !wr_text_equal(op, op_names[kind]))
		return wr_fail(WR_INVALID, "\"op\" must be %s",
			       wr_text_choices(choices, sizeof(choices), op_names));

	int status = check_place(node, op_members[kind], op, scope);

	if (status != WR_OK)
		return status;
	if (!is_prediction(wr_json_get(node, "predict")))
		return wr_fail(WR_INVALID, "\"predict\" must be a list of texts");
	if (json_is_object(value) || json_is_array(value))
		return wr_fail(WR_INVALID, "\"value\" must be text, a number, true or false");
	if (wr_text_equal(op, "setControl"))
		return check_place(wr_json_get(node, "on"), control_members, "\"on\"", scope);
	if (wr_text_equal(op, "if"))
		return check_place(wr_json_get(node, "cond"), condition_members, "\"cond\"", scope);
	return check_object(wr_json_get(node, wr_text_equal(op, "open") ? "on" : "query"), scope);
}

static int check_block(struct checking *checking, const json_t *holder, const char *name,
		       const char *path, const struct scope *scope, int depth)
{
	static const char *const inner_names[] = {"do", "then", "else"};
	const json_t *block = wr_json_get(holder, name);
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < json_array_size(block); i++) {
		const json_t *node = json_array_get(block, i);
		const char *place = wr_arena_printf(checking->arena, "%s.%s[%zu]", path, name, i);
		struct scope inner = {wr_json_text(node, "as"), scope};

		if (place == NULL)
			return wr_no_memory();
		if (++checking->nodes > WR_PROGRAM_MOST_NODES || depth > DEEPEST)
			return wr_fail(WR_INVALID, "a program may have %d steps, nested %d deep",
				       WR_PROGRAM_MOST_NODES, DEEPEST);
		status = check_node(node, scope);
		if (status != WR_OK)
			return wr_fail_within(status, "%s", place);
		for (size_t j = 0; status == WR_OK && j < WR_COUNT(inner_names); j++)
			status = check_block(checking, node, inner_names[j], place,
					     inner.name != NULL ? &inner : scope, depth + 1);
	}
	return status;
}

int wr_program_check(struct wr_arena *arena, const json_t *arguments)
{
	static const struct wr_member call_members[] = {{"program", WR_SHAPE_OBJECT, true}, {0}};
	static const struct wr_member program_members[] = {{"body", WR_SHAPE_LIST, true}, {0}};
	const json_t *program = wr_json_get(arguments, "program");
	int status = wr_json_check(arguments, call_members, "runProgram");

	if (status == WR_OK)
		status = wr_json_check(program, program_members, "a program");
	if (status != WR_OK)
		return status;
	return check_block(&(struct checking){arena}, program, "body", "program", NULL, 1);
}
