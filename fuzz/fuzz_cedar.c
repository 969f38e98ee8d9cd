/* Cedar rules, then a context as JSON: parsed, checked and evaluated. */
#include "cedar/check.h"
#include "cedar/from_json.h"
#include "cedar/reads.h"
#include "harness.h"

static struct wr_cedar_request make_request(struct wr_arena *arena, const json_t *context)
{
	static const struct wr_cedar_uid group = {{"Group", 5}, {"support", 7}};
	struct wr_cedar_request request = {
		.principal = wr_cedar_uid("Agent", "bot"),
		.action = wr_cedar_uid("Action", "issue_refund"),
		.resource = wr_cedar_uid("Target", "order:1"),
	};

	REQUIRE(wr_cedar_from_json(&request.context, arena, context) == WR_OK);

	struct wr_cedar_entity agent = {request.principal, request.context, request.context, &group,
					1};

	REQUIRE(wr_cedar_entities_make(&request.entities, arena, &agent, 1) == WR_OK);
	return request;
}

static void check(struct wr_arena *arena, const struct wr_cedar_rule *rule)
{
	static const struct wr_cedar_type text = {WR_CEDAR_TYPE_STRING};
	static const struct wr_cedar_field fields[] = {
		{"action", {WR_CEDAR_TYPE_STRING}},
		{"args", {WR_CEDAR_TYPE_OPEN_RECORD}},
		{"count", {WR_CEDAR_TYPE_NUMBER}},
		{"evidenceRefs", {WR_CEDAR_TYPE_SET, .element = &text}},
		{"now", {WR_CEDAR_TYPE_DATETIME}},
		{"secret", {WR_CEDAR_TYPE_UNREADABLE, .reason = "it is redacted"}},
	};
	static const struct wr_cedar_entity_type types[] = {
		{"Action"}, {"Agent"}, {"Group"}, {"Target"}};
	static const struct wr_cedar_shape shape = {
		"Agent",
		"Action",
		"Target",
		{WR_CEDAR_TYPE_RECORD, WR_COUNT(fields), .fields = fields},
		types,
		WR_COUNT(types),
		{true, true, true},
	};
	struct wr_cedar_reads reads = {0};
	struct wr_cedar_fault fault;

	if (!fuzz_accepted(wr_cedar_check(&fault, rule, &shape)))
		REQUIRE(fault.kind != WR_CEDAR_FAULT_NONE && fault.position.line > 0);
	REQUIRE(wr_cedar_list_reads(&reads, arena, rule) == WR_OK);
}

/* It allows if a permit matches and no forbid stands in the way, and only then. */
static void authorize(struct wr_arena *arena, const struct wr_cedar_rules *rules,
		      const struct wr_cedar_request *request)
{
	const struct wr_cedar_rule **list = wr_arena_array(arena, rules->count, sizeof(void *));
	struct wr_cedar_answer answer;
	bool permitted = false;
	bool forbidden = false;

	REQUIRE(list != NULL);
	for (size_t i = 0; i < rules->count; i++) {
		struct wr_cedar_result result;

		list[i] = &rules->items[i];
		REQUIRE(wr_cedar_evaluate(&result, arena, list[i], request) == WR_OK);
		REQUIRE((result.match == WR_CEDAR_ERRORED) == (result.error != NULL));
		if (list[i]->effect == WR_CEDAR_PERMIT)
			permitted = permitted || result.match == WR_CEDAR_MATCHED;
		else if (result.match == WR_CEDAR_ERRORED)
			forbidden = forbidden || request->options.forbid_on_error;
		else
			forbidden = forbidden || result.match == WR_CEDAR_MATCHED;
	}
	REQUIRE(wr_cedar_authorize(&answer, arena, list, rules->count, request) == WR_OK);
	REQUIRE((answer.outcome == WR_CEDAR_ALLOW) == (permitted && !forbidden));
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	const char *rest = input->bytes;
	size_t length = strlen(fuzz_next_part(&rest, arena));
	const json_t *context = fuzz_json(arena, rest);
	struct wr_cedar_position where = {0};
	struct wr_cedar_rules rules;

	if (!json_is_object(context)) {
		context = fuzz_json(arena, "{\"count\": 3, \"args\": {\"reason\": \"late\"}}");
		length = input->length;
	}
	if (!fuzz_accepted(wr_cedar_parse(&rules, &where, arena, input->bytes, length))) {
		REQUIRE(where.line > 0 && where.line <= wr_text_line_at(input->bytes, length));
		return;
	}
	for (size_t i = 0; i < rules.count; i++)
		check(arena, &rules.items[i]);

	struct wr_cedar_request request = make_request(arena, context);

	authorize(arena, &rules, &request);
	request.options = (struct wr_cedar_options){true, true, true};
	authorize(arena, &rules, &request);
}
