#include "plane/queue.h"

#include <signal.h>
#include <string.h>

void wr_queue_init(struct wr_queue *queue)
{
	queue->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	queue->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	queue->end = &queue->first;
}

/* Whatever is waiting, with no timer: a batch grows only while the one before it is syncing. */
static struct wr_call *take(struct wr_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->idle_count++;
	while (queue->caller_works || (queue->first == NULL && !queue->closing))
		pthread_cond_wait(&queue->wake, &queue->lock);
	queue->idle_count--;

	struct wr_call *calls = queue->first;
	struct wr_call **end = &calls;

	for (size_t taken = 0; *end != NULL && (taken < queue->batch_size || (*end)->after != NULL);
	     taken++) {
		end = &(*end)->next;
		queue->waiting--;
	}
	queue->first = *end;
	*end = NULL;
	if (queue->first == NULL)
		queue->end = &queue->first;
	pthread_mutex_unlock(&queue->lock);
	return calls;
}

static void append(struct wr_queue *queue, struct wr_call *calls)
{
	for (*queue->end = calls; *queue->end != NULL; queue->end = &(*queue->end)->next)
		queue->waiting++;
}

static void finish(struct wr_queue *queue, struct wr_call *call)
{
	if (call->patience_ends == 0 || call->awaited == 0) {
		call->done(call);
		return;
	}
	call->next = NULL;
	pthread_mutex_lock(&queue->lock);
	append(queue, call);
	pthread_mutex_unlock(&queue->lock);
}

static void *run_worker(void *context)
{
	struct wr_queue *queue = context;

	for (struct wr_call *call = take(queue); call != NULL; call = take(queue)) {
		queue->work(queue->context, call);
		while (call != NULL) {
			struct wr_call *next = call->next;

			finish(queue, call);
			call = next;
		}
	}
	return NULL;
}

/* Signals are the host program's business, so workers block them all. */
static int start_worker(struct wr_queue *queue)
{
	sigset_t all;
	sigset_t previous;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);

	int error = pthread_create(&queue->threads[queue->thread_count], NULL, run_worker, queue);

	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	if (error == 0)
		queue->thread_count++;
	if (queue->thread_count == 0)
		return wr_fail(WR_UNAVAILABLE, "a thread cannot be started: %s", strerror(error));
	return WR_OK;
}

int wr_queue_add(struct wr_queue *queue, struct wr_call *calls)
{
	int status = WR_OK;

	pthread_mutex_lock(&queue->lock);
	if (queue->idle_count <= queue->waiting && queue->thread_count < queue->thread_limit)
		status = start_worker(queue);
	if (status == WR_OK)
		append(queue, calls);
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_signal(&queue->wake);
	return status;
}

bool wr_queue_work_here(struct wr_queue *queue, struct wr_call *calls)
{
	pthread_mutex_lock(&queue->lock);

	bool is_idle = !queue->caller_works && queue->first == NULL &&
		       queue->idle_count == queue->thread_count;

	queue->caller_works = queue->caller_works || is_idle;
	pthread_mutex_unlock(&queue->lock);
	if (!is_idle)
		return false;

	queue->work(queue->context, calls);
	pthread_mutex_lock(&queue->lock);
	queue->caller_works = false;
	if (queue->first != NULL)
		pthread_cond_signal(&queue->wake);
	pthread_mutex_unlock(&queue->lock);
	return true;
}

void wr_queue_close(struct wr_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->closing = true;
	pthread_cond_broadcast(&queue->wake);
	pthread_mutex_unlock(&queue->lock);
	for (size_t i = 0; i < queue->thread_count; i++)
		pthread_join(queue->threads[i], NULL);
}
