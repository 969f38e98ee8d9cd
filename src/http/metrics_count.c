/* Counting. Each label is a name from the program, or that of a tenant whose key was accepted. */
#include <string.h>

#include "http/authzen.h"
#include "http/metrics.h"
#include "plane/handlers.h"

#define OTHER_TENANTS "(other)"

const int64_t wr_duration_bounds[WR_METRICS_MOST_BOUNDS + 1] = {
	500,    1000,   2500,   5000,    10000,   25000,    50000,
	100000, 250000, 500000, 1000000, 2500000, 10000000, 60000000,
};
const int64_t wr_batch_bounds[] = {1, 2, 4, 8, 16, 32, 64, 128, WR_BATCH_SIZE, 0};

static void observe(struct wr_metrics_histogram *histogram, const int64_t *bounds, int64_t value)
{
	size_t bucket = 0;

	while (bounds[bucket] != 0 && value > bounds[bucket])
		bucket++;
	histogram->counts[bucket]++;
	histogram->sum += value;
}

static struct wr_tenant_figures *find_tenant(struct wr_figures *figures, const char *name)
{
	size_t i = 0;

	while (i < figures->tenant_count && i < WR_METRICS_MOST_TENANTS &&
	       strcmp(figures->tenants[i].name, name) != 0)
		i++;
	if (i == figures->tenant_count) {
		snprintf(figures->tenants[i].name, WR_TENANT_SIZE, "%s",
			 i < WR_METRICS_MOST_TENANTS ? name : OTHER_TENANTS);
		figures->tenant_count++;
	}
	return &figures->tenants[i];
}

void wr_metrics_add_tenant(struct wr_metrics *metrics, const char *tenant)
{
	if (metrics == NULL)
		return;
	pthread_mutex_lock(&metrics->lock);
	find_tenant(&metrics->figures, tenant);
	pthread_mutex_unlock(&metrics->lock);
}

static void count_answer(struct wr_figures *figures, const char *name, unsigned status,
			 int64_t duration)
{
	size_t i = 0;

	while (i < figures->operation_count && strcmp(figures->operations[i].name, name) != 0)
		i++;
	if (i == WR_METRICS_MOST_OPERATIONS)
		return;
	if (i == figures->operation_count)
		figures->operations[figures->operation_count++].name = name;

	struct wr_operation_figures *operation = &figures->operations[i];

	observe(&operation->durations, wr_duration_bounds, duration);
	for (i = 0; i < WR_METRICS_MOST_STATUSES; i++) {
		if (operation->answers[i].count == 0 || operation->answers[i].status == status) {
			operation->answers[i].status = status;
			operation->answers[i].count++;
			return;
		}
	}
}

static void count_entry(struct wr_tenant_figures *tenant, const struct wr_call *call)
{
	const struct wr_entry *entry = wr_observe_entry(call);

	if (call->replayed)
		return;
	if (entry != NULL && entry->kind == WR_KIND_DECISION) {
		tenant->decisions[entry->outcome.effect]++;
		if (call->operation->handler == &wr_decide_and_redeem_handler)
			tenant->redeemed += wr_outcome_grants(&entry->outcome);
	}
	if (call->operation->handler == &wr_redeem_handler) {
		tenant->redeemed += call->status == WR_OK;
		tenant->refused += call->status == WR_REFUSED;
	}
}

static void count_entries(struct wr_tenant_figures *tenant, const struct wr_call *call)
{
	size_t count = 0;
	struct wr_call *const *evaluations = wr_authzen_evaluations(&count, call);

	if (count == 0)
		count_entry(tenant, call);
	for (size_t i = 0; i < count; i++) {
		count_entry(tenant, evaluations[i]);
		tenant->redeemed += wr_authzen_is_permitted(evaluations[i]);
	}
}

void wr_metrics_count_request(const struct wr_exchange *exchange, int64_t duration)
{
	struct wr_metrics *metrics = exchange->server->metrics;
	const struct wr_call *call = exchange->call;

	if (metrics == NULL)
		return;

	struct wr_figures *figures = &metrics->figures;

	pthread_mutex_lock(&metrics->lock);
	count_answer(figures, wr_observe_operation(exchange), wr_observe_status(exchange),
		     duration);
	if (exchange->tenant[0] != '\0' && call->operation != NULL)
		count_entries(find_tenant(figures, exchange->tenant), call);
	figures->unavailable += call->status == WR_UNAVAILABLE && !exchange->turned_away;
	figures->damaged += call->status == WR_DAMAGED;
	pthread_mutex_unlock(&metrics->lock);
}

/* A writer finishes the calls of one batch in order, and only the last has no `next`. */
void wr_metrics_count_in_batch(struct wr_metrics *metrics, const struct wr_call *call)
{
	static _Thread_local int64_t size;

	if (metrics == NULL || call->operation->handler->access != WR_WRITE)
		return;
	size++;
	if (call->next != NULL)
		return;
	pthread_mutex_lock(&metrics->lock);
	observe(&metrics->figures.batches, wr_batch_bounds, size);
	pthread_mutex_unlock(&metrics->lock);
	size = 0;
}
