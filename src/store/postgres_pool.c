#include "store/postgres_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LONGEST_IDLE WR_MINUTE
#define LONGEST_WAIT_SECONDS 15
#define REST WR_SECOND

struct wr_pg_pool {
	struct wr_pg_pool *next;
	size_t members;
	pid_t process; /* a child of fork() must not talk over its parent's sockets */

	pthread_mutex_t lock;
	pthread_cond_t freed;
	struct wr_pg_link *idle; /* the one that was used last comes first */
	size_t taken;
	int64_t resting_until;
	char url[];
};

static pthread_mutex_t pools_lock = PTHREAD_MUTEX_INITIALIZER;
static struct wr_pg_pool *pools;

static struct wr_pg_pool *add_pool(const char *url)
{
	size_t size = strlen(url) + 1;
	struct wr_pg_pool *pool = calloc(1, sizeof(*pool) + size);

	if (pool == NULL)
		return NULL;
	pool->next = pools;
	pool->process = getpid();
	pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	pool->freed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	memcpy(pool->url, url, size);
	pools = pool;
	return pool;
}

int wr_pg_pool_join(struct wr_pg_pool **out, const char *url)
{
	pthread_mutex_lock(&pools_lock);

	struct wr_pg_pool *pool = pools;

	while (pool != NULL && (pool->process != getpid() || strcmp(pool->url, url) != 0))
		pool = pool->next;
	if (pool == NULL)
		pool = add_pool(url);
	if (pool != NULL)
		pool->members++;
	pthread_mutex_unlock(&pools_lock);
	*out = pool;
	return pool != NULL ? WR_OK : wr_no_memory();
}

/* Closes the links from this place in a list to its end. */
static void close_from(struct wr_pg_link **place)
{
	while (*place != NULL) {
		struct wr_pg_link *link = *place;

		*place = link->next;
		wr_pg_link_close(link);
	}
}

void wr_pg_pool_leave(struct wr_pg_pool *pool)
{
	struct wr_pg_pool **place = &pools;

	pthread_mutex_lock(&pools_lock);
	while (*place != pool)
		place = &(*place)->next;

	bool is_last = --pool->members == 0;

	if (is_last)
		*place = pool->next;
	pthread_mutex_unlock(&pools_lock);
	if (!is_last)
		return;
	close_from(&pool->idle);
	wr_wipe(pool->url, strlen(pool->url));
	free(pool);
}

/* Wins the right to one link. `out` gets an idle one, if there is any. */
static int reserve(struct wr_pg_link **out, struct wr_pg_pool *pool)
{
	struct timespec deadline;

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += LONGEST_WAIT_SECONDS;
	while (pool->taken == WR_PG_MOST_LINKS) {
		if (pthread_cond_clockwait(&pool->freed, &pool->lock, CLOCK_MONOTONIC, &deadline))
			break;
	}
	if (pool->taken == WR_PG_MOST_LINKS) {
		return wr_fail(WR_UNAVAILABLE, "all %d connections to the database are busy",
			       WR_PG_MOST_LINKS);
	}
	if (pool->idle == NULL && wr_time_steady() < pool->resting_until)
		return wr_fail(WR_UNAVAILABLE,
			       "the database cannot be reached: it does not answer");
	*out = pool->idle;
	if (pool->idle != NULL)
		pool->idle = pool->idle->next;
	pool->taken++;
	return WR_OK;
}

/*
 * After a slow failure to connect, the pool rests. The requests that piled up behind it then fail
 * at once, where each would otherwise wait its own turn for the same time-out.
 */
static int connect_anew(struct wr_pg_link **out, struct wr_pg_pool *pool)
{
	int64_t start = wr_time_steady();
	int status = wr_pg_link_open(out, pool->url);
	int64_t end = wr_time_steady();

	if (status == WR_OK)
		return WR_OK;
	pthread_mutex_lock(&pool->lock);
	if (end - start > WR_PG_QUICK / 2)
		pool->resting_until = end + REST;
	pool->taken--;
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_signal(&pool->freed);
	return status;
}

int wr_pg_pool_take(struct wr_pg_link **out, struct wr_pg_pool *pool)
{
	pthread_mutex_lock(&pool->lock);

	int status = reserve(out, pool);

	pthread_mutex_unlock(&pool->lock);
	return status != WR_OK || *out != NULL ? status : connect_anew(out, pool);
}

static void keep(struct wr_pg_pool *pool, struct wr_pg_link *link)
{
	struct wr_pg_link **place = &link->next;

	link->idle_since = wr_time_steady();
	link->next = pool->idle;
	pool->idle = link;
	while (*place != NULL && link->idle_since - (*place)->idle_since < LONGEST_IDLE)
		place = &(*place)->next;
	close_from(place);
}

void wr_pg_pool_give(struct wr_pg_pool *pool, struct wr_pg_link *link)
{
	pthread_mutex_lock(&pool->lock);

	/* The others lead to the same silent server, and each would take as long to find out. */
	if (link->timed_out)
		close_from(&pool->idle);
	if (link->status == WR_OK && PQtransactionStatus(link->connection) == PQTRANS_IDLE)
		keep(pool, link);
	else
		wr_pg_link_close(link);
	pool->taken--;
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_signal(&pool->freed);
}
