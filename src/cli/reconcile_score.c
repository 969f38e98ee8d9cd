/* reconcile score: the findings for a folder, held against its truth file. */
#include <stdio.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/score.h"

#define METRIC_COUNT 9

struct metric {
	const char *key;
	const char *name;
	int64_t part;
	int64_t whole;
};

struct metrics {
	struct metric items[METRIC_COUNT];
};

static struct metrics metrics_of(const struct wr_score *score)
{
	const struct wr_totals *totals = &score->totals;
	const struct wr_total *posted = &totals->actions[WR_POSTING_AUTO];
	int64_t all = (int64_t)totals->all.count;
	int64_t proved = (int64_t)score->proofs.given;
	int64_t wrong = (int64_t)score->proofs.wrong;

	return (struct metrics){{
		{"exactRecovery", "Exact recovery", proved - wrong, all},
		{"coverage", "Coverage", proved, all},
		{"ambiguityRate", "Ambiguity rate", (int64_t)totals->verdicts[WR_AMBIGUOUS].count,
		 all},
		{"proofPrecision", "Proof precision", proved - wrong, proved},
		{"falseProofRate", "False proof rate", wrong, all},
		{"pairPrecision", "Pair precision", (int64_t)score->true_pairs,
		 (int64_t)score->claimed_pairs},
		{"safeResolution", "Safe resolution", (int64_t)posted->count, all},
		{"financialError", "Financial error", score->wrongly_posted_amount, posted->amount},
		{"accountedFor", "Accounted for", posted->amount + score->undisputed_amount,
		 totals->all.amount},
	}};
}

static void put_answers(struct wr_buffer *out, const char *name, const struct wr_answers *answers)
{
	wr_json_open(out, name, '{');
	wr_json_put_integer(out, "answers", (int64_t)answers->given);
	wr_json_put_integer(out, "wrong", (int64_t)answers->wrong);
	wr_buffer_char(out, '}');
}

static void put_bands(struct wr_buffer *out, const char *name, const struct wr_answers *bands,
		      const double *floors, size_t count)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		cli_reconcile_put_number(out, "from", floors[i]);
		wr_json_put_integer(out, "answers", (int64_t)bands[i].given);
		wr_json_put_integer(out, "wrong", (int64_t)bands[i].wrong);
		cli_reconcile_put_number(out, "predictedRight", bands[i].predicted);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static void put_metrics(struct wr_buffer *out, const struct wr_score *score)
{
	struct metrics metrics = metrics_of(score);

	wr_json_open(out, "metrics", '{');
	for (const struct metric *metric = metrics.items; metric < metrics.items + METRIC_COUNT;
	     metric++) {
		if (metric->whole > 0)
			cli_reconcile_put_number(out, metric->key,
						 (double)metric->part / (double)metric->whole);
		else
			wr_json_put_raw(out, metric->key, "null");
	}
	wr_buffer_char(out, '}');
}

static int say_json(const struct cli_reconciliation *run, const struct wr_score *score)
{
	struct wr_buffer line = {.arena = &run->cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_integer(&line, "payouts", (int64_t)score->totals.all.count);
	wr_json_put_bool(&line, "calibrated", run->findings.is_calibrated);
	put_metrics(&line, score);
	wr_json_open(&line, "verdicts", '{');
	for (enum wr_finding_verdict verdict = 0; verdict <= WR_PROVEN; verdict++)
		wr_json_put_integer(&line, wr_finding_verdict_name(verdict),
				    (int64_t)score->totals.verdicts[verdict].count);
	wr_buffer_char(&line, '}');
	put_answers(&line, "proved", &score->proofs);
	wr_json_open(&line, "rules", '{');
	for (enum wr_proof_rule rule = 0; rule < WR_PROOF_RULE_COUNT; rule++)
		put_answers(&line, wr_proof_rule_name(rule), &score->by_rule[rule]);
	wr_buffer_char(&line, '}');
	put_answers(&line, "autoPosted", &score->posted);
	put_bands(&line, "tiers", score->tiers, wr_tier_floors, WR_TIER_COUNT);
	put_answers(&line, "bestGuess", &score->best_guesses);
	put_bands(&line, "reliability", score->bands, wr_band_floors, WR_BAND_COUNT);
	wr_json_open(&line, "baselines", '{');
	for (enum wr_baseline kind = 0; kind < WR_BASELINE_COUNT; kind++)
		put_answers(&line, wr_baseline_names[kind], &score->baselines[kind]);
	wr_buffer_char(&line, '}');
	cli_reconcile_put_warnings(&line, &run->findings);
	return cli_say_object(&line);
}

#define PERCENT_SIZE 32

static const char *percent(char out[PERCENT_SIZE], double part, double whole)
{
	if (whole <= 0)
		return "-";
	snprintf(out, PERCENT_SIZE, "%.1f%%", 100 * part / whole);
	return out;
}

static void say_answers(const char *name, const struct wr_answers *answers,
			const struct wr_score *score)
{
	double all = (double)score->totals.all.count;
	char share[PERCENT_SIZE];
	char right[PERCENT_SIZE];

	cli_say("%-22s %8zu %8zu %10s %10s", name, answers->given, answers->wrong,
		percent(share, (double)answers->given, all),
		percent(right, (double)(answers->given - answers->wrong), all));
}

static void say_tiers(const struct wr_score *score)
{
	char name[64];

	cli_say("%-22s %8s %8s %10s %10s", "", "Answers", "Wrong", "Answered", "Right");
	say_answers("Proved", &score->proofs, score);
	for (enum wr_proof_rule rule = 0; rule < WR_PROOF_RULE_COUNT; rule++) {
		snprintf(name, sizeof(name), "  %s", wr_proof_rule_name(rule));
		if (score->by_rule[rule].given > 0)
			say_answers(name, &score->by_rule[rule], score);
	}
	say_answers("Auto-posted", &score->posted, score);
	for (size_t i = 0; i < WR_TIER_COUNT; i++) {
		snprintf(name, sizeof(name), "Probability >= %g", wr_tier_floors[i]);
		say_answers(name, &score->tiers[i], score);
	}
	say_answers("Best guess", &score->best_guesses, score);
	for (enum wr_baseline kind = 0; kind < WR_BASELINE_COUNT; kind++) {
		snprintf(name, sizeof(name), "Baseline %s", wr_baseline_names[kind]);
		say_answers(name, &score->baselines[kind], score);
	}
}

static void say_reliability(const struct wr_score *score, bool is_calibrated)
{
	cli_say("%-22s %8s %8s %10s %10s", is_calibrated ? "Guesses" : "Uncalibrated guesses",
		"Answers", "Wrong", "Predicted", "Right");
	for (size_t i = 0; i < WR_BAND_COUNT; i++) {
		const struct wr_answers *band = &score->bands[i];
		char predicted[PERCENT_SIZE];
		char right[PERCENT_SIZE];

		cli_say("%.2f to %-14.2f %8zu %8zu %10s %10s", wr_band_floors[i],
			i > 0 ? wr_band_floors[i - 1] : 1, band->given, band->wrong,
			percent(predicted, band->predicted, (double)band->given),
			percent(right, (double)(band->given - band->wrong), (double)band->given));
	}
}

int cli_reconcile_print_score(const struct cli_reconciliation *run, const struct wr_truth *truth)
{
	struct wr_score score;
	int status = wr_score(&score, &run->cli->arena, truth, &run->findings);

	if (status != WR_OK || run->cli->json)
		return status == WR_OK ? say_json(run, &score) : status;

	struct metrics metrics = metrics_of(&score);
	char share[PERCENT_SIZE];

	cli_say("%-22s %8zu", "Payouts", score.totals.all.count);
	for (size_t i = 0; i < METRIC_COUNT; i++)
		cli_say("%-22s %8s", metrics.items[i].name,
			percent(share, (double)metrics.items[i].part,
				(double)metrics.items[i].whole));
	cli_say_blank();
	say_tiers(&score);
	cli_say_blank();
	say_reliability(&score, run->findings.is_calibrated);
	return WR_OK;
}

static int score(struct cli *cli)
{
	struct cli_reconciliation run = {cli};
	struct wr_truth truth = {0};
	int status = cli_reconcile_read_settings(&run);

	if (status == WR_OK)
		status = cli_reconcile_read_truth(&truth, &run, cli->operand);

	/* The run gets the books alone. */
	run.books = truth.books;
	if (status == WR_OK)
		status = cli_reconcile_read_calibration(&run);
	if (status == WR_OK)
		status = cli_reconcile_find(&run);
	if (status == WR_OK)
		status = cli_reconcile_print_score(&run, &truth);
	if (status == WR_OK)
		cli_reconcile_warn(&run);
	return status;
}

const struct cli_command cli_reconcile_score_command = {
	.name = "reconcile score",
	.operand = "DIR",
	.summary = "Reconcile a folder, and compare the result with its truth.csv",
	.details = "The folder holds orders.csv, settlements.csv and truth.csv, and perhaps "
		   "credits.csv, refunds.csv, chargebacks.csv and settings.yaml.",
	.example = "warrant reconcile score june --calibrate april --calibrate may",
	.options = {CLI_CALIBRATE_OPTION, CLI_RECONCILE_TERMS_OPTIONS},
	.run = score,
};
