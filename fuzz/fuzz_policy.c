/* A policy file, then proposals as JSON Lines: loaded, and each proposal decided. */
#include "decision.h"

#define MOST_TOOLS_TRIED 3

static void propose_tool(struct wr_arena *arena, const struct wr_policy *policy, const char *name)
{
	json_t *proposal = json_pack("{ss ss ss ss s{si ss} s{si ss ss}}", "actor", "support-1",
				     "action", name, "target", "order:1", "recipient", "cus_1",
				     "amount", "value", 750, "currency", "USD", "args", "amount",
				     75000, "currency", "usd", "command", "ls");

	REQUIRE(proposal != NULL);
	fuzz_decide(arena, policy, wr_json_keep(arena, proposal));
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	const char *rest = input->bytes;

	if (!fuzz_is_text(input))
		return;

	const struct wr_policy *policy = fuzz_policy(arena, fuzz_next_part(&rest, arena));

	if (policy == NULL) {
		REQUIRE(strchr(wr_error_message(), ':') != NULL);
		return;
	}
	for (size_t i = 0; i < policy->exact_count; i++)
		REQUIRE(wr_policy_find_tool(policy, policy->tools[i].name) == &policy->tools[i]);
	for (size_t i = 0; i < policy->tool_count && i < MOST_TOOLS_TRIED; i++)
		propose_tool(arena, policy, policy->tools[i].name);
	while (rest[0] != '\0')
		fuzz_decide(arena, policy, fuzz_json(arena, fuzz_next_line(&rest, arena)));
}
