/* policy backtest. */
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/policy_file.h"

#define NAMES_SHOWN 8
#define EXAMPLES_SHOWN 5

enum failure {
	LOOSER,
	CHANGE,
	NEVER,
};

static const char *const failures[] = {"looser", "change", "never", NULL};

/* The largest counts first. It takes them out of `counts`. */
static void say_counts(struct wr_arena *arena, const char *label, json_t *counts)
{
	struct wr_buffer line = {.arena = arena};

	for (int shown = 0; shown < NAMES_SHOWN && json_object_size(counts) > 0; shown++) {
		const char *largest = NULL;
		const char *name;
		json_t *count;

		json_object_foreach (counts, name, count) {
			if (largest == NULL ||
			    json_integer_value(count) > cli_integer(counts, largest))
				largest = name;
		}
		wr_buffer_printf(&line, "%s%s %lld", shown > 0 ? ", " : "", largest,
				 cli_integer(counts, largest));
		json_object_del(counts, largest);
	}
	if (json_object_size(counts) > 0)
		wr_buffer_printf(&line, ", and %zu more", json_object_size(counts));
	if (line.length > 0)
		cli_say("  %-9s %s", label, line.data);
}

static void say_value(struct wr_arena *arena, json_t *sums)
{
	if (json_object_size(sums) > 0)
		cli_say("  %-9s %s", "value", cli_tally(arena, sums));
}

static void describe_answer(struct wr_buffer *line, const json_t *answer)
{
	const json_t *reasons = wr_json_get(answer, "reasonCodes");

	wr_buffer_text(line, cli_text(answer, "effect"));
	if (wr_json_text(answer, "grantedAmount") != NULL)
		wr_buffer_printf(line, " to %s", cli_text(answer, "grantedAmount"));
	if (cli_integer(answer, "approvals") > 1)
		wr_buffer_printf(line, " by %lld people", cli_integer(answer, "approvals"));
	if (strcmp(cli_text(answer, "effect"), cli_text(answer, "decision")) != 0)
		wr_buffer_printf(line, ", would %s", cli_text(answer, "decision"));
	if (json_array_size(reasons) > 0)
		wr_buffer_printf(line, " (%s)", cli_join(line->arena, reasons));
}

static void say_example(struct wr_arena *arena, const json_t *example)
{
	struct wr_buffer line = {.arena = arena};

	wr_buffer_printf(&line, "%s  %s  %s", cli_text(example, "id"), cli_text(example, "actor"),
			 cli_text(example, "tool"));
	if (wr_json_text(example, "amount") != NULL)
		wr_buffer_printf(&line, " %s %s", cli_text(example, "amount"),
				 cli_text(example, "currency"));
	wr_buffer_text(&line, ": ");
	describe_answer(&line, wr_json_get(example, "before"));
	wr_buffer_text(&line, " -> ");
	describe_answer(&line, wr_json_get(example, "after"));
	if (!line.failed)
		cli_say("    %s", line.data);
}

static void say_changes(struct wr_arena *arena, const char *title, const json_t *changes)
{
	const json_t *examples = wr_json_get(changes, "examples");

	cli_say_blank();
	cli_say("%s: %s", title,
		cli_count(arena, cli_integer(changes, "count"), "decision", "decisions"));
	say_counts(arena, "effects", wr_json_get(changes, "byEffect"));
	say_value(arena, wr_json_get(changes, "value"));
	say_counts(arena, "tools", wr_json_get(changes, "byTool"));
	say_counts(arena, "reasons", wr_json_get(changes, "byReason"));
	if (cli_integer(changes, "verdictOnly") > 0)
		cli_say("  %lld of them only in the verdict, since the mode gives the same effect",
			cli_integer(changes, "verdictOnly"));
	if (cli_integer(changes, "mistakes") > 0)
		cli_say("  %lld of them rejected or reversed by a person",
			cli_integer(changes, "mistakes"));
	for (size_t i = 0; i < json_array_size(examples) && i < EXAMPLES_SHOWN; i++)
		say_example(arena, json_array_get(examples, i));
}

static void say_load(const json_t *before, const json_t *after)
{
	json_t *ladders = wr_json_get(after, "autonomy");
	const char *category;
	json_t *ladder;

	cli_say_blank();
	cli_say("Reviews: %lld before, %lld after", cli_integer(before, "reviews"),
		cli_integer(after, "reviews"));
	if (cli_integer(before, "samples") > 0)
		cli_say("Samples: %lld before, %lld after", cli_integer(before, "samples"),
			cli_integer(after, "samples"));
	json_object_foreach (ladders, category, ladder) {
		const char *level = wr_json_text(
			wr_json_get(wr_json_get(before, "autonomy"), category), "level");

		cli_say("Ladder of %s: %s now, %s after", category, level != NULL ? level : "none",
			cli_text(ladder, "level"));
	}
}

static void say_doubts(struct wr_arena *arena, const json_t *answer)
{
	const json_t *undecided = wr_json_get(answer, "undecided");
	const json_t *assumed = wr_json_get(answer, "assumed");

	if (json_array_size(wr_json_get(undecided, "examples")) > 0)
		cli_say("Not decided again: %lld erased, and %lld with a redacted argument that "
			"the candidate reads (%s). They stand as recorded.",
			cli_integer(undecided, "erased"), cli_integer(undecided, "redacted"),
			cli_join(arena, wr_json_get(undecided, "examples")));
	if (cli_integer(assumed, "unreviewed") > 0)
		cli_say("Assumed: nobody reviewed %s. %s",
			cli_count(arena, cli_integer(assumed, "unreviewed"), "newly held action",
				  "newly held actions"),
			wr_json_is_true(assumed, "approved")
				? "Each that ran at the time is approved at once, and runs."
				: "They stay unanswered, spend nothing and earn no trust; compare "
				  "--assume-approved.");
	if (cli_integer(answer, "repeats") > 0)
		cli_say("Left out: %s of held actions that the candidate does not hold.",
			cli_count(arena, cli_integer(answer, "repeats"), "repeat", "repeats"));
	if (cli_integer(assumed, "unusedVerdicts") > 0)
		cli_say("Left out: %s that the candidate would not have asked for or taken.",
			cli_count(arena, cli_integer(assumed, "unusedVerdicts"),
				  "approval or rejection", "approvals and rejections"));
}

static void say_report(struct cli *cli, const json_t *answer, bool has_changed)
{
	struct wr_arena *arena = &cli->arena;

	if (cli_integer(answer, "decisions") == 0) {
		cli_say("There are no decisions in that period, so nothing was tested.");
		return;
	}
	cli_say("%s from %.19sZ to %.19sZ, under %s.",
		cli_count(arena, cli_integer(answer, "decisions"), "decision", "decisions"),
		cli_text(answer, "from"), cli_text(answer, "to"), cli->operand);
	if (has_changed) {
		say_changes(arena, "Stricter", wr_json_get(answer, "stricter"));
		say_changes(arena, "Looser", wr_json_get(answer, "looser"));
	} else if (cli_integer(answer, "untested") > 0) {
		cli_say("No change among those that could be decided again.");
	} else {
		cli_say("No change.");
	}
	say_load(wr_json_get(answer, "before"), wr_json_get(answer, "after"));
	if (cli_integer(answer, "otherReasons") > 0)
		cli_say("The same answer for other reasons: %lld",
			cli_integer(answer, "otherReasons"));
	say_doubts(arena, answer);
}

static int ask(json_t **answer, struct cli *cli)
{
	const struct wr_policy *policy = NULL;
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "backtest");

	if (status == WR_OK)
		status = cli_offer_policy(&policy, call, cli, cli->operand);
	if (status == WR_OK)
		status = wr_call_set(call, "since", cli_option(cli, "since"));
	if (status == WR_OK)
		status = cli_set_switch(call, "assumeApproved", cli, "assume-approved");
	if (status != WR_OK)
		return status;
	call->progress = cli_progress("Deciding again");
	status = cli_run(answer, cli, call);
	cli_end_progress();
	return status;
}

static int backtest(struct cli *cli)
{
	json_t *answer = NULL;
	int fail_on = cli_choice(cli, "fail-on", NEVER);
	int status = ask(&answer, cli);

	if (status != WR_OK)
		return status;

	bool is_untested = cli_integer(answer, "untested") > 0;
	bool is_looser = cli_integer(wr_json_get(answer, "looser"), "count") > 0;
	bool has_changed = is_looser || cli_integer(wr_json_get(answer, "stricter"), "count") > 0;

	cli_warn_all(wr_json_get(answer, "warnings"));
	if (is_untested)
		cli_warn("%s could not be decided again, and may be looser",
			 cli_count(&cli->arena, cli_integer(answer, "untested"), "decision",
				   "decisions"));
	if (cli->json)
		cli_say_json(answer);
	else
		say_report(cli, answer, has_changed);
	if ((fail_on == LOOSER && (is_looser || is_untested)) ||
	    (fail_on == CHANGE && (has_changed || is_untested)))
		cli->exit = CLI_FAILED;
	return WR_OK;
}

const struct cli_command cli_policy_backtest_command = {
	.name = "policy backtest",
	.operand = "FILE",
	.summary = "Decide the recorded history again under a policy, and show what changes",
	.details = "Budgets, ladders and reviews are worked out again. Nothing is recorded.",
	.example = "warrant policy backtest candidate.yaml --since 30d --fail-on looser",
	.options =
		{
			{"since", "TIME",
			 "Report only from this day or time on, or this long ago, such as 7d"},
			{"assume-approved", NULL, "Approve and run what is newly held"},
			{"fail-on", "WORD",
			 "Exit 1 on anything `looser`, any `change`, or `never` (the default)",
			 .choices = failures},
			CLI_BUNDLE_OPTION,
		},
	.run = backtest,
};
