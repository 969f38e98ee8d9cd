/* foundry questions. */
#include "cli/commands.h"
#include "cli/foundry_suggest.h"
#include "cli/output.h"

static void say_question(struct wr_arena *arena, size_t number, const json_t *question)
{
	const char *suggestion = wr_json_text(question, "suggestion");

	cli_say("%zu. %s", number, cli_text(question, "question"));
	cli_say("  Yes changes %s: %lld stricter and %lld looser, such as %s.",
		cli_count(arena, cli_integer(question, "changes"), "decision", "decisions"),
		cli_integer(question, "stricter"), cli_integer(question, "looser"),
		cli_text(question, "example"));
	if (suggestion != NULL)
		cli_say("  If yes: Run `warrant foundry accept %s`, which adds:", suggestion);
	else
		cli_say("  If yes: Set this in the policy:");
	cli_say_indented("    ", cli_text(question, "ifYes"));
	cli_say("  If no: %s", cli_text(question, "ifNo"));
	cli_say_blank();
}

static int ask_questions(struct cli *cli)
{
	static const char *const options[] = {"since", "limit", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "questions", NULL, options);
	const json_t *questions = wr_json_get(answer, "questions");

	for (size_t i = 0; i < json_array_size(questions); i++) {
		if (cli->json)
			cli_say_json(json_array_get(questions, i));
		else
			say_question(&cli->arena, i + 1, json_array_get(questions, i));
	}
	if (status != WR_OK || cli->json)
		return status;

	if (json_array_size(questions) == 0)
		cli_say("No question was found whose answer changes a recorded decision.");
	cli_say("Measured %lld of %s on %s.", cli_integer(answer, "measured"),
		cli_count(&cli->arena, cli_integer(answer, "raised"), "question", "questions"),
		cli_count(&cli->arena,
			  cli_integer(answer, "decisions") -
				  wr_json_integer(answer, "undecided", 0),
			  "decision", "decisions"));
	return WR_OK;
}

const struct cli_command cli_foundry_questions_command = {
	.name = "foundry questions",
	.summary = "Ask the few questions whose answers change the most recorded decisions",
	.details = "Each answer is measured by a backtest.",
	.example = "warrant foundry questions --limit 10",
	.options = {{"limit", "N", "How many, up to 25 (default 5)"}, CLI_SINCE_OPTION},
	.run = ask_questions,
};
