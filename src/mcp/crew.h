/* Threads that each run one job at a time, however long it takes, and are kept for the next. */
#ifndef WR_MCP_CREW_H
#define WR_MCP_CREW_H

#include <pthread.h>
#include <stdbool.h>

/* More jobs than this wait for one to end. */
#define WR_MCP_CREW_SIZE 128

struct wr_mcp_job {
	void (*run)(void *context); /* it may free the job */
	void *context;
	struct wr_mcp_job *next;
};

struct wr_mcp_crew {
	pthread_mutex_t lock;
	pthread_cond_t wake;
	struct wr_mcp_job *waiting;
	size_t waiting_count;
	size_t busy_count;
	pthread_t threads[WR_MCP_CREW_SIZE];
	size_t thread_count;
	bool closing;
};

void wr_mcp_crew_init(struct wr_mcp_crew *crew);

/* False if the job needs a new thread and there is none to be had. */
bool wr_mcp_crew_start(struct wr_mcp_crew *crew, struct wr_mcp_job *job);

/* Waits for every job. None may be started meanwhile. */
void wr_mcp_crew_close(struct wr_mcp_crew *crew);

#endif
