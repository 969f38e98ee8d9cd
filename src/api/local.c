#include "api/local.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>

#include "api/operations.h"
#include "plane/plane.h"
#include "plane/problem.h"
#include "store/folder.h"

struct local {
	struct wr_client client;
	struct wr_plane *plane;
	bool is_embedded; /* a host's threads may have small stacks, and signals of their own */
};

static void on_done(struct wr_call *call)
{
	if (call->owner != NULL)
		sem_post(call->owner);
}

static int prepare(struct wr_call *call)
{
	int status = wr_call_resolve(call);

	call->done = on_done;
	return status == WR_OK ? wr_plane_prepare(call) : wr_call_fail(call, status);
}

/* Submits linked calls and waits for the last, which the plane finishes last. */
static void submit_and_wait(struct local *local, struct wr_call *first, struct wr_call *last)
{
	sem_t finished;

	sem_init(&finished, 0, 0);
	last->owner = &finished;

	int status = wr_plane_submit(local->plane, first);

	if (status != WR_OK)
		wr_call_fail(first, status);
	while (status == WR_OK && sem_wait(&finished) != 0 && errno == EINTR)
		continue;
	last->owner = NULL;
	sem_destroy(&finished);
}

static bool is_write(const struct wr_call *call)
{
	return call->operation->handler->access == WR_WRITE;
}

static bool wrote_here(struct local *local, struct wr_call *first)
{
	return !local->is_embedded && is_write(first) && wr_plane_write_here(local->plane, first);
}

/* Links the writes at the start of the list into one batch, and returns how many calls that is. */
static size_t link_batch(struct wr_call *const *calls, size_t count)
{
	size_t length = 1;

	for (; length < count && is_write(calls[0]) && is_write(calls[length]); length++) {
		calls[length - 1]->next = calls[length];
		calls[length]->after = calls[length - 1];
	}
	return length;
}

static int run(struct wr_client *client, struct wr_call *const *calls, size_t count)
{
	size_t prepared = 0;
	size_t submitted = 0;

	while (prepared < count && prepare(calls[prepared]) == WR_OK)
		prepared++;

	for (size_t i = 0; i < count; i++) {
		if (i == submitted && i < prepared) {
			submitted += link_batch(calls + i, prepared - i);
			if (!wrote_here((struct local *)client, calls[i]))
				submit_and_wait((struct local *)client, calls[i],
						calls[submitted - 1]);
		}
		if (calls[i]->status != WR_OK)
			return wr_fail(calls[i]->status, "%s", calls[i]->detail);
	}
	return WR_OK;
}

static void close_local(struct wr_client *client)
{
	wr_plane_close(((struct local *)client)->plane);
	free(client);
}

int wr_open_local(struct wr_client **out, const struct wr_site *site, const char *tenant,
		  bool create)
{
	struct local *local = calloc(1, sizeof(*local));

	*out = NULL;
	if (local == NULL)
		return wr_no_memory();

	int status =
		wr_plane_open(&local->plane, site, tenant ? tenant : WR_DEFAULT_TENANT, create);

	if (status != WR_OK) {
		free(local);
		return status;
	}
	local->client = (struct wr_client){run, close_local};
	*out = &local->client;
	return WR_OK;
}

int wr_open_database(struct wr_client **out, const char *state, const char *database,
		     const char *tenant)
{
	*out = NULL;
	if (state == NULL)
		return wr_fail(WR_INVALID, "wr_open() needs a state folder");

	int status = wr_open_local(out, &(struct wr_site){state, database}, tenant, false);

	if (status == WR_OK)
		((struct local *)*out)->is_embedded = true;
	return status;
}

int wr_open(struct wr_client **out, const char *state, const char *tenant)
{
	return wr_open_database(out, state, NULL, tenant);
}
