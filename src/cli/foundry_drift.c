/* foundry drift. */
#include <string.h>

#include "cli/commands.h"
#include "cli/foundry_suggest.h"
#include "cli/output.h"

static const char *const levels[] = {"watch", "debt", "never", NULL};

static void say_report(struct cli *cli, const json_t *answer)
{
	const json_t *findings = wr_json_get(answer, "findings");
	int64_t dismissed = 0;

	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);
		bool is_dismissed = strcmp(cli_text(finding, "status"), "dismissed") == 0;

		dismissed += is_dismissed;
		if (!is_dismissed || cli_has(cli, "all"))
			cli_say_advice(&cli->arena, finding);
	}
	if (!wr_json_is_true(answer, "compared"))
		cli_say("Amounts were not compared: that takes traffic both before and after "
			"%.19sZ.",
			cli_text(answer, "recent"));
	cli_say("Status: %s. %s in %s; %lld dismissed.", cli_text(answer, "status"),
		cli_count(&cli->arena, (int64_t)json_array_size(findings), "finding", "findings"),
		cli_count(&cli->arena, cli_integer(answer, "decisions"), "decision", "decisions"),
		(long long)dismissed);
}

static int drift(struct cli *cli)
{
	static const char *const options[] = {"since", "recent", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "drift", NULL, options);

	if (status != WR_OK)
		return status;

	bool fails = wr_json_position(answer, "status", levels) >= cli_choice(cli, "fail-on", 0);

	cli->exit = fails ? CLI_FAILED : CLI_DONE;
	if (!fails && cli_has(cli, "quiet"))
		return WR_OK;
	cli_warn_of_overflow(answer);
	if (cli->json)
		cli_say_json(answer);
	else
		say_report(cli, answer);
	return WR_OK;
}

const struct cli_command cli_foundry_drift_command = {
	.name = "foundry drift",
	.summary = "Look for new tools, shifted amounts, idle rules and reviews that always pass",
	.details = "Exits 1 unless the status is clean. `foundry dismiss ID` silences a finding.",
	.example = "warrant foundry drift --since 90d --quiet",
	.options =
		{
			CLI_SINCE_OPTION,
			CLI_RECENT_OPTION,
			{"fail-on", "WORD", "Exit 1 from `watch` (the default), `debt` or `never`",
			 .choices = levels},
			{"quiet", NULL, "Print nothing unless it exits 1"},
			{"all", NULL, "Also the findings that were dismissed"},
		},
	.run = drift,
};
