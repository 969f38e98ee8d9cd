/* A proposal: read, and decided under each example policy that lists its tool. */
#include "decision.h"
#include "policy/pack.h"

#define MOST_POLICIES 32

extern const char fuzz_every_setting[];

/* Loaded once, and null-terminated. */
static const struct wr_policy *const *example_policies(void)
{
	static const struct wr_policy *policies[MOST_POLICIES];
	static struct wr_arena arena;
	size_t count = 0;

	if (policies[0] != NULL)
		return policies;
	policies[count++] = fuzz_policy(&arena, fuzz_every_setting);
	policies[count++] = fuzz_policy(&arena, wr_coding_policy);
	policies[count++] = fuzz_policy(&arena, wr_web_policy);
	for (const struct wr_pack *pack = wr_packs; pack->name != NULL; pack++) {
		REQUIRE(count + 1 < MOST_POLICIES);
		policies[count++] = fuzz_policy(&arena, pack->example);
	}
	for (size_t i = 0; i < count; i++)
		REQUIRE(policies[i] != NULL);
	return policies;
}

void fuzz_one(const struct fuzz_input *input)
{
	const struct wr_policy *const *policies = example_policies();
	struct wr_arena *arena = input->arena;
	json_t *json = NULL;

	if (!fuzz_accepted(wr_json_parse(&json, arena, input->bytes, input->length)))
		return;

	const char *canonical = fuzz_canonical(arena, json);
	const json_t *again = fuzz_json(arena, canonical);
	const char *action = wr_json_text(json, "action");

	REQUIRE(again != NULL && strcmp(fuzz_canonical(arena, again), canonical) == 0);
	for (size_t i = 0; policies[i] != NULL; i++) {
		if (i == 0 || (action != NULL && wr_policy_find_tool(policies[i], action) != NULL))
			fuzz_decide(arena, policies[i], json);
	}
}
