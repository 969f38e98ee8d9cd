#include "reconcile/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

#define MOST_THREADS 64

struct team {
	const struct wr_jobs *jobs;
	atomic_size_t next;
	atomic_size_t done;

	pthread_mutex_t lock; /* guards what follows */
	int status;
	size_t failed_index;
	char message[WR_ERROR_SIZE];
};

static size_t core_count(void)
{
	cpu_set_t cores;

	return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void note_failure(struct team *team, size_t index, int status)
{
	atomic_store(&team->next, team->jobs->count);
	pthread_mutex_lock(&team->lock);
	if (team->status == WR_OK || index < team->failed_index) {
		team->status = status;
		team->failed_index = index;
		snprintf(team->message, sizeof(team->message), "%s", wr_error_message());
	}
	pthread_mutex_unlock(&team->lock);
}

void wr_stage_report(const struct wr_stage_progress *progress, const char *stage, size_t done,
		     size_t total)
{
	if (progress != NULL && progress->report != NULL)
		progress->report(progress->context, stage, done, total);
}

static void work(struct team *team, bool is_caller)
{
	const struct wr_jobs *jobs = team->jobs;
	struct wr_arena scratch = {0};
	size_t index;

	while ((index = atomic_fetch_add(&team->next, 1)) < jobs->count) {
		int status = jobs->run(jobs->context, index, &scratch);
		size_t done = atomic_fetch_add(&team->done, 1) + 1;

		wr_arena_reset(&scratch);
		if (status != WR_OK)
			note_failure(team, index, status);
		else if (is_caller && done < jobs->count)
			wr_stage_report(jobs->progress, jobs->stage, done, jobs->count);
	}
	wr_arena_free(&scratch);
}

static void *help(void *team)
{
	work(team, false);
	return NULL;
}

int wr_parallel(const struct wr_jobs *jobs)
{
	struct team team = {.jobs = jobs, .lock = PTHREAD_MUTEX_INITIALIZER};
	pthread_t helpers[MOST_THREADS - 1];
	size_t cores = core_count();
	size_t started = 0;

	/* A thread that cannot be started leaves its share to the others. */
	while (started + 1 < cores && started + 1 < jobs->count && started < WR_COUNT(helpers) &&
	       pthread_create(&helpers[started], NULL, help, &team) == 0)
		started++;
	work(&team, true);
	for (size_t i = 0; i < started; i++)
		pthread_join(helpers[i], NULL);
	pthread_mutex_destroy(&team.lock);
	if (team.status != WR_OK)
		return wr_fail(team.status, "%s", team.message);
	wr_stage_report(jobs->progress, jobs->stage, jobs->count, jobs->count);
	return WR_OK;
}
