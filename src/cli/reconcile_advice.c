/* Choosing the advisor, and showing what it said. */
#include "base/time.h"
#include "cli/output.h"
#include "cli/reconcile_post.h"

#define DEFAULT_PATIENCE (5 * WR_MINUTE)

bool cli_advice_is_shown(const struct cli *cli)
{
	return cli_has(cli, "advise") || cli_has(cli, "model");
}

int cli_advice_prepare(struct cli_sequel *sequel)
{
	struct cli *cli = sequel->run->cli;
	struct wr_model_settings settings = {cli_option(cli, "base-url"), cli_option(cli, "model"),
					     cli_variable("OPENAI_API_KEY")};

	sequel->patience = cli_duration(cli, "model-timeout", DEFAULT_PATIENCE);
	sequel->advisor = wr_heuristic_advisor;
	if (settings.name == NULL)
		return WR_OK;
	return wr_model_advisor_open(&sequel->advisor, &cli->arena, &settings);
}

int cli_advice_gather(struct cli_sequel *sequel)
{
	struct cli_reconciliation *run = sequel->run;
	struct cli *cli = run->cli;
	struct wr_payout_advice *advice = NULL;

	if (!cli_advice_is_shown(cli) && !cli_report_is_published(cli) && !cli_has(cli, "report"))
		return WR_OK;

	struct wr_consultation consultation = {&run->books, &run->findings, &sequel->advisor,
					       sequel->patience, cli_progress("Advising")};
	int status = wr_advice_seek(&advice, &cli->arena, &consultation);

	cli_end_progress();
	sequel->report.advisor = sequel->advisor.name;
	sequel->report.advice = advice;
	return status;
}

static void say_advice(const struct cli_reconciliation *run, size_t payout,
		       const struct wr_payout_advice *advice)
{
	const struct wr_payout_finding *finding = &run->findings.items[payout];
	struct wr_arena *arena = &run->cli->arena;

	cli_say("%s  %s%s%s", run->books.payouts[payout].id, wr_advice_status_names[advice->status],
		advice->detail != NULL ? ": " : "", advice->detail != NULL ? advice->detail : "");
	for (size_t i = 0; i < advice->step_count; i++) {
		const struct wr_advisor_step *step = &advice->steps[i];
		const char *ids =
			cli_join(arena, wr_json_keep(arena, wr_json_from_texts(&step->orders)));

		if (step->refusal != NULL)
			cli_say("  proposes  %s (refused: %s)", ids, step->refusal);
		else if (step->orders.count > 0)
			cli_say("  proposes  %s", ids);
	}
	if (advice->status == WR_ADVICE_SELECTED)
		cli_say("  selects   %s",
			cli_reconcile_list_orders(run,
						  finding->explanations[advice->selected].orders));
}

void cli_advice_say(const struct cli_sequel *sequel)
{
	const struct cli_reconciliation *run = sequel->run;
	size_t count = 0;

	cli_say_blank();
	cli_say("Advice from %s. It changes no verdict and no action.", sequel->advisor.name);
	for (size_t i = 0; i < run->findings.count; i++) {
		if (sequel->report.advice[i].status == WR_ADVICE_UNNEEDED)
			continue;
		say_advice(run, i, &sequel->report.advice[i]);
		count++;
	}
	if (count == 0)
		cli_say("No payout is ambiguous, so none was asked for.");
}

static void warn_of(const struct cli_sequel *sequel, enum wr_advice_status status)
{
	const char *first = NULL;
	int64_t count = 0;

	for (size_t i = 0; i < sequel->run->findings.count; i++) {
		const struct wr_payout_advice *advice = &sequel->report.advice[i];

		if (advice->status == status && count++ == 0)
			first = advice->detail;
	}
	if (count > 0)
		cli_warn("the advice on %s is unknown (%s): %s",
			 cli_count(&sequel->run->cli->arena, count, "payout", "payouts"),
			 wr_advice_status_names[status], first);
}

void cli_advice_warn(const struct cli_sequel *sequel)
{
	if (!cli_advice_is_shown(sequel->run->cli))
		return;
	for (enum wr_advice_status status = WR_ADVICE_RATE_LIMITED; status < WR_ADVICE_STATUS_COUNT;
	     status++)
		warn_of(sequel, status);
}
