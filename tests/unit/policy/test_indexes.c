/* Each index, on seeded random input, against the answer that comes from trying everything. */
#include "unit.h"

#include "base/time.h"
#include "gate/rule_request.h"
#include "policy/budget.h"

#define PICK(choices) (choices)[below(WR_COUNT(choices))]

static struct wr_arena arena;
static uint64_t seed;

static int start(void **state UNUSED)
{
	seed = 1;
	return 0;
}

static int finish(void **state UNUSED)
{
	wr_arena_free(&arena);
	return 0;
}

static size_t below(size_t bound)
{
	return (size_t)(next_random(&seed) % bound);
}

/* So few letters that one text often starts another. One of them has its high bit set. */
static const char *make_text(size_t least, bool wild)
{
	static const char *const letters[] = {"a", "a", "b", "\xC3\xA9", "*"};
	const char *text = "";

	for (size_t length = least + below(5); length > 0; length--) {
		text = wr_arena_printf(&arena, "%s%s", text,
				       letters[below(WR_COUNT(letters) - (wild ? 0 : 1))]);
	}
	return text;
}

static const struct wr_policy *load(struct wr_buffer *text)
{
	struct wr_policy_source source = {.name = "warrant.yaml"};
	const struct wr_policy *policy = NULL;

	assert_ok(wr_buffer_finish(&source.text, text));
	assert_ok(wr_policy_load(&policy, &arena, &source, wr_guard_families));
	return policy;
}

static size_t compare_matches(const struct wr_matcher *matcher, const struct wr_texts *patterns,
			      const char *text)
{
	size_t *times = wr_arena_array(&arena, patterns->count + 1, sizeof(*times));
	size_t found = 0;

	for (const struct wr_matcher_item *match = wr_matcher_first(matcher, text); match != NULL;
	     match = wr_matcher_next(match, text)) {
		times[match->owner]++;
		found++;
	}
	for (size_t i = 0; i < patterns->count; i++)
		assert_int_equal(times[i], wr_text_matches(patterns->items[i], text));
	return found;
}

static void a_matcher_finds_each_pattern_that_matches_once(void **state UNUSED)
{
	size_t found = 0;

	for (size_t round = 0; round < 200; round++) {
		struct wr_matcher matcher = {0};
		struct wr_texts patterns = {0};

		for (size_t i = 0; i < round % 50; i++) {
			assert_ok(wr_texts_add(&patterns, &arena, make_text(0, true)));
			assert_ok(wr_matcher_add(&matcher, &arena, patterns.items[i], i));
		}
		wr_matcher_finish(&matcher);
		for (size_t i = 0; i < 50; i++)
			found += compare_matches(&matcher, &patterns, make_text(0, i % 5 == 0));
		wr_arena_reset(&arena);
	}
	assert_true(found > 10000);
}

/* `names` are in the order of the file. */
static const char *find_tool_slowly(const struct wr_texts *names, const char *action)
{
	const char *best = NULL;

	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];

		if (!wr_text_matches(name, action))
			continue;
		if (strchr(name, '*') == NULL)
			return name;
		if (best == NULL || strlen(name) > strlen(best))
			best = name;
	}
	return best;
}

static void an_exact_tool_wins_and_then_the_longest_and_earliest_pattern(void **state UNUSED)
{
	for (size_t round = 0; round < 100; round++) {
		struct wr_buffer text = {.arena = &arena};
		struct wr_texts names = {0};

		wr_buffer_text(&text, "version: 1\ntools:\n");
		for (size_t i = 0; i < round % 40; i++) {
			const char *name = make_text(1, true);

			if (wr_texts_contain(&names, name))
				continue;
			assert_ok(wr_texts_add(&names, &arena, name));
			wr_buffer_printf(&text, "  \"%s\": {}\n", name);
		}

		const struct wr_policy *policy = load(&text);

		for (size_t i = 0; i < 50; i++) {
			const char *action = make_text(1, i % 5 == 0);

			assert_true(wr_text_equal(wr_policy_tool_for(policy, action)->name,
						  find_tool_slowly(&names, action)));
		}
		wr_arena_reset(&arena);
	}
}

static void compare_budgets(const struct wr_policy *policy, const char *action)
{
	struct wr_budget_list covering;
	size_t count = 0;

	assert_ok(wr_budgets_covering(&covering, &arena, policy, action));
	for (size_t i = 0; i < policy->budget_count; i++) {
		if (!wr_patterns_match(&policy->budgets[i].meter.tools, action))
			continue;
		assert_true(count < covering.count);
		assert_ptr_equal(covering.items[count++], &policy->budgets[i]);
	}
	assert_int_equal(covering.count, count);
}

static void each_budget_that_covers_an_action_is_listed_once_in_order(void **state UNUSED)
{
	for (size_t round = 0; round < 60; round++) {
		struct wr_buffer text = {.arena = &arena};

		wr_buffer_text(&text, "version: 1\ntools: {\"*\": {}}\nbudgets:\n");
		for (size_t i = 0; i < round % 20; i++) {
			wr_buffer_printf(&text, "  b%zu: {window: 1h, count: 5, %stools: [", i,
					 below(2) == 0 ? "amount: 5 USD, " : "");
			for (size_t count = 1 + below(4); count > 0; count--)
				wr_buffer_printf(&text, "\"%s\", ", make_text(1, true));
			wr_buffer_text(&text, "]}\n");
		}

		const struct wr_policy *policy = load(&text);

		for (size_t i = 0; i < 50; i++)
			compare_budgets(policy, make_text(1, false));
		wr_arena_reset(&arena);
	}
}

/* Between them they read each part of the context, in each way that a rule can reach one. */
static void write_rule(struct wr_buffer *text)
{
	static const char *const effects[] = {"permit", "permit", "forbid",
					      "@decision(\"review\") forbid"};
	static const char *const principals[] = {"", "", " in Group::\"first\"",
						 " in Group::\"second\""};
	static const char *const actions[] = {
		"",
		" == Action::\"pay\"",
		" == Action::\"send\"",
		" in [Action::\"pay\", Action::\"send\", Action::\"pay\"]",
	};
	static const char *const conditions[] = {
		"true",
		"context.action like \"p*\"",
		"context has amount",
		"context has amount.currency && context.amount.value > 5",
		"context.args.count > 1",
		"context[\"args\"] has inner.flag && context.args.inner[\"flag\"]",
		"context.args == {}",
		"context.evidenceRefs.isEmpty()",
		"context.facts has seen",
		"context.now < datetime(\"1970-01-02\")",
		"context has recipient && context.recipient == \"ann\"",
		"context.session.labels.contains(\"untrusted\")",
		"context.tool.category == \"pay\"",
		"context.weekday == Day::\"Friday\"",
		"(if principal.name == \"a\" then context else context) has amount",
		"{whole: context}.whole has recipient",
	};
	const char *effect = PICK(effects);
	const char *principal = PICK(principals);
	const char *action = PICK(actions);

	wr_buffer_printf(text, "  %s (principal%s, action%s, resource) when { %s };\n", effect,
			 principal, action, PICK(conditions));
}

static const struct wr_policy *make_policy(void)
{
	static const char *const groups[] = {"first", "second"};
	struct wr_buffer text = {.arena = &arena};

	wr_buffer_text(&text, "version: 1\ntools: {pay: {}, send: {}, look: {}}\ngroups:\n");
	for (size_t i = 0; i < WR_COUNT(groups); i++) {
		wr_buffer_printf(&text, "  %s: [\"%s\", ", groups[i], make_text(1, true));
		wr_buffer_printf(&text, "\"%s*\"]\n", make_text(0, false));
	}
	wr_buffer_text(&text, "rules: |\n");
	for (size_t count = 1 + below(8); count > 0; count--)
		write_rule(&text);
	return load(&text);
}

static struct wr_proposal make_proposal(void)
{
	static const char *const actions[] = {"pay", "send", "look"};
	static const char *const extras[][3] = {
		{"", ",\"args\":{\"count\":2}",
		 ",\"args\":{\"count\":1,\"inner\":{\"flag\":true}}"},
		{"", ",\"recipient\":\"ann\"", ",\"recipient\":\"bob\""},
		{"", "", ",\"evidenceRefs\":[\"order:1\"]"},
		{"", "", ",\"facts\":{\"seen\":true}"},
		{"", ",\"amount\":{\"value\":\"3\",\"currency\":\"USD\"}",
		 ",\"amount\":{\"value\":\"9\",\"currency\":\"USD\"}"},
	};
	struct wr_buffer text = {.arena = &arena};
	struct wr_proposal proposal;
	json_t *json = NULL;

	wr_buffer_printf(&text, "{\"actor\":\"%s\"", make_text(1, false));
	wr_buffer_printf(&text, ",\"action\":\"%s\"", PICK(actions));
	for (size_t i = 0; i < WR_COUNT(extras); i++)
		wr_buffer_text(&text, PICK(extras[i]));
	wr_buffer_char(&text, '}');
	assert_ok(wr_json_parse(&json, &arena, text.data, text.length));
	assert_ok(wr_proposal_read(&proposal, &arena, json));
	return proposal;
}

static void assert_groups(const struct wr_cedar_request *request, const struct wr_case *c)
{
	for (size_t i = 0; i < c->policy->group_count; i++) {
		const struct wr_group *group = &c->policy->groups[i];
		struct wr_cedar_uid uid = wr_cedar_uid(WR_GROUP_TYPE, group->name);
		struct wr_cedar_value value = wr_cedar_entity(&uid);

		assert_int_equal(wr_cedar_entities_within(&request->entities, &request->principal,
							  &value, 1),
				 wr_patterns_match(&group->patterns, c->action->actor));
	}
}

/* Every rule, on a request that has every part. */
static enum wr_verdict hear_slowly(const struct wr_case *c)
{
	static const enum wr_verdict verdicts[] = {
		[WR_CEDAR_DENY] = WR_BLOCK,
		[WR_CEDAR_REVIEW] = WR_REVIEW,
		[WR_CEDAR_ALLOW] = WR_ADMIT,
	};
	const struct wr_rules *rules = c->policy->rules;
	const struct wr_cedar_rule **list = wr_arena_array(&arena, rules->count, sizeof(void *));
	const char *recipient = c->recipients.count > 0 ? c->recipients.items[0] : NULL;
	struct wr_cedar_request request;
	struct wr_cedar_answer answer;

	for (size_t i = 0; i < rules->count; i++)
		list[i] = rules->all[i].cedar;
	assert_ok(wr_rule_request_make(&request, c, WR_EVERY_PART));
	assert_ok(wr_rule_request_extend(&request, &arena, &request,
					 wr_cedar_member("recipient", wr_cedar_string(recipient))));
	assert_groups(&request, c);
	assert_ok(wr_cedar_authorize(&answer, &arena, list, rules->count, &request));
	return verdicts[answer.outcome];
}

static enum wr_verdict compare_hearings(const struct wr_policy *policy)
{
	struct wr_proposal proposal = make_proposal();
	struct wr_facts facts = {.now = (int64_t)below(3) * WR_DAY};
	const struct wr_tool *tool = wr_policy_tool_for(policy, proposal.action.name);
	struct wr_case c = {&arena, policy, tool, &proposal, &proposal.action, &facts, tool->mode};

	if (below(2) == 0)
		assert_ok(wr_texts_add(&facts.labels, &arena, WR_UNTRUSTED));
	wr_check_amount(&c);
	wr_check_recipient(&c);
	assert_int_equal(c.finding_count, 0);
	wr_check_rules(&c);
	assert_int_equal(c.verdict, hear_slowly(&c));
	return c.verdict;
}

static void chosen_rules_on_a_partial_request_decide_as_all_on_a_whole_one(void **state UNUSED)
{
	size_t seen[WR_BLOCK + 1] = {0};

	for (size_t round = 0; round < 500; round++) {
		const struct wr_policy *policy = make_policy();

		for (size_t i = 0; i < 20; i++)
			seen[compare_hearings(policy)]++;
		wr_arena_reset(&arena);
	}
	assert_true(seen[WR_ADMIT] > 100 && seen[WR_REVIEW] > 100 && seen[WR_BLOCK] > 100);
}

static size_t count_path(const struct wr_paths *paths, const struct wr_path *path)
{
	size_t count = 0;

	for (size_t i = 0; i < paths->count; i++)
		count += wr_texts_equal(&paths->items[i].steps, &path->steps);
	return count;
}

static void a_list_holds_each_argument_of_its_rules_once(void **state UNUSED)
{
	static const char *const paths[] = {".a", ".b", ".a.b", "[\"a.b\"]", ".A", ".b.a"};

	for (size_t round = 0; round < 50; round++) {
		struct wr_buffer text = {.arena = &arena};

		wr_buffer_text(&text, "version: 1\ntools: {pay: {}}\nrules: |\n");
		for (size_t i = 0; i < 8; i++) {
			wr_buffer_printf(&text, "  permit (principal, action%s, resource)",
					 below(2) == 0 ? " == Action::\"pay\"" : "");
			wr_buffer_printf(&text, " when { context.args%s };\n", PICK(paths));
		}

		const struct wr_rules *rules = load(&text)->rules;
		struct wr_rule_list named = wr_rules_naming(rules, "pay");

		for (size_t i = 0; i < rules->count; i++) {
			const struct wr_rule *rule = &rules->all[i];
			const struct wr_rule_list *list =
				rule->cedar->action.count > 0 ? &named : &rules->general;

			assert_int_equal(count_path(&list->arguments, &rule->arguments[0]), 1);
		}
	}
}

#define seeded_test(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void)
{
	const struct CMUnitTest tests[] = {
		seeded_test(a_matcher_finds_each_pattern_that_matches_once),
		seeded_test(an_exact_tool_wins_and_then_the_longest_and_earliest_pattern),
		seeded_test(each_budget_that_covers_an_action_is_listed_once_in_order),
		seeded_test(chosen_rules_on_a_partial_request_decide_as_all_on_a_whole_one),
		seeded_test(a_list_holds_each_argument_of_its_rules_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
