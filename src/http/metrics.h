/* What the server counts, and the listener that shows it to Prometheus. */
#ifndef WR_HTTP_METRICS_H
#define WR_HTTP_METRICS_H

#include "http/internal.h"
#include "store/folder.h"

#define WR_METRICS_MOST_OPERATIONS 160
#define WR_METRICS_MOST_STATUSES 16
#define WR_METRICS_MOST_TENANTS 256
#define WR_METRICS_MOST_BOUNDS 14
#define WR_METRICS_VERDICTS (WR_BLOCK + 1)

/* The buckets' upper bounds, which end with a 0. Durations are in microseconds. */
extern const int64_t wr_duration_bounds[];
extern const int64_t wr_batch_bounds[];

struct wr_metrics_histogram {
	int64_t counts[WR_METRICS_MOST_BOUNDS + 1]; /* not cumulative; the last one has no bound */
	int64_t sum;
};

struct wr_operation_figures {
	const char *name;
	struct {
		unsigned status;
		int64_t count;
	} answers[WR_METRICS_MOST_STATUSES];
	struct wr_metrics_histogram durations;
};

struct wr_tenant_figures {
	char name[WR_TENANT_SIZE];
	int64_t decisions[WR_METRICS_VERDICTS];
	int64_t redeemed;
	int64_t refused;
};

struct wr_figures {
	struct wr_operation_figures operations[WR_METRICS_MOST_OPERATIONS];
	size_t operation_count;
	struct wr_tenant_figures tenants[WR_METRICS_MOST_TENANTS + 1]; /* and one for all others */
	size_t tenant_count;
	struct wr_metrics_histogram batches;
	int64_t unavailable;
	int64_t damaged;
};

struct wr_metrics {
	struct MHD_Daemon *daemon;
	char url[336];
	int64_t started;
	pthread_mutex_t lock;
	struct wr_figures figures;
};

/* What a scrape reads from a tenant's ledger. */
struct wr_ledger_figures {
	bool is_up;
	int64_t entries;
	int64_t reviews;
	int64_t longest_wait;
};

/* metrics_count.c: these do nothing if the server has no metrics. */
void wr_metrics_add_tenant(struct wr_metrics *metrics, const char *tenant);
void wr_metrics_count_request(const struct wr_exchange *exchange, int64_t duration);

/* Call it from `done`, for each call. */
void wr_metrics_count_in_batch(struct wr_metrics *metrics, const struct wr_call *call);

/* metrics_ledger.c: fills one item of `out` for each of `count` tenants, and waits for them all. */
void wr_metrics_read_ledgers(struct wr_ledger_figures *out, struct wr_server *server,
			     const struct wr_tenant_figures *tenants, size_t count);

/* metrics_text.c: the text exposition format, version 0.0.4. */
int wr_metrics_write(struct wr_buffer *out, struct wr_server *server);

/* metrics_listener.c: sets the server's `metrics`. Stop them once no request can run. */
int wr_metrics_start(struct wr_server *server);
void wr_metrics_stop(struct wr_server *server);

#endif
