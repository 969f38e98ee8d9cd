#include "mcp/crew.h"

void wr_mcp_crew_init(struct wr_mcp_crew *crew)
{
	*crew = (struct wr_mcp_crew){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

static void *work(void *context)
{
	struct wr_mcp_crew *crew = context;

	pthread_mutex_lock(&crew->lock);
	while (crew->waiting != NULL || !crew->closing) {
		struct wr_mcp_job *job = crew->waiting;

		if (job == NULL) {
			pthread_cond_wait(&crew->wake, &crew->lock);
			continue;
		}
		crew->waiting = job->next;
		crew->waiting_count--;
		crew->busy_count++;
		pthread_mutex_unlock(&crew->lock);
		job->run(job->context);
		pthread_mutex_lock(&crew->lock);
		crew->busy_count--;
	}
	pthread_mutex_unlock(&crew->lock);
	return NULL;
}

static bool find_hands(struct wr_mcp_crew *crew)
{
	if (crew->busy_count + crew->waiting_count < crew->thread_count ||
	    crew->thread_count == WR_MCP_CREW_SIZE)
		return true;
	if (pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) != 0)
		return false;
	crew->thread_count++;
	return true;
}

bool wr_mcp_crew_start(struct wr_mcp_crew *crew, struct wr_mcp_job *job)
{
	pthread_mutex_lock(&crew->lock);

	bool has_hands = find_hands(crew);
	struct wr_mcp_job **end = &crew->waiting;

	while (*end != NULL)
		end = &(*end)->next;
	if (has_hands) {
		job->next = NULL;
		*end = job;
		crew->waiting_count++;
	}
	pthread_mutex_unlock(&crew->lock);
	pthread_cond_signal(&crew->wake);
	return has_hands;
}

void wr_mcp_crew_close(struct wr_mcp_crew *crew)
{
	pthread_mutex_lock(&crew->lock);
	crew->closing = true;
	pthread_cond_broadcast(&crew->wake);
	pthread_mutex_unlock(&crew->lock);
	for (size_t i = 0; i < crew->thread_count; i++)
		pthread_join(crew->threads[i], NULL);
}
