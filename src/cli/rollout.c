/* The rollout commands. */
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/policy_file.h"
#include "cli/status.h"

static void say_stage(struct cli *cli, const json_t *answer, const char *id, const char *digest)
{
	switch (wr_json_position(answer, "stage", wr_stage_names)) {
	case WR_STAGE_SHADOW:
		cli_say("Candidate %s (sha256 %.16s) runs in shadow, and changes no answer.", id,
			digest);
		break;
	case WR_STAGE_ACTORS:
		cli_say("Candidate %s (sha256 %.16s) decides for %s, and runs in shadow for the "
			"rest.",
			id, digest, cli_join(&cli->arena, wr_json_get(answer, "actors")));
		break;
	case WR_STAGE_ALL:
		cli_say("Candidate %s is the active policy. `warrant rollout back` undoes that.",
			id);
		break;
	default:
		cli_say("The rollout of %s has ended.", id);
		break;
	}
}

static void say_next(const json_t *answer, const char *digest)
{
	int stage = wr_json_position(answer, "stage", wr_stage_names);

	if (stage != WR_STAGE_SHADOW && stage != WR_STAGE_ACTORS)
		return;
	cli_say_blank();
	cli_say("For some actors:  warrant rollout advance --digest %.16s --actor PATTERN", digest);
	cli_say("For all:          warrant rollout advance --digest %.16s", digest);
}

static int take_step(struct cli *cli, struct wr_call *call)
{
	json_t *answer = NULL;
	int status = wr_call_set(call, "note", cli_option(cli, "note"));

	if (status == WR_OK)
		status = wr_call_set(call, "digest", cli_option(cli, "digest"));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status != WR_OK)
		return status;

	cli_warn_all(wr_json_get(answer, "warnings"));
	if (cli->json) {
		cli_say_json(answer);
		return WR_OK;
	}
	say_stage(cli, answer, cli_text(answer, "candidate"), cli_text(answer, "digest"));
	if (cli->command != &cli_rollout_back_command)
		say_next(answer, cli_text(answer, "digest"));
	return WR_OK;
}

static int start(struct cli *cli)
{
	const struct wr_policy *policy = NULL;
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "rollout-start");

	if (status == WR_OK)
		status = cli_offer_policy(&policy, call, cli, cli->operand);
	return status == WR_OK ? take_step(cli, call) : status;
}

const struct cli_command cli_rollout_start_command = {
	.name = "rollout start",
	.operand = "FILE",
	.summary = "Run a candidate policy in shadow beside the active one",
	.details = "It changes no answer. `warrant rollout status` shows how it compares.",
	.example = "warrant rollout start candidate.yaml",
	.options = {CLI_BUNDLE_OPTION, CLI_NOTE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = start,
};

static int advance(struct cli *cli)
{
	json_t *patterns = cli_values(cli, "actor");
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "rollout-advance");

	if (status == WR_OK && patterns != NULL &&
	    json_object_set(call->input, "actors", patterns) != 0)
		status = wr_no_memory();
	if (status == WR_OK && cli_has(cli, "actors"))
		status = cli_add_items(call, "actors", cli_option(cli, "actors"));
	return status == WR_OK ? take_step(cli, call) : status;
}

const struct cli_command cli_rollout_advance_command = {
	.name = "rollout advance",
	.summary = "Let the candidate decide for more actors, or for all",
	.details = "The open reviews and approvals of those actors lapse.",
	.example = "warrant rollout advance --digest 3f9a1c07d2b84e56 --actor 'support-*'",
	.options =
		{
			{"digest", "SHA256", "The candidate that you approve: 16 digits or more",
			 true},
			{"actor", "PATTERN", "Add only these actors; may be repeated",
			 .repeats = true},
			{"actors", "PATTERNS"},
			CLI_NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = advance,
};

static int go_back(struct cli *cli)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "rollout-back");

	return status == WR_OK ? take_step(cli, call) : status;
}

const struct cli_command cli_rollout_back_command = {
	.name = "rollout back",
	.summary = "Undo the rollout's latest step",
	.details = "From shadow, that ends the rollout. Spending and faults still count.",
	.example = "warrant rollout back --note 'holds too many refunds'",
	.options = {{"digest", "SHA256", "Only if this is the candidate"},
		    CLI_NOTE_OPTION,
		    CLI_IDEMPOTENCY_OPTION},
	.run = go_back,
};

static void say_comparisons(struct cli *cli, const json_t *comparisons)
{
	cli_say_text("\nBeside the earlier policy\n");
	for (enum wr_comparison each = WR_AGREE; each < WR_COMPARISON_COUNT; each++) {
		const json_t *tally = wr_json_get(comparisons, wr_comparison_names[each]);
		int64_t count = wr_json_integer(tally, "count", 0);

		if (count > 0 || each <= WR_LOOSER)
			cli_say("  %-8s %7lld%s%s", wr_comparison_names[each], (long long)count,
				count > 0 ? "  latest: " : "",
				cli_join(&cli->arena, wr_json_get(tally, "examples")));
	}
}

static int show(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "rollout-status", NULL, NULL);
	const json_t *candidate = wr_json_get(answer, "candidate");

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK && candidate == NULL)
		cli_say("There is no rollout. Policy %s decides for all.",
			cli_text(answer, "active"));
	if (status != WR_OK || cli->json || candidate == NULL)
		return status;

	say_stage(cli, answer, cli_text(candidate, "id"), cli_text(candidate, "digest"));
	cli_say("It is %s, started at %.19sZ to replace %s.", cli_text(candidate, "name"),
		cli_text(candidate, "time"), cli_text(answer, "replaces"));
	if (wr_json_get(answer, "problem") != NULL)
		cli_warn("the candidate does not load: %s", cli_text(answer, "problem"));
	say_comparisons(cli, wr_json_get(answer, "comparisons"));
	cli_say_ladders(&cli->arena, wr_json_get(answer, "autonomy"));
	say_next(answer, cli_text(candidate, "digest"));
	return WR_OK;
}

const struct cli_command cli_rollout_status_command = {
	.name = "rollout status",
	.summary = "Show the rollout's stage, and how its candidate compares",
	.details = "`warrant explain ID` shows what each policy made of a decision.",
	.example = "warrant rollout status",
	.run = show,
};
