/* Cedar's own JSON format, for programs that are compared with the reference. Bad input exits. */
#ifndef WR_TESTS_CEDAR_JSON_H
#define WR_TESTS_CEDAR_JSON_H

#include <stdio.h>
#include <stdlib.h>

#include "cedar/authorize.h"
#include "cedar/from_json.h"
#include "cedar/functions.h"

static struct wr_arena arena;

static inline void require(bool holds)
{
	if (holds)
		return;
	fprintf(stderr, "bad input: %s\n", wr_error_message());
	exit(1);
}

static inline void *allocate(size_t count, size_t size)
{
	void *memory = wr_arena_array(&arena, count, size);

	require(memory != NULL);
	return memory;
}

static inline struct wr_cedar_text read_text(const json_t *json)
{
	require(json_is_string(json));
	return (struct wr_cedar_text){json_string_value(json), json_string_length(json)};
}

static inline struct wr_cedar_uid read_uid(const json_t *json)
{
	return (struct wr_cedar_uid){read_text(json_object_get(json, "type")),
				     read_text(json_object_get(json, "id"))};
}

static inline struct wr_cedar_value read_extension(const json_t *json)
{
	struct wr_cedar_value value;
	struct wr_cedar_call call = {
		.function = wr_cedar_function_find(read_text(json_object_get(json, "fn")).bytes,
						   WR_CEDAR_CONSTRUCTOR),
		.operands = {wr_cedar_string_of(read_text(json_object_get(json, "arg")))},
		.arena = &arena,
	};

	require(call.function != NULL && call.function->apply(&value, &call) == WR_OK);
	return value;
}

static inline struct wr_cedar_value read_value(json_t *json)
{
	struct wr_cedar_value value;
	const char *name;
	json_t *child;
	size_t count = 0;

	if (json_object_get(json, "__extn") != NULL)
		return read_extension(json_object_get(json, "__extn"));

	if (json_object_get(json, "__entity") != NULL) {
		struct wr_cedar_uid *uid = allocate(1, sizeof(*uid));

		*uid = read_uid(json_object_get(json, "__entity"));
		value = wr_cedar_entity(uid);
	} else if (json_is_object(json)) {
		struct wr_cedar_member *members =
			allocate(json_object_size(json), sizeof(*members));

		json_object_foreach (json, name, child)
			members[count++] = wr_cedar_member(name, read_value(child));
		require(wr_cedar_record(&value, &arena, members, count) == WR_OK);
	} else if (json_is_array(json)) {
		struct wr_cedar_value *items = allocate(json_array_size(json), sizeof(*items));

		json_array_foreach (json, count, child)
			items[count] = read_value(child);
		require(wr_cedar_set_in_place(&value, items, count) == WR_OK);
	} else {
		require(wr_cedar_from_json(&value, &arena, json) == WR_OK);
	}
	return value;
}

static inline struct wr_cedar_entity read_entity(const json_t *json)
{
	const json_t *list = json_object_get(json, "parents");
	struct wr_cedar_uid *parents = allocate(json_array_size(list), sizeof(*parents));

	for (size_t i = 0; i < json_array_size(list); i++)
		parents[i] = read_uid(json_array_get(list, i));
	return (struct wr_cedar_entity){
		.uid = read_uid(json_object_get(json, "uid")),
		.attributes = read_value(json_object_get(json, "attrs")),
		.tags = read_value(json_object_get(json, "tags")),
		.parents = parents,
		.parent_count = json_array_size(list),
	};
}

static inline struct wr_cedar_entities read_entities(const json_t *list)
{
	size_t count = json_array_size(list);
	struct wr_cedar_entity *items = allocate(count, sizeof(*items));
	struct wr_cedar_entities entities;

	for (size_t i = 0; i < count; i++)
		items[i] = read_entity(json_array_get(list, i));
	require(wr_cedar_entities_make(&entities, &arena, items, count) == WR_OK);
	return entities;
}

static inline struct wr_cedar_request read_request(const json_t *json,
						   struct wr_cedar_entities entities)
{
	return (struct wr_cedar_request){
		.principal = read_uid(json_object_get(json, "principal")),
		.action = read_uid(json_object_get(json, "action")),
		.resource = read_uid(json_object_get(json, "resource")),
		.context = read_value(json_object_get(json, "context")),
		.entities = entities,
	};
}

static inline const struct wr_cedar_rule **list_rules(const struct wr_cedar_rules *rules)
{
	const struct wr_cedar_rule **list = allocate(rules->count, sizeof(struct wr_cedar_rule *));

	for (size_t i = 0; i < rules->count; i++)
		list[i] = &rules->items[i];
	return list;
}

static inline json_t *number_rules(const struct wr_cedar_results *results,
				   const struct wr_cedar_rules *rules)
{
	json_t *numbers = json_array();

	for (size_t i = 0; i < results->count; i++)
		json_array_append_new(numbers, json_integer(results->items[i].rule - rules->items));
	return numbers;
}

static inline json_t *describe(const struct wr_cedar_answer *answer,
			       const struct wr_cedar_rules *rules)
{
	return json_pack("{s:b, s:s, s:o, s:o}", "parsed", true, "decision",
			 answer->outcome == WR_CEDAR_ALLOW ? "allow" : "deny", "reasons",
			 number_rules(&answer->determining, rules), "errors",
			 number_rules(&answer->errors, rules));
}

#endif
