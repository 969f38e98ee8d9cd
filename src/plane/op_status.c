/* The state at a glance: holds, the queue, budgets and ladders. */
#include "base/json_write.h"
#include "base/time.h"
#include "ledger/reviews.h"
#include "ledger/spending.h"
#include "ledger/tenancy.h"
#include "plane/handlers.h"

/* For each budget. */
#define MOST_LISTED 100
#define MOST_READ 10000

static void put_queue(struct wr_buffer *out, struct wr_tables *tables, int64_t now, int64_t policy)
{
	int64_t held = 0;
	int64_t sampled = 0;
	int64_t oldest = 0;
	const char *cursor = "";
	int64_t index;

	while ((index = wr_reviews_next_queued(&cursor, tables, now)) != 0) {
		struct wr_arena arena = {0};
		struct wr_tables passing = {tables->store, &arena};
		struct wr_review review;

		if (wr_review_get(&review, &passing, index) &&
		    wr_review_status_at(&review, now, policy) == WR_REVIEW_PENDING) {
			++*(review.is_sample ? &sampled : &held);
			oldest = oldest == 0 || review.opened < oldest ? review.opened : oldest;
		}
		wr_tables_note(tables, passing.status);
		wr_arena_free(&arena);
	}
	wr_json_open(out, "reviews", '{');
	wr_json_put_integer(out, "pending", held);
	wr_json_put_integer(out, "sampled", sampled);
	if (oldest != 0)
		wr_json_put_time(out, "oldest", oldest);
	wr_buffer_char(out, '}');
}

/* The state has only digests of sessions, recipients and targets, so a decision stands for one. */
void wr_put_usage(struct wr_buffer *out, const struct wr_budget *budget,
		  const struct wr_usage *usage)
{
	const struct wr_sum *sum = wr_sum_find(budget->sums, budget->sum_count, usage->currency);
	enum wr_per per = budget->meter.per;
	char id[WR_ID_SIZE];

	if ((per == WR_PER_ACTOR || per == WR_PER_KEY) && usage->scope[0] != '\0')
		wr_json_put_text(out, "for", usage->scope);
	wr_json_put_decimal(out, "spent", &usage->sum.kept);
	if (budget->meter.counts || sum != NULL)
		wr_json_put_decimal(out, "limit",
				    budget->meter.counts ? &budget->count : &sum->value);
	wr_json_put_text(out, "currency", budget->meter.counts ? NULL : usage->currency);
	wr_json_put_text(out, "latest", wr_id_format(id, WR_KIND_DECISION, usage->sum.latest));
}

void wr_put_budget(struct wr_buffer *out, const struct wr_budget *budget)
{
	wr_json_put_text(out, "name", budget->name);
	wr_json_put_text(out, "of", budget->meter.counts ? "count" : "amount");
	wr_json_put_text(out, "per", wr_per_names[budget->meter.per]);
	wr_json_put_integer(out, "windowSeconds", budget->meter.window / WR_SECOND);
}

static void write_budget(struct wr_buffer *out, struct wr_tables *tables,
			 const struct wr_budget *budget, int64_t now)
{
	struct wr_usage usage = {.cursor = ""};
	size_t listed = 0;
	bool more;

	wr_buffer_char(out, '{');
	wr_put_budget(out, budget);
	wr_json_open(out, "usage", '[');
	for (size_t read = 0; (more = wr_spending_next(&usage, tables, &budget->meter, now)) &&
			      read < MOST_READ && listed < MOST_LISTED;
	     read++) {
		if (wr_decimal_is_zero(&usage.sum.kept))
			continue;
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_put_usage(out, budget, &usage);
		wr_buffer_char(out, '}');
		listed++;
	}
	wr_buffer_char(out, ']');
	if (more)
		wr_json_put_bool(out, "truncated", true);
	wr_buffer_char(out, '}');
}

static int report(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_buffer *out = &call->answer;
	const struct wr_policy *policy = NULL;
	const struct wr_rollout *rollout = NULL;
	struct wr_tenancy tenancy = {0};
	char id[WR_ID_SIZE];
	int status = wr_ledger_rollout(&rollout, ledger);

	if (status == WR_OK)
		status = wr_ledger_policy(&policy, ledger, rollout->active);
	if (status == WR_OK)
		status = wr_ledger_tenancy(&tenancy, ledger);
	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	wr_json_put_time(out, "time", ledger->now);
	wr_json_put_text(out, "policy", wr_id_format(id, WR_KIND_POLICY, rollout->active));
	if (wr_rollout_is_running(rollout))
		wr_json_put_text(out, "rollout", wr_stage_names[rollout->stage]);
	if (tenancy.suspended)
		wr_json_put_bool(out, "suspended", true);
	wr_json_put_text(out, "mode", wr_mode_names[policy->mode]);
	wr_json_put_integer(out, "entries", ledger->head.tree.size);
	tables.status = wr_put_holds(out, ledger);
	put_queue(out, &tables, ledger->now, rollout->active);

	wr_json_open(out, "budgets", '[');
	for (size_t i = 0; i < policy->budget_count; i++) {
		wr_json_next(out);
		write_budget(out, &tables, &policy->budgets[i], ledger->now);
	}
	wr_buffer_char(out, ']');

	status = tables.status == WR_OK ? wr_put_ladders(out, ledger, policy) : tables.status;
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_status_handler = {.parse = wr_parse_nothing, .run = report};
