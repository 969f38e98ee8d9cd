/* status: holds, the queue, budgets and ladders. */
#include "cli/status.h"

#include "cli/commands.h"
#include "cli/output.h"

static void say_queue(struct wr_arena *arena, const json_t *reviews)
{
	int64_t sampled = wr_json_integer(reviews, "sampled", 0);

	cli_say_text("\nReviews\n");
	cli_say("  %s waiting", cli_count(arena, cli_integer(reviews, "pending"), "held action is",
					  "held actions are"));
	if (sampled > 0)
		cli_say("  %s to check after the fact",
			cli_count(arena, sampled, "sample", "samples"));
	if (wr_json_get(reviews, "oldest") != NULL)
		cli_say("  the oldest since %.19sZ", cli_text(reviews, "oldest"));
}

static const char *describe_window(struct wr_arena *arena, int64_t seconds)
{
	if (seconds > 86400 && seconds % 86400 == 0)
		return cli_count(arena, seconds / 86400, "day", "days");
	if (seconds % 3600 == 0 && seconds > 0)
		return cli_count(arena, seconds / 3600, "hour", "hours");
	if (seconds % 60 == 0 && seconds > 0)
		return cli_count(arena, seconds / 60, "minute", "minutes");
	return cli_count(arena, seconds, "second", "seconds");
}

static void say_budget(struct wr_arena *arena, const json_t *budget)
{
	const json_t *usages = wr_json_get(budget, "usage");

	cli_say("  %s, per %s, in the last %s:%s", cli_text(budget, "name"),
		cli_text(budget, "per"),
		describe_window(arena, wr_json_integer(budget, "windowSeconds", 0)),
		json_array_size(usages) == 0 ? " unused" : "");
	for (size_t i = 0; i < json_array_size(usages); i++) {
		const json_t *usage = json_array_get(usages, i);
		const char *owner = cli_text(usage, "for");
		const char *currency = wr_json_text(usage, "currency");
		const char *limit = wr_json_text(usage, "limit");

		cli_say("    %s%s%s of %s %s (latest %s)", owner, owner[0] != '\0' ? ": " : "",
			cli_text(usage, "spent"), limit != NULL ? limit : "0",
			currency != NULL ? currency : "actions", cli_text(usage, "latest"));
	}
	if (wr_json_is_true(budget, "truncated"))
		cli_say("    and perhaps more");
}

static int show(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "status", NULL, NULL);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	const json_t *holds = wr_json_get(answer, "holds");
	const json_t *budgets = wr_json_get(answer, "budgets");

	cli_say("Policy %s, in %s mode; %s.", cli_text(answer, "policy"), cli_text(answer, "mode"),
		cli_count(&cli->arena, cli_integer(answer, "entries"), "entry", "entries"));
	if (wr_json_is_true(answer, "suspended"))
		cli_say("The tenant is suspended, so nothing is decided or redeemed.");
	if (wr_json_get(answer, "rollout") != NULL)
		cli_say("A candidate is being rolled out; see `warrant rollout status`.");
	if (json_array_size(holds) > 0)
		cli_say_text("\nHolds\n");
	for (size_t i = 0; i < json_array_size(holds); i++)
		cli_say_hold(&cli->arena, "  ", json_array_get(holds, i));
	say_queue(&cli->arena, wr_json_get(answer, "reviews"));
	if (json_array_size(budgets) > 0)
		cli_say_text("\nBudgets\n");
	for (size_t i = 0; i < json_array_size(budgets); i++)
		say_budget(&cli->arena, json_array_get(budgets, i));
	cli_say_ladders(&cli->arena, wr_json_get(answer, "autonomy"));
	return WR_OK;
}

const struct cli_command cli_status_command = {
	.name = "status",
	.summary = "Show holds, the review queue, budgets, and what each ladder still needs",
	.example = "warrant status",
	.run = show,
};
