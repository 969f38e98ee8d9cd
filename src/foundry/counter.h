/*
 * Counterexamples for a policy, as cases for a simulation. What a case expects comes from what a
 * safe policy does and from the ceilings that this one states. The gate is never asked.
 */
#ifndef WR_FOUNDRY_COUNTER_H
#define WR_FOUNDRY_COUNTER_H

#include "policy/policy.h"

/* Cases that run in order on an empty ledger. The last is the point, and the rest lead up to it. */
struct wr_counterexample {
	const char *kind; /* such as "split-payment"; docs/simulate.md lists them */
	const char *tool;
	const char *claim;  /* what a safe policy does, as a sentence */
	const char *remedy; /* may be null */
	json_t *cases;

	/* Set by wr_counter_run(). `expected` stays null if every case went as it should. */
	const char *expected;
	const json_t *decision; /* of the first case that did not */
	bool is_inconclusive;   /* something else blocked that case */
};

struct wr_counter {
	/* The caller sets these. */
	struct wr_arena *arena; /* owns the results */
	const struct wr_policy *policy;
	const char *tools;     /* a pattern that limits it to some tools; may be null */
	const json_t *samples; /* a real proposal for some actions, by action; may be null */

	struct wr_counterexample *items;
	size_t count;
	struct wr_texts gaps; /* what was not tried, and why */

	/* Set by wr_counter_run(). */
	size_t failures;
	size_t inconclusive;
};

int wr_counter_generate(struct wr_counter *counter);

/* Runs what was generated through the real gate, touching no state. */
int wr_counter_run(struct wr_counter *counter);

#endif
