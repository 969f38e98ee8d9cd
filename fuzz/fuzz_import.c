/* A Guardian policy, an Upholdr policy, or lines of either's logs. */
#include "decision.h"
#include "import/guardian_chain.h"
#include "import/guardian_convert.h"
#include "import/guardian_receipts.h"
#include "import/record.h"
#include "import/upholdr_policy.h"

#define MOST_RULES_TRIED 4

/* An intent that `rule` matches is decided as Guardian's first match decides it. */
static void compare(const struct wr_guardian_policy *theirs, const struct wr_policy *ours,
		    const struct wr_guardian_rule *rule, const struct wr_guardian_rule *other)
{
	json_t *intent = wr_json_keep(theirs->arena, json_object());

	for (int field = 0; field < WR_GUARDIAN_FIELDS; field++) {
		const char *name = rule->fields[field] ? rule->fields[field] : other->fields[field];

		json_object_set_new(intent, wr_guardian_field_names[field],
				    json_string(name != NULL ? name : "another"));
	}

	const struct wr_guardian_rule *match = wr_guardian_policy_match(theirs, intent);
	int verdict = fuzz_decide(theirs->arena, ours, intent);

	REQUIRE(match != NULL);
	REQUIRE(verdict < 0 || verdict == (int)match->verdict);
}

static void import_guardian(struct wr_arena *arena, const json_t *rules)
{
	struct wr_guardian_policy theirs = {.arena = arena};
	struct wr_buffer text = {.arena = arena};
	const char *ignored = NULL;

	for (size_t i = 0; i < json_array_size(rules); i++) {
		const json_t *rule = json_array_get(rules, i);

		if (!json_is_object(rule) ||
		    !fuzz_accepted(wr_guardian_policy_add(&ignored, &theirs, rule)))
			return;
	}
	REQUIRE(wr_guardian_convert(&text, &theirs) == WR_OK);

	const struct wr_policy *ours = fuzz_policy(arena, text.data);

	REQUIRE(ours != NULL);
	for (size_t i = 0; i < theirs.count && i < MOST_RULES_TRIED; i++)
		compare(&theirs, ours, &theirs.rules[theirs.count - 1 - i], &theirs.rules[i]);
}

static void import_upholdr(struct wr_arena *arena, const char *file)
{
	struct wr_buffer text = {.arena = arena};
	struct wr_upholdr_policy theirs;

	if (!fuzz_accepted(wr_upholdr_policy_read(&theirs, arena, "policy.yaml", file)))
		return;
	REQUIRE(wr_upholdr_convert(&text, &theirs) == WR_OK);
	REQUIRE(fuzz_policy(arena, text.data) != NULL);
}

static void read_log_line(struct wr_guardian_chain *chain, struct wr_guardian_decisions *decisions,
			  const json_t *json)
{
	struct wr_arena *arena = decisions->arena;
	struct wr_guardian_finding finding;
	struct wr_foreign_record record;

	fuzz_accepted(wr_guardian_record_read(&record, arena, json));
	fuzz_accepted(wr_upholdr_record_read(&record, arena, json));
	if (fuzz_accepted(wr_guardian_entry_check(json))) {
		if (fuzz_accepted(wr_guardian_chain_add(chain, arena, json)))
			REQUIRE(wr_text_equal(chain->head, wr_json_text(json, "hash")));
		fuzz_accepted(wr_guardian_decisions_add_entry(decisions, arena, json, true));
	}
	fuzz_accepted(wr_guardian_decisions_add_record(decisions, arena, json));
	if (fuzz_accepted(wr_guardian_correlate(&finding, decisions, json)))
		REQUIRE((finding.code == NULL) == wr_text_equal(finding.result, "correlated"));
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	struct wr_guardian_decisions decisions = {.arena = arena};
	struct wr_guardian_chain chain = {0};

	if (!fuzz_is_text(input))
		return;

	const json_t *whole = fuzz_json(arena, input->bytes);

	if (json_is_array(whole))
		import_guardian(arena, whole);
	else
		import_upholdr(arena, input->bytes);
	for (const char *rest = input->bytes; rest[0] == '{';) {
		const json_t *json = fuzz_json(arena, fuzz_next_line(&rest, arena));

		if (json != NULL)
			read_log_line(&chain, &decisions, json);
	}
}
