#include "cedar/fixture.h"

#define PERMIT "permit " ANYONE ";"
#define FORBID "forbid " ANYONE ";"
#define REVIEW "@decision(\"review\") forbid " ANYONE ";"
#define BROKEN ANYONE " when { context.total > 100 };"

static struct wr_cedar_answer authorize(const char *text, struct wr_cedar_options options)
{
	struct wr_cedar_rules rules = parse(text);
	struct wr_cedar_request request = request_with("{\"total\": \"900\"}", options);
	const struct wr_cedar_rule *list[8];
	struct wr_cedar_answer answer;

	for (size_t i = 0; i < rules.count; i++)
		list[i] = &rules.items[i];
	assert_ok(wr_cedar_authorize(&answer, &arena, list, rules.count, &request));
	return answer;
}

static void assert_answer(struct wr_cedar_answer answer, enum wr_cedar_outcome outcome,
			  size_t determining, size_t errors)
{
	assert_int_equal(answer.outcome, outcome);
	assert_int_equal(answer.determining.count, determining);
	assert_int_equal(answer.errors.count, errors);
}

static void it_takes_a_permit_and_no_forbid_to_allow(void **state UNUSED)
{
	assert_answer(authorize("", plain), WR_CEDAR_DENY, 0, 0);
	assert_answer(authorize(PERMIT PERMIT, plain), WR_CEDAR_ALLOW, 2, 0);
	assert_answer(authorize(PERMIT FORBID PERMIT, plain), WR_CEDAR_DENY, 1, 0);
}

static void a_review_rule_is_a_plain_forbid_without_the_option(void **state UNUSED)
{
	assert_answer(authorize(PERMIT REVIEW, plain), WR_CEDAR_DENY, 1, 0);
}

static void a_review_rule_turns_an_allow_into_a_review(void **state UNUSED)
{
	struct wr_cedar_answer answer =
		authorize(PERMIT REVIEW, (struct wr_cedar_options){.review = true});

	assert_answer(answer, WR_CEDAR_REVIEW, 1, 0);
	assert_true(answer.determining.items[0].rule->review);
}

static void a_forbid_or_the_lack_of_a_permit_beats_a_review(void **state UNUSED)
{
	struct wr_cedar_answer answer = authorize(REVIEW PERMIT FORBID REVIEW, every_option);

	assert_answer(answer, WR_CEDAR_DENY, 1, 0);
	assert_false(answer.determining.items[0].rule->review);
	assert_answer(authorize(REVIEW, every_option), WR_CEDAR_DENY, 0, 0);
}

static void any_other_decision_is_found_at_load_and_still_denies(void **state UNUSED)
{
	static const char *const wrong[] = {
		" @decision(\"Review\") " FORBID,
		" @decision(\"review\\0\") " FORBID,
		" @decision " FORBID,
		" @decision(\"review\") " PERMIT FORBID,
	};
	struct wr_cedar_position where;

	assert_ok(wr_cedar_rule_check_decision(&where, parse(REVIEW).items));
	assert_ok(wr_cedar_rule_check_decision(&where, parse(PERMIT).items));
	for (size_t i = 0; i < WR_COUNT(wrong); i++) {
		const char *text = wr_arena_printf(&arena, "%s" PERMIT, wrong[i]);

		assert_int_equal(wr_cedar_rule_check_decision(&where, parse(text).items),
				 WR_INVALID);
		assert_int_equal(where.column, 3);
		assert_answer(authorize(text, every_option), WR_CEDAR_DENY, 1, 0);
	}
}

static void plain_cedar_skips_a_forbid_that_errors(void **state UNUSED)
{
	assert_answer(authorize(PERMIT "forbid " BROKEN, plain), WR_CEDAR_ALLOW, 1, 1);
}

static void with_the_option_a_forbid_that_errors_denies(void **state UNUSED)
{
	struct wr_cedar_answer answer = authorize(
		PERMIT "forbid " BROKEN, (struct wr_cedar_options){.forbid_on_error = true});

	assert_answer(answer, WR_CEDAR_DENY, 1, 1);
	assert_int_equal(answer.determining.items[0].match, WR_CEDAR_ERRORED);
	assert_ptr_equal(answer.determining.items[0].rule, answer.errors.items[0].rule);
}

static void a_review_rule_that_errors_denies(void **state UNUSED)
{
	assert_answer(authorize(PERMIT "@decision(\"review\") forbid " BROKEN, every_option),
		      WR_CEDAR_DENY, 1, 1);
}

static void a_permit_that_errors_neither_allows_nor_denies(void **state UNUSED)
{
	assert_answer(authorize("permit " BROKEN, every_option), WR_CEDAR_DENY, 0, 1);
	assert_answer(authorize(PERMIT "permit " BROKEN, every_option), WR_CEDAR_ALLOW, 1, 1);
}

static void a_forbid_out_of_scope_cannot_error(void **state UNUSED)
{
	assert_answer(authorize(PERMIT "forbid (principal, action == Action::\"other\", resource) "
				       "when { context.missing };",
				every_option),
		      WR_CEDAR_ALLOW, 1, 0);
}

static void an_error_says_what_and_where(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{\"total\": [900]}", every_option);
	struct wr_cedar_result wrong = evaluate("true && context.total > 100", &request);
	struct wr_cedar_result missing = evaluate("context.sum > 100", &request);

	assert_string_equal(wrong.error, "\">\" cannot compare a set with a Long");
	assert_int_equal(wrong.error_position.line, 2);
	assert_int_equal(wrong.error_position.column, 23);
	assert_string_equal(missing.error, "\"sum\" is missing");
	assert_int_equal(missing.error_position.column, 9);
}

static void an_error_in_a_run_of_members_is_at_the_one_that_failed(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{\"a\": {\"b\": 1}}", every_option);
	struct wr_cedar_result missing = evaluate("context.a.x.y.z", &request);
	struct wr_cedar_result wrong = evaluate("context.a.b.c.d", &request);
	struct wr_cedar_result last = evaluate("context.a[\"b\"]", &request);

	assert_string_equal(missing.error, "\"x\" is missing");
	assert_int_equal(missing.error_position.column, 11);
	assert_contains(wrong.error, "not a Long");
	assert_int_equal(wrong.error_position.column, 11);
	assert_contains(last.error, "when");
	assert_int_equal(last.error_position.column, 11);
}

static void an_error_never_quotes_the_request(void **state UNUSED)
{
	static const char *const conditions[] = {
		"context.text",
		"context.text < 1",
		"decimal(context.text)",
		"ip(context.text)",
		"datetime(context.text)",
		"duration(context.text)",
		"principal.getTag(context.text)",
		"principal in [context.text]",
		"context.number * context.number",
		"context.inner.other",
	};
	struct wr_cedar_request request = request_with(
		"{\"text\": \"4242\", \"number\": 4242424242, \"inner\": {\"4242\": 1}}", plain);

	for (size_t i = 0; i < WR_COUNT(conditions); i++) {
		assert_errors(conditions[i], &request);
		assert_null(strstr(evaluate(conditions[i], &request).error, "4242"));
	}
}

static void a_constant_that_fails_is_an_error_only_when_reached(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{}", plain);

	assert_holds("true || [decimal(\"x\")].isEmpty()", &request);
	assert_errors("false || [decimal(\"x\")].isEmpty()", &request);
	assert_holds("if true then true else 9223372036854775807 + 1", &request);
}

static void evaluating_constants_and_members_allocates_nothing(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{\"a\": {\"b\": 2.5}}", every_option);
	struct wr_cedar_rules rules = parse(permit_when(
		"principal in [Group::\"support\"] && principal.name like \"b*\" && "
		"[1, decimal(\"2.5\"), {a: [-1]}].contains(context.a.b) && context has a.b && "
		"ip(\"192.0.2.1\").isInRange(ip(\"192.0.2.0/24\")) && principal.hasTag(\"team\")"));
	struct wr_arena untouched = {0};
	struct wr_cedar_result result;

	assert_ok(wr_cedar_evaluate(&result, &untouched, rules.items, &request));
	assert_int_equal(result.match, WR_CEDAR_MATCHED);
	assert_null(untouched.blocks);
}

static void membership_is_transitive_and_survives_a_cycle(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{}", plain);
	struct wr_cedar_uid groups[] = {wr_cedar_uid("Group", "a"), wr_cedar_uid("Group", "b"),
					wr_cedar_uid("Group", "unlisted")};
	struct wr_cedar_entity list[] = {
		{.uid = groups[1], .parents = groups, .parent_count = 3},
		{.uid = request.principal, .parents = &groups[0], .parent_count = 1},
		{.uid = groups[0], .parents = &groups[1], .parent_count = 1},
	};

	assert_ok(wr_cedar_entities_make(&request.entities, &arena, list, WR_COUNT(list)));
	assert_holds("principal in Group::\"unlisted\" && Group::\"b\" in Group::\"a\"", &request);
	assert_fails("Group::\"a\" in principal || resource in Group::\"a\"", &request);
}

static void an_entity_may_be_listed_only_once(void **state UNUSED)
{
	struct wr_cedar_entity list[] = {{wr_cedar_uid("A", "a")}, {wr_cedar_uid("A", "a")}};
	struct wr_cedar_entities entities;

	assert_int_equal(wr_cedar_entities_make(&entities, &arena, list, 2), WR_INVALID);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cedar_test(it_takes_a_permit_and_no_forbid_to_allow),
		cedar_test(a_review_rule_is_a_plain_forbid_without_the_option),
		cedar_test(a_review_rule_turns_an_allow_into_a_review),
		cedar_test(a_forbid_or_the_lack_of_a_permit_beats_a_review),
		cedar_test(any_other_decision_is_found_at_load_and_still_denies),
		cedar_test(plain_cedar_skips_a_forbid_that_errors),
		cedar_test(with_the_option_a_forbid_that_errors_denies),
		cedar_test(a_review_rule_that_errors_denies),
		cedar_test(a_permit_that_errors_neither_allows_nor_denies),
		cedar_test(a_forbid_out_of_scope_cannot_error),
		cedar_test(an_error_says_what_and_where),
		cedar_test(an_error_in_a_run_of_members_is_at_the_one_that_failed),
		cedar_test(an_error_never_quotes_the_request),
		cedar_test(a_constant_that_fails_is_an_error_only_when_reached),
		cedar_test(evaluating_constants_and_members_allocates_nothing),
		cedar_test(membership_is_transitive_and_survives_a_cycle),
		cedar_test(an_entity_may_be_listed_only_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
