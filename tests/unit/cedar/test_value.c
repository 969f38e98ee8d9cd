#include "cedar/fixture.h"

#include "cedar/compare.h"

static const struct wr_cedar_options exact = {.exact_numbers = true};

static unsigned kind_of(const char *number)
{
	return from_json(wr_arena_printf(&arena, "[%s]", number)).items[0].kind;
}

static void a_value_is_two_words(void **state UNUSED)
{
	assert_int_equal(sizeof(struct wr_cedar_value), 16);
}

static void a_whole_json_number_is_a_long_however_it_is_written(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{\"a\": [100, 100.0, 1e2, -0.0]}", plain);

	assert_holds("context.a == [0, 100]", &request);
	assert_int_equal(kind_of("9e18"), WR_CEDAR_LONG);
	assert_int_equal(kind_of("1e21"), WR_CEDAR_EXACT);
	assert_int_equal(kind_of("0.1"), WR_CEDAR_EXACT);
}

static void json_null_is_absent(void **state UNUSED)
{
	struct wr_cedar_request request =
		request_with("{\"a\": null, \"b\": [null, 1, null]}", plain);

	assert_holds("context == {b: [1]}", &request);
}

static void cedars_json_escapes_are_plain_data(void **state UNUSED)
{
	struct wr_cedar_request request =
		request_with("{\"a\": {\"__entity\": {\"type\": \"Agent\", \"id\": \"bot\"}},"
			     "\"b\": {\"__extn\": {\"fn\": \"decimal\", \"arg\": \"1.0\"}}}",
			     exact);

	assert_fails("context.a == principal || context.b == decimal(\"1.0\")", &request);
	assert_holds("context.a.__entity.id == \"bot\" && context.b has __extn", &request);
}

static void json_nested_past_the_limit_is_refused(void **state UNUSED)
{
	json_t *json = json_array();
	struct wr_cedar_value value;

	for (int depth = 1; depth < WR_JSON_MAX_DEPTH; depth++)
		json = json_pack("[o]", json);
	assert_ok(wr_cedar_from_json(&value, &arena, json));
	json = wr_json_keep(&arena, json_pack("[o]", json));
	assert_int_equal(wr_cedar_from_json(&value, &arena, json), WR_TOO_LARGE);
}

static void a_record_drops_absent_members_and_refuses_repeats(void **state UNUSED)
{
	static const char *const labels[] = {"b", "a", "b"};
	struct wr_cedar_request request = request_with("{}", plain);
	struct wr_cedar_member members[] = {
		wr_cedar_member("recipient", wr_cedar_string(NULL)),
		wr_cedar_member("now", wr_cedar_datetime(1000)),
		wr_cedar_member("labels", wr_cedar_bool(false)),
		wr_cedar_member("now", wr_cedar_long(1)),
	};

	assert_ok(wr_cedar_string_set(&members[2].value, &arena, labels, WR_COUNT(labels)));
	assert_ok(wr_cedar_record(&request.context, &arena, members, 3));
	assert_holds("context == {labels: [\"a\", \"b\"], now: datetime(\"1970-01-01T00:00:01Z\")}",
		     &request);
	assert_int_equal(wr_cedar_record(&request.context, &arena, members, 4), WR_INVALID);
}

static void an_exact_number_compares_with_longs_decimals_and_its_own_kind(void **state UNUSED)
{
	struct wr_cedar_request request =
		request_with("{\"a\": 2.5, \"b\": 2.50001, \"huge\": -1e300}", exact);

	assert_holds("context.a > 2 && 3 >= context.a && context.a != 2", &request);
	assert_holds("context.a == decimal(\"2.5\") && context.b > decimal(\"2.5\")", &request);
	assert_holds("context.a < context.b && context.a <= context.a", &request);
	assert_holds("context.huge < -9223372036854775808", &request);
	assert_holds("context.b.greaterThan(decimal(\"2.5\"))", &request);
	assert_fails("context.a == \"2.5\"", &request);
	assert_errors("context.a < \"3\"", &request);
	assert_errors("context.a < duration(\"3ms\")", &request);
}

static void no_digit_of_an_exact_number_is_lost(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{}", exact);
	struct wr_decimal amount;
	struct wr_cedar_member member = wr_cedar_member("amount", wr_cedar_exact(&amount));

	assert_true(wr_decimal_parse(&amount, "9007199254740993.000000000000000001"));
	assert_ok(wr_cedar_record(&request.context, &arena, &member, 1));
	assert_holds("context.amount > 9007199254740993 && context.amount < 9007199254740994",
		     &request);

	assert_true(wr_decimal_parse(&amount, "200.00"));
	assert_holds("[100, 200].contains(context.amount) && context == {amount: 200}", &request);
	assert_errors("context.amount + 0 == 200", &request);
	assert_errors("-context.amount < 0", &request);
}

static void one_rule_serves_a_whole_and_a_fractional_argument(void **state UNUSED)
{
	static const char *const contexts[] = {"{\"a\": 2}", "{\"a\": 2.5}"};

	for (size_t i = 0; i < WR_COUNT(contexts); i++) {
		struct wr_cedar_request request = request_with(contexts[i], exact);

		assert_holds("context.a > decimal(\"1.5\") && context.a < 3", &request);
		assert_holds("context.a.lessThanOrEqual(decimal(\"2.5\"))", &request);
		assert_holds("[decimal(\"2.0\"), decimal(\"2.5\")].contains(context.a)", &request);
	}
}

static void
numbers_inside_sets_and_records_compare_by_value_only_with_the_option(void **state UNUSED)
{
	static const char *const conditions[] = {
		"1 == decimal(\"1.0\")",
		"[1, decimal(\"1.0\"), 2] == [1, 2]",
		"{a: [decimal(\"1.0\")]} == {a: [1]}",
		"[[1, decimal(\"1.0\"), 3], [1, 2]].contains([1, 3])",
		"[[1], [decimal(\"1.0\")], [decimal(\"1.0\"), 1]] == [[1]]",
		"[1].containsAll([1, decimal(\"1.0\")])",
		"[{a: 1}, {a: 2}].containsAny([{a: decimal(\"2.0\")}])",
	};
	struct wr_cedar_request with = request_with("{}", exact);
	struct wr_cedar_request without = request_with("{}", plain);

	for (size_t i = 0; i < WR_COUNT(conditions); i++) {
		assert_holds(conditions[i], &with);
		assert_fails(conditions[i], &without);
	}
}

static void without_the_option_only_longs_are_ordered(void **state UNUSED)
{
	struct wr_cedar_request request = request_with("{\"a\": 2.5}", plain);

	assert_errors("context.a > 2", &request);
	assert_errors("decimal(\"1.0\") < decimal(\"2.0\")", &request);
	assert_errors("decimal(\"1.0\").lessThan(2)", &request);
}

/* Nested sets of the numbers 0 and 1, as Longs and as decimals. */
static struct wr_cedar_value random_value(uint64_t *seed, int depth)
{
	struct wr_cedar_value value = wr_cedar_long((int64_t)(next_random(seed) % 2));
	size_t count = next_random(seed) % 4;

	if (depth == 0 && count % 2 == 0)
		return value;
	if (depth == 0)
		return (struct wr_cedar_value){WR_CEDAR_DECIMAL, .integer = value.integer * 10000};

	struct wr_cedar_value *items = wr_arena_array(&arena, count, sizeof(*items));

	for (size_t i = 0; i < count; i++)
		items[i] = random_value(seed, depth - 1);
	assert_ok(wr_cedar_set_in_place(&value, items, count));
	return value;
}

static bool slowly_equal(const struct wr_cedar_value *left, const struct wr_cedar_value *right,
			 bool by_value);

static bool slowly_includes(const struct wr_cedar_value *set, const struct wr_cedar_value *other,
			    bool by_value)
{
	bool found = true;

	for (size_t i = 0; found && i < other->count; i++) {
		found = false;
		for (size_t j = 0; !found && j < set->count; j++)
			found = slowly_equal(&set->items[j], &other->items[i], by_value);
	}
	return found;
}

static bool slowly_equal(const struct wr_cedar_value *left, const struct wr_cedar_value *right,
			 bool by_value)
{
	if (left->kind == WR_CEDAR_SET)
		return slowly_includes(left, right, by_value) &&
		       slowly_includes(right, left, by_value);
	return (by_value || left->kind == right->kind) && !left->integer == !right->integer;
}

static void sorted_sets_agree_with_the_definition_of_equality(void **state UNUSED)
{
	uint64_t seed = 1;
	int equal = 0;

	for (int i = 0; i < 20000; i++) {
		bool by_value = i % 2 == 0;
		struct wr_cedar_value left = random_value(&seed, 2);
		struct wr_cedar_value right = random_value(&seed, 2);
		bool expected = slowly_equal(&left, &right, by_value);

		assert_int_equal(wr_cedar_equal(&left, &right, by_value), expected);
		for (size_t j = 0; j < right.count; j++) {
			struct wr_cedar_value one = {WR_CEDAR_SET, .count = 1,
						     .items = &right.items[j]};

			assert_int_equal(wr_cedar_set_contains(&left, &right.items[j], by_value),
					 slowly_includes(&left, &one, by_value));
		}
		equal += expected && left.count > 0;
	}
	assert_true(equal > 200);
}

static void a_record_of_any_size_gives_each_of_its_members(void **state UNUSED)
{
	struct wr_cedar_member members[40];
	struct wr_cedar_value record;
	uint64_t seed = 1;

	for (size_t count = 1; count <= WR_COUNT(members); count++) {
		uint64_t number = next_random(&seed);
		const char *name = wr_arena_printf(
			&arena, "%llu-%zu", (unsigned long long)number >> number % 64, count);

		members[count - 1] = wr_cedar_member(name, wr_cedar_long((int64_t)count - 1));
		assert_ok(wr_cedar_record(&record, &arena, members, count));
		for (size_t i = 0; i < count; i++)
			assert_int_equal(wr_cedar_record_get(&record, members[i].name)->integer, i);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cedar_test(a_value_is_two_words),
		cedar_test(a_whole_json_number_is_a_long_however_it_is_written),
		cedar_test(json_null_is_absent),
		cedar_test(cedars_json_escapes_are_plain_data),
		cedar_test(json_nested_past_the_limit_is_refused),
		cedar_test(a_record_drops_absent_members_and_refuses_repeats),
		cedar_test(an_exact_number_compares_with_longs_decimals_and_its_own_kind),
		cedar_test(no_digit_of_an_exact_number_is_lost),
		cedar_test(one_rule_serves_a_whole_and_a_fractional_argument),
		cedar_test(numbers_inside_sets_and_records_compare_by_value_only_with_the_option),
		cedar_test(without_the_option_only_longs_are_ordered),
		cedar_test(a_record_of_any_size_gives_each_of_its_members),
		cedar_test(sorted_sets_agree_with_the_definition_of_equality),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
