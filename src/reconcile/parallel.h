/* Independent jobs spread over the cores. */
#ifndef WR_RECONCILE_PARALLEL_H
#define WR_RECONCILE_PARALLEL_H

#include "base/arena.h"

/* Told how far a stage has come. `report` may be null, and is called on the caller's thread. */
struct wr_stage_progress {
	void (*report)(void *context, const char *stage, size_t done, size_t total);
	void *context;
};

/* `progress` may be null. */
void wr_stage_report(const struct wr_stage_progress *progress, const char *stage, size_t done,
		     size_t total);

/* `scratch` is the job's own, and is reset when it returns. */
typedef int wr_job(void *context, size_t index, struct wr_arena *scratch);

struct wr_jobs {
	wr_job *run;
	void *context;
	size_t count;
	const struct wr_stage_progress *progress; /* or null */
	const char *stage;
};

/*
 * Runs each index once, on as many threads as this process has cores. If each job writes only what
 * belongs to its index, the result is the same for any number. After a failure the jobs not yet
 * begun are skipped, and the status and message are those of the lowest index that failed.
 */
int wr_parallel(const struct wr_jobs *jobs);

#endif
