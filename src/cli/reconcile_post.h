/* What `reconcile` does with its findings besides printing them: advice, posting and reports. */
#ifndef WR_CLI_RECONCILE_POST_H
#define WR_CLI_RECONCILE_POST_H

#include "cli/reconcile.h"
#include "reconcile/report.h"

/* clang-format off */
#define CLI_RECONCILE_SEQUEL_OPTIONS \
	{"post", NULL, "Propose each proved payout to the gate, and publish"}, \
	{"publish", NULL, "Keep the report in the ledger, for the console"}, \
	{"report", "FILE", "Write the report as one HTML file", .is_output = true}, \
	{"advise", NULL, "Show advice on ambiguous payouts"}, \
	{"base-url", "URL", "Take advice from a model there (OPENAI_API_KEY)", .needs = "model"}, \
	{"model", "NAME", "That model's name", .needs = "base-url"}, \
	{"model-timeout", "DURATION", "For all calls to the model (default 5m)", \
	 .alias = "advice-timeout"}
/* clang-format on */

/* Start one as `{run}`. */
struct cli_sequel {
	struct cli_reconciliation *run;
	struct wr_advisor advisor;
	int64_t patience;
	struct wr_report report;
};

/* Before the search, so that a wrong option or a missing ledger costs no time. */
int cli_sequel_prepare(struct cli_sequel *sequel);

/* Advises and posts, prints the findings with what came of that, and writes the reports. */
int cli_sequel_finish(struct cli_sequel *sequel);

/* reconcile_advice.c */
int cli_advice_prepare(struct cli_sequel *sequel);
int cli_advice_gather(struct cli_sequel *sequel);
bool cli_advice_is_shown(const struct cli *cli);
void cli_advice_say(const struct cli_sequel *sequel);
void cli_advice_warn(const struct cli_sequel *sequel);

/* reconcile_report.c: each does nothing unless an option asks for it. */
int cli_report_to_file(const struct cli_sequel *sequel);
int cli_report_to_ledger(const struct cli_sequel *sequel);
bool cli_report_is_published(const struct cli *cli);

#endif
