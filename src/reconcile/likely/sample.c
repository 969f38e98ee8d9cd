#include "reconcile/likely/sample.h"

#include <math.h>

#include "reconcile/likely/sweep.h"
#include "reconcile/parallel.h"

/* At the usual effort. */
#define WARMING_SWEEPS 18
#define SAMPLED_SWEEPS 60
#define LEAST_SWEEPS 4
#define COLDEST (-7.0) /* the last warmth, as a logarithm */

/* On days with more routes than this, totals say little and chains settle in fewer sweeps. */
#define QUIET_ROUTES 14.0

#define PROVED_EXPECTED 0.75 /* the share of proved payouts that were expected to add up */
#define FIT_NOISE 1.0        /* times the root of the expected count */

static void report(void *context, const char *stage, size_t done, size_t total)
{
	const struct wr_sampling *sampling = context;
	const struct wr_likely_question *question = sampling->question;

	(void)stage;
	(void)total;
	if (question->progress != NULL)
		question->progress(question->context,
				   sampling->jobs_before + sampling->jobs_done + done,
				   sampling->jobs_before + sampling->job_count);
}

static int run_stage(struct wr_sampling *sampling, wr_job *run, size_t count)
{
	struct wr_stage_progress progress = {report, sampling};
	struct wr_jobs jobs = {run, sampling, count, &progress, "likely"};
	int status = wr_parallel(&jobs);

	sampling->jobs_done += count;
	return status;
}

static unsigned effort_of(const struct wr_sampling *sampling)
{
	return sampling->question->effort > 0 ? sampling->question->effort : WR_LIKELY_EFFORT;
}

static int list_pool(void *context, size_t index, struct wr_arena *scratch)
{
	struct wr_sampling *sampling = context;

	return wr_puzzle_list_options(&sampling->puzzle, &sampling->job_arenas[index], scratch,
				      index, effort_of(sampling));
}

static size_t count_sweeps(const struct wr_sampling *sampling, double usual)
{
	const struct wr_puzzle *puzzle = &sampling->puzzle;
	double count = usual * effort_of(sampling) / WR_LIKELY_EFFORT;
	double routes = 0;
	double pools = 0;

	for (size_t i = 0; i < puzzle->pool_count; i++) {
		routes += (double)puzzle->pools[i].route_count;
		pools += puzzle->pools[i].route_count > 0;
	}
	if (routes > QUIET_ROUTES * pools)
		count *= fmax(QUIET_ROUTES * pools / routes, 0.2);
	return (size_t)fmax(count, LEAST_SWEEPS);
}

static int run_chain(void *context, size_t index, struct wr_arena *scratch)
{
	struct wr_sampling *sampling = context;
	struct wr_votes *tally = &sampling->tallies[index];
	size_t warming = count_sweeps(sampling, WARMING_SWEEPS);
	struct wr_chain chain;
	int status = wr_chain_start(&chain, scratch, &sampling->puzzle, index);

	tally->arena = &sampling->job_arenas[sampling->puzzle.pool_count + index];
	chain.log_warmth = 0;
	if (status == WR_OK)
		status = wr_votes_start(tally, &sampling->puzzle);
	if (status == WR_OK)
		status = wr_sweep_first(&chain, scratch);
	for (size_t i = 1; i <= warming && status == WR_OK; i++) {
		double cooled = (double)i / (double)warming;

		chain.log_warmth = i + 1 < warming ? COLDEST * cooled * cooled : -INFINITY;
		wr_sweep(&chain);
	}
	for (size_t i = count_sweeps(sampling, SAMPLED_SWEEPS); i > 0 && status == WR_OK; i--) {
		wr_sweep(&chain);
		status = wr_votes_add(tally, &chain);
	}
	return status;
}

int wr_sampling_run(struct wr_sampling *sampling)
{
	struct wr_puzzle *puzzle = &sampling->puzzle;
	int status =
		wr_puzzle_set(puzzle, &sampling->arena, sampling->question, sampling->spanning);

	if (status != WR_OK)
		return status;

	size_t count = puzzle->pool_count + WR_CHAINS;

	sampling->job_arenas = wr_arena_array(&sampling->arena, count, sizeof(struct wr_arena));
	if (sampling->job_arenas == NULL)
		return wr_no_memory();
	sampling->job_count = count;
	status = run_stage(sampling, list_pool, puzzle->pool_count);
	return status == WR_OK ? run_stage(sampling, run_chain, WR_CHAINS) : status;
}

void wr_sampling_free(struct wr_sampling *sampling)
{
	for (size_t i = 0; i < sampling->job_count; i++)
		wr_arena_free(&sampling->job_arenas[i]);
	wr_arena_free(&sampling->arena);
}

static double chance_listed(const struct wr_puzzle_claim *claim)
{
	double listed = 0;
	double all = exp(claim->none.log_weight);

	for (size_t i = 0; i < claim->route_count; i++) {
		listed += claim->routes[i].listed_mass;
		all += claim->routes[i].mass;
	}
	return all > 0 ? listed / all : 0;
}

double wr_sampling_fit(const struct wr_sampling *sampling)
{
	const struct wr_puzzle *puzzle = &sampling->puzzle;
	double proved = (double)(puzzle->books->payout_count - puzzle->claim_count);
	double expected = PROVED_EXPECTED * proved;
	double found = proved;

	for (size_t i = 0; i < puzzle->claim_count; i++)
		expected += chance_listed(&puzzle->claims[i]);
	for (size_t i = 0; i < WR_CHAINS; i++) {
		const struct wr_votes *tally = &sampling->tallies[i];

		found += (double)tally->listed / (double)(tally->samples * WR_CHAINS);
	}
	found += FIT_NOISE * sqrt(expected) + 1;
	return found < expected ? found / expected : 1;
}
