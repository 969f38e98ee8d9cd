/* reconcile: files in, a finding for each payout out. */
#include "cli/reconcile.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reconcile_post.h"
#include "reconcile/prove.h"
#include "reconcile/resolution.h"

struct stage {
	const char *name;
	struct wr_progress progress;
};

static void show_progress(void *context, const char *name, size_t done, size_t total)
{
	struct stage *stage = context;

	if (!wr_text_equal(stage->name, name))
		*stage = (struct stage){name, cli_progress(name)};
	wr_progress_note(&stage->progress, (int64_t)done, (int64_t)total);
}

int cli_reconcile_find(struct cli_reconciliation *run)
{
	struct stage stage = {0};
	struct wr_run request = {
		.books = &run->books,
		.calibration = run->calibration,
		.calibration_count = run->calibration_count,
		.progress = {show_progress, &stage},
	};
	struct wr_books unresolved = run->books;
	int status = wr_reconcile(&run->findings, &run->cli->arena, &request);

	unresolved.orders = run->unresolved;
	if (status == WR_OK && run->unresolved != NULL)
		status = wr_resolutions_send_to_review(&run->findings, &run->cli->arena,
						       &unresolved);
	cli_end_progress();
	if (status != WR_OK || run->own_calibration == NULL)
		return status;
	cli_warn("%s holds the very payouts being reconciled", run->own_calibration);
	return wr_findings_warn(&run->findings, &run->cli->arena, "calibration_is_the_data",
				"The run is calibrated on its own answer, so its prices and "
				"probabilities say nothing of other books.");
}

int cli_reconcile_prove(struct cli_reconciliation *run)
{
	struct stage stage = {0};
	struct wr_stage_progress progress = {show_progress, &stage};
	int status = wr_prove_payouts(&run->findings, &run->cli->arena, &run->books, &progress);

	cli_end_progress();
	return status;
}

void cli_reconcile_warn(const struct cli_reconciliation *run)
{
	for (size_t i = 0; i < run->findings.warning_count; i++)
		cli_warn("%s", run->findings.warnings[i].text);
}

static int reconcile(struct cli *cli)
{
	struct cli_reconciliation run = {cli};
	struct cli_sequel sequel = {&run};
	int status = cli_sequel_prepare(&sequel);

	if (status == WR_OK)
		status = cli_reconcile_read_settings(&run);
	if (status == WR_OK)
		status = cli_reconcile_read_books(&run);
	if (status == WR_OK)
		status = cli_reconcile_read_calibration(&run);
	if (status == WR_OK)
		status = cli_reconcile_find(&run);
	if (status == WR_OK)
		status = cli_sequel_finish(&sequel);
	if (status == WR_OK)
		cli_reconcile_warn(&run);
	return status;
}

const struct cli_command cli_reconcile_command = {
	.name = "reconcile",
	.summary = "Prove which orders each payout holds",
	.details = "Without --calibrate, nothing is marked AUTO_POST.",
	.example = "warrant reconcile --orders orders.csv --settlements settlements.csv",
	.options = {CLI_RECONCILE_FILE_OPTIONS, CLI_RECONCILE_TERMS_OPTIONS, CLI_CALIBRATE_OPTION,
		    CLI_RECONCILE_SEQUEL_OPTIONS},
	.run = reconcile,
};
