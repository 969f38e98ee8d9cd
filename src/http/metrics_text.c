/* The figures as text. No label's value has a character that would need an escape. */
#include "base/time.h"
#include "http/metrics.h"
#include "net/tls.h"

#define LABELS_SIZE 160

/* The samples of one metric, which must stand together under its description. */
struct family {
	struct wr_buffer *out;
	const char *name;
};

static struct family describe(struct wr_buffer *out, const char *name, const char *type,
			      const char *help)
{
	wr_buffer_printf(out, "# HELP warrant_%s %s\n# TYPE warrant_%s %s\n", name, help, name,
			 type);
	return (struct family){out, name};
}

static void put(struct family family, const char *suffix, const char *labels, double value)
{
	wr_buffer_printf(family.out, "warrant_%s%s", family.name, suffix);
	if (labels[0] != '\0')
		wr_buffer_printf(family.out, "{%s}", labels);
	wr_buffer_printf(family.out, " %.15g\n", value);
}

static void put_count(struct family family, const char *labels, int64_t count)
{
	put(family, "", labels, (double)count);
}

static void put_seconds(struct family family, const char *labels, int64_t time)
{
	put(family, "", labels, (double)time / WR_SECOND);
}

/* Writes `name="value"`, after the labels in `before` if there are any. */
static const char *label(char out[LABELS_SIZE], const char *before, const char *name,
			 const char *value)
{
	snprintf(out, LABELS_SIZE, "%.90s%s%s=\"%s\"", before, before[0] != '\0' ? "," : "", name,
		 value);
	return out;
}

static void put_histogram(struct family family, const char *labels,
			  const struct wr_metrics_histogram *histogram, const int64_t *bounds,
			  double unit)
{
	char all[LABELS_SIZE];
	char bound[24];
	int64_t total = 0;
	size_t i = 0;

	for (; bounds[i] != 0; i++) {
		total += histogram->counts[i];
		snprintf(bound, sizeof(bound), "%g", (double)bounds[i] / unit);
		put(family, "_bucket", label(all, labels, "le", bound), (double)total);
	}
	total += histogram->counts[i];
	put(family, "_bucket", label(all, labels, "le", "+Inf"), (double)total);
	put(family, "_sum", labels, (double)histogram->sum / unit);
	put(family, "_count", labels, (double)total);
}

static void write_requests(struct wr_buffer *out, const struct wr_figures *figures)
{
	struct family family = describe(out, "requests_total", "counter", "Requests that ended.");
	char name[LABELS_SIZE];
	char all[LABELS_SIZE];
	char status[12];

	for (size_t i = 0; i < figures->operation_count; i++) {
		const struct wr_operation_figures *operation = &figures->operations[i];

		label(name, "", "operation", operation->name);
		for (size_t j = 0; j < WR_METRICS_MOST_STATUSES && operation->answers[j].count > 0;
		     j++) {
			snprintf(status, sizeof(status), "%u", operation->answers[j].status);
			put_count(family, label(all, name, "status", status),
				  operation->answers[j].count);
		}
	}
	family = describe(out, "request_duration_seconds", "histogram",
			  "From a request's headers to the end of its answer.");
	for (size_t i = 0; i < figures->operation_count; i++)
		put_histogram(family, label(name, "", "operation", figures->operations[i].name),
			      &figures->operations[i].durations, wr_duration_bounds, WR_SECOND);
}

static void write_tenants(struct wr_buffer *out, const struct wr_figures *figures)
{
	struct family family = describe(out, "decisions_total", "counter", "Decisions recorded.");
	char name[LABELS_SIZE];
	char all[LABELS_SIZE];

	for (size_t i = 0; i < figures->tenant_count; i++) {
		label(name, "", "tenant", figures->tenants[i].name);
		for (size_t verdict = 0; verdict < WR_METRICS_VERDICTS; verdict++)
			put_count(family, label(all, name, "verdict", wr_verdict_names[verdict]),
				  figures->tenants[i].decisions[verdict]);
	}
	family = describe(out, "redemptions_total", "counter", "Attempts to spend a warrant.");
	for (size_t i = 0; i < figures->tenant_count; i++) {
		const struct wr_tenant_figures *tenant = &figures->tenants[i];

		label(name, "", "tenant", tenant->name);
		put_count(family, label(all, name, "result", "redeemed"), tenant->redeemed);
		put_count(family, label(all, name, "result", "refused"), tenant->refused);
	}
}

static void write_ledgers(struct wr_buffer *out, struct wr_server *server,
			  const struct wr_figures *figures)
{
	struct wr_ledger_figures ledgers[WR_METRICS_MOST_TENANTS] = {0};
	char names[WR_METRICS_MOST_TENANTS][LABELS_SIZE];
	size_t count = figures->tenant_count < WR_METRICS_MOST_TENANTS ? figures->tenant_count
								       : WR_METRICS_MOST_TENANTS;
	struct family family = describe(out, "ledger_up", "gauge", "1 if the ledger can be read.");

	wr_metrics_read_ledgers(ledgers, server, figures->tenants, count);
	for (size_t i = 0; i < count; i++)
		put_count(family, label(names[i], "", "tenant", figures->tenants[i].name),
			  ledgers[i].is_up);
	family = describe(out, "ledger_entries", "gauge", "Entries in the ledger.");
	for (size_t i = 0; i < count; i++) {
		if (ledgers[i].is_up)
			put_count(family, names[i], ledgers[i].entries);
	}
	family = describe(out, "reviews_open", "gauge", "Held actions that wait for a person.");
	for (size_t i = 0; i < count; i++) {
		if (ledgers[i].is_up)
			put_count(family, names[i], ledgers[i].reviews);
	}
	family = describe(out, "review_oldest_seconds", "gauge", "The longest wait among them.");
	for (size_t i = 0; i < count; i++) {
		if (ledgers[i].is_up)
			put_seconds(family, names[i], ledgers[i].longest_wait);
	}
}

static void write_store(struct wr_buffer *out, const struct wr_figures *figures)
{
	struct family family = describe(out, "store_errors_total", "counter",
					"Requests that failed for want of a usable ledger.");

	put_count(family, "code=\"unavailable\"", figures->unavailable);
	put_count(family, "code=\"ledger-damaged\"", figures->damaged);
	put_histogram(describe(out, "batch_size", "histogram", "Writes that shared a transaction."),
		      "", &figures->batches, wr_batch_bounds, 1);
}

static void put_gauge(struct wr_buffer *out, const char *name, int64_t value, const char *help)
{
	put_count(describe(out, name, "gauge", help), "", value);
}

static void write_process(struct wr_buffer *out, struct wr_server *server)
{
	const struct wr_server_options *options = &server->options;

	put_count(describe(out, "build_info", "gauge", "The version that is running."),
		  "version=\"" WR_VERSION "\"", 1);
	put_gauge(out, "start_time_seconds", server->metrics->started / WR_SECOND,
		  "When the server started.");
	put_gauge(out, "connections", server->connections, "Connections that are open.");
	put_gauge(out, "connections_limit", options->connection_limit, "The most that may be.");
	put_gauge(out, "request_memory_bytes", (int64_t)server->charged,
		  "Memory charged to large requests and answers.");
	put_gauge(out, "request_memory_limit_bytes", (int64_t)options->request_memory,
		  "Past this, further ones get a 503.");
	if (wr_tls_is_on())
		put_gauge(out, "tls_expiry_time_seconds", wr_tls_expiry() / WR_SECOND,
			  "When the certificate expires.");
	if (options->count_lost_lines != NULL)
		put_count(describe(out, "log_lines_lost_total", "counter",
				   "Lines that standard error did not take."),
			  "", options->count_lost_lines());
}

int wr_metrics_write(struct wr_buffer *out, struct wr_server *server)
{
	struct wr_figures *figures = wr_arena_alloc(out->arena, sizeof(*figures));

	if (figures == NULL)
		return wr_no_memory();
	pthread_mutex_lock(&server->metrics->lock);
	*figures = server->metrics->figures;
	pthread_mutex_unlock(&server->metrics->lock);

	write_process(out, server);
	write_requests(out, figures);
	write_tenants(out, figures);
	write_store(out, figures);
	write_ledgers(out, server, figures);
	return wr_buffer_finish(NULL, out);
}
