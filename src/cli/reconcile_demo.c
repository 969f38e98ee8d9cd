/* reconcile generate and reconcile demo: portfolios that are made up, with a known answer. */
#include "cli/commands.h"
#include "cli/demo.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/generate.h"

/* Small, so that the demo is quick. Calibration needs enough proofs to bound their error. */
static const struct wr_recipe shown = {.seed = 1, .payouts = 60, .days = 22};
static const struct wr_recipe known = {.seed = 2, .payouts = 500, .days = 180};

static int generate(struct cli *cli)
{
	const char *folder = cli_option(cli, "out");
	int64_t seed = cli_number(cli, "seed", 1);
	int64_t payouts = cli_number(cli, "payouts", 250);
	bool is_one_day = cli_reconcile_is_one_day(cli, !cli_has(cli, "span-days"));
	struct wr_recipe recipe = {(uint64_t)seed, (size_t)payouts,
				   (size_t)cli_number(cli, "days", 90), !is_one_day};
	int status = wr_generate(folder, &recipe);

	if (status == WR_OK && cli->json)
		cli_say("{\"days\":%zu,\"payouts\":%zu,\"seed\":%lld}", recipe.days, recipe.payouts,
			(long long)seed);
	else if (status == WR_OK)
		cli_say("Wrote %s to %s.", cli_count(&cli->arena, payouts, "payout", "payouts"),
			folder);
	return status;
}

const struct cli_command cli_reconcile_generate_command = {
	.name = "reconcile generate",
	.summary = "Write a made-up portfolio with its answer",
	.details = "Writes orders.csv, settlements.csv, credits.csv and truth.csv.",
	.example = "warrant reconcile generate --out sample --seed 7",
	.options =
		{
			{"out", "DIR", "A new or empty folder", true},
			{"seed", "N", "The same seed gives the same files (default 1)"},
			{"payouts", "N", "How many (default 250)", .least = 1,
			 .most = WR_MOST_GENERATED_PAYOUTS},
			{"days", "N", "Days of capture (default 90)", .least = 1,
			 .most = WR_MOST_GENERATED_DAYS},
			CLI_ONE_DAY_OPTION,
			{"span-days", .excludes = "one-day-per-payout"},
		},
	.run = generate,
};

static bool is_telling(const struct wr_payout_finding *finding)
{
	if (finding->verdict == WR_AMBIGUOUS)
		return finding->fetch.kind == WR_FETCH_ORDER_PAYOUT;
	return finding->proof == NULL || finding->proof->orders.count >= 3;
}

static void show_first(const struct cli_reconciliation *run, enum wr_finding_verdict verdict,
		       const char *heading)
{
	for (size_t i = 0; i < run->findings.count; i++) {
		const struct wr_payout_finding *finding = &run->findings.items[i];

		if (finding->verdict != verdict || !is_telling(finding))
			continue;
		cli_say("%s", heading);
		cli_say_blank();
		cli_reconcile_say_payout(run, i);
		return;
	}
}

static int show(const struct cli_reconciliation *run, const struct wr_truth *truth)
{
	if (run->cli->json) {
		int status = cli_reconcile_print(run);

		return status == WR_OK ? cli_reconcile_print_score(run, truth) : status;
	}
	cli_say("A made-up shop has %zu orders, paid in %zu payouts. No record says which are in "
		"which.",
		run->books.order_count, run->books.payout_count);
	cli_say_blank();
	show_first(run, WR_PROVEN, "Some payouts can be proved, and only those may be posted:");
	show_first(run, WR_AMBIGUOUS,
		   "Where several sets add up, a guess could mark the wrong customer as paid:");
	show_first(run, WR_CONTRADICTED, "Where none does, a record is missing:");
	cli_reconcile_say_totals(run);
	cli_say_text("\nThe generator knows the answer, which the search never saw:\n\n");

	int status = cli_reconcile_print_score(run, truth);

	cli_say_text("\nFor files to try, run `warrant reconcile generate --out sample`.\n");
	return status;
}

static int run_demo_in(struct cli *cli, const char *folder)
{
	struct cli_reconciliation run = {cli};
	struct wr_truth truth = {0};
	const char *shop = wr_arena_printf(&cli->arena, "%s/shop", folder);
	const char *history = wr_arena_printf(&cli->arena, "%s/history", folder);
	int status = shop == NULL || history == NULL ? wr_no_memory() : wr_generate(shop, &shown);

	if (status == WR_OK)
		status = wr_generate(history, &known);
	if (status == WR_OK)
		status = cli_reconcile_read_settings(&run);
	if (status == WR_OK)
		status = cli_reconcile_read_truth(&truth, &run, shop);
	run.books = truth.books;
	if (status == WR_OK)
		status = cli_reconcile_calibrate(&run, history);
	if (status == WR_OK)
		status = cli_reconcile_find(&run);
	return status == WR_OK ? show(&run, &truth) : status;
}

static int run_demo(struct cli *cli)
{
	return demo_in_scratch_folder(cli, run_demo_in);
}

const struct cli_command cli_reconcile_demo_command = {
	.name = "reconcile demo",
	.summary = "See payouts proved, on a made-up shop",
	.example = "warrant reconcile demo",
	.run = run_demo,
};
