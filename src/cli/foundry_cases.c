/* foundry cases: a policy in, counterexamples out. It touches no state. */
#include "base/json_row.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "foundry/counter.h"
#include "gate/proposal.h"

/* Keeps the first proposal for each action. A line may also be a case that wraps one. */
static int add_sample(void *samples, struct wr_arena *arena, const json_t *line,
		      const struct wr_json_stream *stream)
{
	json_t *wrapped = wr_json_get(line, "proposal");
	json_t *json = wrapped != NULL ? wrapped : (json_t *)line;
	struct wr_proposal proposal;
	int status = wr_proposal_read(&proposal, arena, json);

	(void)stream;
	if (status != WR_OK || json_object_get(samples, proposal.action.name) != NULL)
		return status;
	return json_object_set(samples, proposal.action.name, json) == 0 ? WR_OK : wr_no_memory();
}

static int read_samples(const json_t **out, struct cli *cli, const char *path)
{
	json_t *samples = wr_json_keep(&cli->arena, json_object());

	*out = samples;
	return samples != NULL ? cli_each_object(cli, path, add_sample, samples) : wr_no_memory();
}

static void say_cases(const struct wr_counter *counter)
{
	for (size_t i = 0; i < counter->count; i++) {
		const json_t *cases = counter->items[i].cases;

		for (size_t j = 0; j < json_array_size(cases); j++)
			cli_say_json(json_array_get(cases, j));
	}
}

static int say_result_as_json(const struct wr_counterexample *item, size_t number)
{
	const char *shortfall = item->is_inconclusive ? "inconclusive" : "failed";
	struct wr_json_row row = {json_object()};

	wr_json_row_set(&row, "id", json_sprintf("c_%zu", number));
	wr_json_row_text(&row, "kind", item->kind);
	wr_json_row_text(&row, "tool", item->tool);
	wr_json_row_text(&row, "claim", item->claim);
	wr_json_row_text(&row, "result", item->expected == NULL ? "passed" : shortfall);
	if (item->expected != NULL) {
		wr_json_row_text(&row, "expected", item->expected);
		wr_json_row_text(&row, "decision", wr_json_text(item->decision, "decision"));
		wr_json_row_set(&row, "reasonCodes",
				json_incref(wr_json_get(item->decision, "reasonCodes")));
		wr_json_row_text(&row, "remedy", item->is_inconclusive ? NULL : item->remedy);
	}
	if (row.json == NULL)
		return wr_no_memory();
	cli_say_json(row.json);
	json_decref(row.json);
	return WR_OK;
}

static void say_failure(struct cli *cli, const struct wr_counterexample *item)
{
	const char *verdict = cli_text(item->decision, "decision");
	const char *reasons = cli_join(&cli->arena, wr_json_get(item->decision, "reasonCodes"));

	cli_say("%s %s, %s: %s.", item->is_inconclusive ? "INCONCLUSIVE" : "FAILED", item->tool,
		item->kind, item->claim);
	cli_say("  Expected %s, but the decision is %s%s%s%s.", item->expected, verdict,
		reasons[0] ? " (" : "", reasons, reasons[0] ? ")" : "");
	if (item->is_inconclusive)
		cli_say("  Something else blocks the made-up call. Give a real one with "
			"--samples.");
	else if (item->remedy != NULL)
		cli_say("  To fix it: %s.", item->remedy);
}

static int run_cases(struct cli *cli, struct wr_counter *counter)
{
	int status = wr_counter_run(counter);

	for (size_t i = 0; status == WR_OK && i < counter->count; i++) {
		if (cli->json)
			status = say_result_as_json(&counter->items[i], i + 1);
		else if (counter->items[i].expected != NULL)
			say_failure(cli, &counter->items[i]);
	}
	if (status == WR_OK && !cli->json)
		cli_say("%s tried: %zu failed, %zu inconclusive.",
			cli_count(&cli->arena, (int64_t)counter->count, "counterexample",
				  "counterexamples"),
			counter->failures, counter->inconclusive);
	if (counter->failures + counter->inconclusive > 0)
		cli->exit = CLI_FAILED;
	return status;
}

static void warn_of_shadow(const struct wr_policy *policy)
{
	for (size_t i = 0; i < policy->tool_count; i++) {
		if (wr_mode_is_shadow(policy->tools[i].mode)) {
			cli_warn("in %s mode everything runs; these cases test only "
				 "the verdicts that are recorded",
				 wr_mode_names[policy->tools[i].mode]);
			return;
		}
	}
}

static int make_cases(struct cli *cli)
{
	struct wr_counter counter = {.arena = &cli->arena, .tools = cli_option(cli, "tool")};
	const char *samples = cli_option(cli, "samples");
	int status = cli_load_policy(&counter.policy, cli, cli->operand);

	if (status == WR_OK && samples != NULL)
		status = read_samples(&counter.samples, cli, samples);
	if (status == WR_OK)
		status = wr_counter_generate(&counter);
	if (status != WR_OK)
		return status;

	warn_of_shadow(counter.policy);
	cli_warn_texts(&counter.gaps);
	if (counter.count == 0)
		return wr_fail(WR_INVALID,
			       "those tools have no limit, budget or other check to try");
	if (cli_has(cli, "run"))
		return run_cases(cli, &counter);
	say_cases(&counter);
	return WR_OK;
}

const struct cli_command cli_foundry_cases_command = {
	.name = "foundry cases",
	.operand = "FILE",
	.summary = "Write counterexamples for a policy, as cases for `simulate`",
	.details = "It tries each boundary, split payments, other currencies and actors, missing "
		   "evidence, injected approvals and repeats. Each case expects what a safe policy "
		   "would do. With --run, it exits 1 if this one does not.",
	.example = "warrant foundry cases warrant.yaml --run",
	.options =
		{
			{"run", NULL, "Run the cases, and report those that fail"},
			{"tool", "PATTERN", "Only the tools whose names match"},
			{"samples", "FILE",
			 "Real proposals to start from, in place of made-up ones"},
		},
	.run = make_cases,
};
