/* The figures that only a ledger knows, since other processes write to it too. */
#include <errno.h>
#include <semaphore.h>

#include "http/metrics.h"
#include "ledger/reviews.h"

#define MOST_REVIEWS_READ 10000

static int count_reviews(struct wr_ledger_figures *out, struct wr_ledger *ledger,
			 struct wr_tables *tables, int64_t policy)
{
	const char *cursor = "";
	int64_t index;

	for (int read = 0; read < MOST_REVIEWS_READ &&
			   (index = wr_reviews_next_queued(&cursor, tables, ledger->now)) != 0;
	     read++) {
		struct wr_arena arena = {0};
		struct wr_tables passing = {tables->store, &arena};
		struct wr_review review;

		if (wr_review_get(&review, &passing, index) && !review.is_sample &&
		    wr_review_status_at(&review, ledger->now, policy) == WR_REVIEW_PENDING) {
			out->reviews++;
			if (ledger->now - review.opened > out->longest_wait)
				out->longest_wait = ledger->now - review.opened;
		}
		wr_tables_note(tables, passing.status);
		wr_arena_free(&arena);
	}
	return tables->status;
}

static int measure(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_ledger_figures *out = call->request;
	struct wr_tables tables = {ledger->store, &call->arena};
	int64_t policy = 0;
	int status = wr_ledger_active_policy(&policy, ledger);

	if (status == WR_OK)
		status = count_reviews(out, ledger, &tables, policy);
	out->entries = ledger->head.tree.size;
	out->is_up = status == WR_OK;
	return status;
}

static void on_done(struct wr_call *call)
{
	sem_t *finished = call->owner;

	wr_call_free(call);
	sem_post(finished);
}

/* True if `finished` will be posted. */
static bool start_reading(struct wr_ledger_figures *out, struct wr_server *server,
			  const char *tenant, sem_t *finished)
{
	static const struct wr_handler handler = {.run = measure};
	static const struct wr_operation operation = {"metrics", .handler = &handler};
	struct wr_call *call = wr_call_new(operation.name);
	struct wr_plane *plane = NULL;

	if (call == NULL)
		return false;
	call->operation = &operation;
	call->request = out;
	call->owner = finished;
	call->done = on_done;
	if (wr_server_plane(&plane, server, tenant) == WR_OK &&
	    wr_plane_submit(plane, call) == WR_OK)
		return true;
	wr_call_free(call);
	return false;
}

void wr_metrics_read_ledgers(struct wr_ledger_figures *out, struct wr_server *server,
			     const struct wr_tenant_figures *tenants, size_t count)
{
	size_t started = 0;
	sem_t finished;

	sem_init(&finished, 0, 0);
	for (size_t i = 0; i < count; i++)
		started += start_reading(&out[i], server, tenants[i].name, &finished);
	for (size_t i = 0; i < started; i++) {
		while (sem_wait(&finished) != 0 && errno == EINTR)
			continue;
	}
	sem_destroy(&finished);
}
