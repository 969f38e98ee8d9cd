/* Calls waiting for a worker thread. Threads start when there is work for them. */
#ifndef WR_PLANE_QUEUE_H
#define WR_PLANE_QUEUE_H

#include <pthread.h>

#include "plane/call.h"

#define WR_QUEUE_MAX_THREADS 8

struct wr_queue {
	/* Set these, then call wr_queue_init(). `work` gets a list of up to `batch_size` calls. */
	void (*work)(void *context, struct wr_call *calls);
	void *context;
	size_t batch_size;
	size_t thread_limit;

	pthread_mutex_t lock;
	pthread_cond_t wake;
	struct wr_call *first;
	struct wr_call **end;
	size_t waiting;
	pthread_t threads[WR_QUEUE_MAX_THREADS];
	size_t thread_count;
	size_t idle_count;
	bool caller_works;
	bool closing;
};

void wr_queue_init(struct wr_queue *queue);

/*
 * Adds a list of calls, which stay in order and together. After its work, each one's `done` runs
 * on the worker, unless the work left its `awaited` set: then it is queued again. On failure none
 * was added.
 */
int wr_queue_add(struct wr_queue *queue, struct wr_call *calls);

/* If the queue is idle, works on the calls in place of its threads, and calls no `done`. */
bool wr_queue_work_here(struct wr_queue *queue, struct wr_call *calls);

/* Finishes what is waiting, then stops the threads. */
void wr_queue_close(struct wr_queue *queue);

#endif
