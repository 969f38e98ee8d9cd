/* foundry suggest, accept, dismiss and candidate. */
#include "cli/foundry_suggest.h"

#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"

/* A policy drafted from a large API has hundreds. */
#define UNUSED_TOOLS_SHOWN 3

static const char *const period[] = {"since", NULL};

static void say_suggestions(struct cli *cli, const json_t *answer)
{
	const json_t *suggestions = wr_json_get(answer, "suggestions");
	bool shows_all = cli_has(cli, "all");
	int64_t unused_tools = 0;
	int64_t open = 0;

	for (size_t i = 0; i < json_array_size(suggestions); i++) {
		const json_t *suggestion = json_array_get(suggestions, i);
		bool is_open = strcmp(cli_text(suggestion, "status"), "open") == 0;
		bool is_unused = strcmp(cli_text(suggestion, "kind"), "unused-tool") == 0;

		open += is_open;
		unused_tools += is_open && is_unused;
		if (cli->json && (shows_all || is_open))
			cli_say_json(suggestion);
		else if (shows_all ||
			 (is_open && !(is_unused && unused_tools > UNUSED_TOOLS_SHOWN)))
			cli_say_advice(&cli->arena, suggestion);
	}
	if (cli->json)
		return;
	if (!shows_all && unused_tools > UNUSED_TOOLS_SHOWN)
		cli_say("%s never proposed either; --all shows them.",
			cli_count(&cli->arena, unused_tools - UNUSED_TOOLS_SHOWN, "other tool was",
				  "other tools were"));
	cli_say("%s from %s; %lld accepted or dismissed.",
		cli_count(&cli->arena, open, "open suggestion", "open suggestions"),
		cli_count(&cli->arena, cli_integer(answer, "decisions"), "decision", "decisions"),
		(long long)json_array_size(suggestions) - open);
	if (open > 0)
		cli_say("Use `warrant foundry accept ID` or `dismiss ID`, then `warrant foundry "
			"candidate`.");
}

static int suggest(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "suggest", NULL, period);

	if (status != WR_OK)
		return status;
	cli_warn_of_overflow(answer);
	say_suggestions(cli, answer);
	return WR_OK;
}

const struct cli_command cli_foundry_suggest_command = {
	.name = "foundry suggest",
	.summary = "Suggest tools, limits and budgets from recorded traffic, with the evidence",
	.example = "warrant foundry suggest --since 30d",
	.options = {CLI_SINCE_OPTION, {"all", NULL, "Also those that were accepted or dismissed"}},
	.run = suggest,
};

/* Gives null if the operation's list has nothing with the operand as its id. */
static int find_summary(const char **out, struct cli *cli, const char *operation, const char *list,
			const char *const *options)
{
	struct wr_call *call = NULL;
	json_t *answer = NULL;
	int status = cli_new_call_in(&call, &cli->arena, operation);

	for (; status == WR_OK && *options != NULL; options++)
		status = wr_call_set(call, *options, cli_option(cli, *options));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);

	const json_t *items = wr_json_get(answer, list);

	for (size_t i = 0; i < json_array_size(items); i++) {
		if (strcmp(cli_text(json_array_get(items, i), "id"), cli->operand) == 0)
			*out = cli_text(json_array_get(items, i), "summary");
	}
	return status;
}

static int judge(struct cli *cli, bool dismisses)
{
	static const char *const drift_options[] = {"since", "recent", NULL};
	const char *summary = NULL;
	struct wr_call *call = NULL;
	json_t *answer = NULL;
	int status = find_summary(&summary, cli, "suggest", "suggestions", period);

	if (status == WR_OK && summary == NULL && dismisses)
		status = find_summary(&summary, cli, "drift", "findings", drift_options);
	if (status == WR_OK && summary == NULL)
		return wr_fail(WR_NOT_FOUND,
			       "nothing that is suggested now has the id \"%.80s\"; see `warrant "
			       "foundry suggest`, and give the same --since to both commands",
			       cli->operand);
	if (status == WR_OK)
		status = cli_new_call(&call, cli,
				      dismisses ? "suggestion-dismiss" : "suggestion-accept");
	if (status == WR_OK)
		status = wr_call_set(call, "id", cli->operand);
	if (status == WR_OK)
		status = wr_call_set(call, "summary", summary);
	if (status == WR_OK)
		status = wr_call_set(call, "note", cli_option(cli, "note"));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("%s, recorded as %s: %s", dismisses ? "Dismissed" : "Accepted",
			cli_text(answer, "entry"), summary);
	return status;
}

static int accept_suggestion(struct cli *cli)
{
	return judge(cli, false);
}

const struct cli_command cli_foundry_accept_command = {
	.name = "foundry accept",
	.operand = "ID",
	.summary = "Accept a suggestion, for `foundry candidate`",
	.details = "The active policy does not change.",
	.example = "warrant foundry accept s_3fa9c01b77de",
	.options = {CLI_NOTE_OPTION, CLI_SINCE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = accept_suggestion,
};

static int dismiss(struct cli *cli)
{
	return judge(cli, true);
}

const struct cli_command cli_foundry_dismiss_command = {
	.name = "foundry dismiss",
	.operand = "ID",
	.summary = "Dismiss a suggestion or a finding of drift, until its substance changes",
	.example = "warrant foundry dismiss s_3fa9c01b77de --note 'Used at year end'",
	.options =
		{
			CLI_NOTE_OPTION,
			CLI_SINCE_OPTION,
			CLI_RECENT_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = dismiss,
};

static void warn_about(struct cli *cli, const json_t *ids, const char *problem)
{
	if (json_array_size(ids) > 0)
		cli_warn("%s: %s", problem, cli_join(&cli->arena, ids));
}

static int print_candidate(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "candidate", NULL, period);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	cli_say_file(cli_text(answer, "text"));
	cli_warn_all(wr_json_get(answer, "warnings"));
	warn_about(
		cli, wr_json_get(answer, "lapsed"),
		"accepted, but left out because traffic or --since has changed what is suggested");
	warn_about(cli, wr_json_get(answer, "manual"), "accepted, but left for you to do");
	if (!wr_json_is_true(answer, "commentsKept"))
		cli_warn("the policy could not be edited in place, so it is written "
			 "afresh, without its comments and anchors");
	if (json_array_size(wr_json_get(answer, "applied")) == 0)
		cli_complain("no accepted suggestion changes it, so this is the active policy");
	return WR_OK;
}

const struct cli_command cli_foundry_candidate_command = {
	.name = "foundry candidate",
	.summary = "Print the active policy with the accepted suggestions worked in",
	.details = "It is checked to load, and is not applied.",
	.example = "warrant foundry candidate > candidate.yaml",
	.options = {CLI_SINCE_OPTION},
	.run = print_candidate,
};
