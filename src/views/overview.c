/* What was decided lately, what it was worth, and what is waiting. */
#include <string.h>

#include "base/json_write.h"
#include "base/time.h"
#include "ledger/backlog.h"
#include "ledger/rollup.h"
#include "plane/handlers.h"
#include "views/parts.h"
#include "views/views.h"

#define MOST_BUCKETS 30
#define MOST_NAMED 10

static const char *const window_names[] = {"24h", "7d", "30d", NULL};

static const struct wr_periods windows[] = {
	{.length = WR_HOUR, .count = 24},
	{.length = 6 * WR_HOUR, .count = 28},
	{.length = WR_DAY, .count = MOST_BUCKETS},
};

struct column {
	const char *name;
	enum wr_figure figure;
	bool is_stopped;
};

static const struct column real_columns[] = {
	{"admitted", WR_FIGURE_ADMITTED},
	{"held", WR_FIGURE_HELD, true},
	{"blocked", WR_FIGURE_BLOCKED, true},
	{"narrowed", WR_FIGURE_NARROWED, true},
	{NULL},
};

/* An entry does not say how far a shadow mode would have narrowed it. */
static const struct column shadow_columns[] = {
	{"held", WR_FIGURE_WOULD_HOLD, true},
	{"blocked", WR_FIGURE_WOULD_BLOCK, true},
	{"oversized", WR_FIGURE_WOULD_NARROW},
	{NULL},
};

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {{"window", WR_SHAPE_TEXT}, {NULL}};
	int *window = wr_call_request(call, sizeof(*window));
	int status = window == NULL ? wr_no_memory()
				    : wr_json_check(call->input, members, "the request");

	return status == WR_OK ? wr_json_word(window, call->input, "window", window_names) : status;
}

/* Gives their sum. */
static int64_t put_verdicts(struct wr_buffer *out, const char *name, const struct wr_tally *tally,
			    enum wr_figure figure)
{
	int64_t counts[WR_BLOCK + 1];
	int64_t sum = 0;

	for (size_t verdict = 0; verdict <= WR_BLOCK; verdict++) {
		counts[verdict] = wr_tally_number(tally, figure, wr_verdict_names[verdict]);
		sum += counts[verdict];
	}
	wr_view_put_verdicts(out, name, counts);
	return sum;
}

static void put_counts(struct wr_buffer *out, const struct wr_tally *tally)
{
	put_verdicts(out, "byDecision", tally, WR_FIGURE_DECISION);
	wr_json_put_integer(out, "decisions",
			    put_verdicts(out, "byEffect", tally, WR_FIGURE_EFFECT));
}

static void put_buckets(struct wr_buffer *out, const struct wr_periods *periods)
{
	wr_json_put_time(out, "from", periods->start);
	wr_json_put_integer(out, "bucketSeconds", periods->length / WR_SECOND);
	wr_json_open(out, "buckets", '[');
	for (size_t i = 0; i < periods->count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_time(out, "start", periods->start + (int64_t)i * periods->length);
		put_counts(out, &periods->tallies[i]);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static struct wr_texts currencies_in(struct wr_tables *tables, const struct wr_tally *tally,
				     const struct column *columns)
{
	struct wr_texts currencies = {0};

	for (; columns->name != NULL; columns++) {
		for (size_t i = 0; i < tally->count; i++) {
			if (tally->totals[i]->figure == columns->figure)
				wr_tables_note(tables, wr_texts_add(&currencies, tables->arena,
								    tally->totals[i]->name));
		}
	}
	wr_texts_sort(&currencies);
	return currencies;
}

static void put_value(struct wr_view *view, struct wr_tally *tally, const struct column *columns)
{
	struct wr_texts currencies = currencies_in(&view->tables, tally, columns);
	struct wr_buffer *out = view->out;

	wr_json_open(out, "value", '[');
	for (size_t i = 0; i < currencies.count; i++) {
		struct wr_decimal stopped = {0};

		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_text(out, "currency", currencies.items[i]);
		for (const struct column *column = columns; column->name != NULL; column++) {
			struct wr_decimal value =
				wr_tally_value(tally, column->figure, currencies.items[i]);

			wr_json_put_decimal(out, column->name, &value);
			if (column->is_stopped && !wr_decimal_add(&stopped, &stopped, &value))
				wr_tally_count(tally, &view->tables, WR_FIGURE_LOST, "", 1);
		}
		wr_json_put_decimal(out, "stopped", &stopped);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static bool is_commoner(const struct wr_tally_total *total, const struct wr_tally_total *other)
{
	int order = wr_decimal_compare(&total->value, &other->value);

	return order != 0 ? order > 0 : strcmp(total->name, other->name) < 0;
}

/* The commonest of those after `previous`, which may be null. */
static const struct wr_tally_total *next_commonest(const struct wr_tally *tally,
						   enum wr_figure figure,
						   const struct wr_tally_total *previous)
{
	const struct wr_tally_total *best = NULL;

	for (size_t i = 0; i < tally->count; i++) {
		const struct wr_tally_total *total = tally->totals[i];

		if (total->figure == figure && (previous == NULL || is_commoner(previous, total)) &&
		    (best == NULL || is_commoner(total, best)))
			best = total;
	}
	return best;
}

static void put_commonest(struct wr_buffer *out, const char *name, const struct wr_tally *tally,
			  enum wr_figure figure)
{
	const struct wr_tally_total *total = NULL;

	wr_json_open(out, name, '[');
	for (int i = 0; i < MOST_NAMED && (total = next_commonest(tally, figure, total)) != NULL;
	     i++) {
		const struct wr_reason_info *reason =
			figure == WR_FIGURE_SHADOW_REASON ? wr_reason_find(total->name) : NULL;

		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_text(out, "name", total->name);
		wr_json_put_integer(out, "count", wr_tally_number(tally, figure, total->name));
		wr_json_put_text(out, "reason", reason != NULL ? reason->sentence : NULL);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static void put_shadow(struct wr_view *view, struct wr_tally *tally)
{
	struct wr_buffer *out = view->out;

	wr_json_open(out, "shadow", '{');
	wr_json_put_integer(out, "count", put_verdicts(out, "byDecision", tally, WR_FIGURE_SHADOW));
	put_value(view, tally, shadow_columns);
	put_commonest(out, "tools", tally, WR_FIGURE_SHADOW_TOOL);
	put_commonest(out, "reasons", tally, WR_FIGURE_SHADOW_REASON);
	wr_buffer_char(out, '}');
}

struct queue {
	int64_t from;
	int64_t waiting;
	int64_t opened_since;
	int64_t sampled;
	int64_t oldest;
};

static void count_waiting(void *context, const struct wr_waiting_review *review)
{
	struct queue *queue = context;

	if (review->is_sample) {
		queue->sampled++;
		return;
	}
	queue->waiting++;
	queue->opened_since += review->opened >= queue->from;
	if (queue->oldest == 0 || review->opened < queue->oldest)
		queue->oldest = review->opened;
}

static void put_waits(struct wr_buffer *out, const struct wr_tally *tally, int64_t judged)
{
	int64_t milliseconds = wr_tally_number(tally, WR_FIGURE_REVIEWS, WR_WAITED);

	if (judged > 0)
		wr_json_put_integer(out, "meanWaitSeconds", milliseconds / judged / 1000);
	wr_json_open(out, "waits", '[');
	for (size_t i = 0; i < WR_WAIT_BANDS; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '{');
		if (i + 1 < WR_WAIT_BANDS)
			wr_json_put_integer(out, "upToSeconds",
					    wr_wait_bands[i].longest / WR_SECOND);
		wr_json_put_integer(out, "count",
				    wr_tally_number(tally, WR_FIGURE_WAITS, wr_wait_bands[i].name));
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

/* Time ends a review without an entry, so those that expired are the ones left over. */
static void put_reviews(struct wr_view *view, const struct wr_tally *tally, int64_t from)
{
	int64_t opened = wr_tally_number(tally, WR_FIGURE_REVIEWS, WR_OPENED);
	int64_t approved = wr_tally_number(tally, WR_FIGURE_REVIEWS, WR_APPROVED);
	int64_t rejected = wr_tally_number(tally, WR_FIGURE_REVIEWS, WR_REJECTED_REVIEWS);
	struct wr_buffer *out = view->out;
	struct queue queue = {from};

	wr_backlog_scan(&view->tables, view->ledger->now, count_waiting, &queue);
	wr_json_open(out, "reviews", '{');
	wr_json_put_integer(out, "opened", opened);
	wr_json_put_integer(out, "approved", approved);
	wr_json_put_integer(out, "rejected", rejected);
	wr_json_put_integer(out, "expired", opened - approved - rejected - queue.opened_since);
	wr_json_put_integer(out, "waiting", queue.waiting);
	wr_json_put_integer(out, "sampled", queue.sampled);
	if (queue.oldest != 0)
		wr_json_put_time(out, "oldest", queue.oldest);
	put_waits(out, tally, approved + rejected);
	wr_buffer_char(out, '}');
}

static void put_window(struct wr_view *view, int window, struct wr_span tail)
{
	struct wr_tally tallies[MOST_BUCKETS] = {0};
	struct wr_periods periods = windows[window];
	struct wr_tally total = {0};

	periods.tallies = tallies;
	periods.start =
		(view->ledger->now / periods.length + 1 - (int64_t)periods.count) * periods.length;
	wr_rollup_read(&periods, &view->ledger->fold, &view->tables, tail);
	for (size_t i = 0; i < periods.count; i++)
		wr_tally_merge(&total, &view->tables, &tallies[i]);

	wr_json_put_text(view->out, "window", window_names[window]);
	put_buckets(view->out, &periods);
	wr_json_open(view->out, "totals", '{');
	put_counts(view->out, &total);
	wr_buffer_char(view->out, '}');
	put_value(view, &total, real_columns);
	put_shadow(view, &total);
	put_reviews(view, &total, periods.start);
	if (wr_tally_number(&total, WR_FIGURE_LOST, "") > 0)
		wr_json_put_bool(view->out, "incomplete", true);
}

static int report(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_view view = wr_view_open(call, ledger);
	struct wr_decider deciders[WR_MOST_DECIDERS];
	size_t count = wr_view_deciders(deciders, &view);
	struct wr_span tail = wr_block_tail(&view.tables, ledger->head.tree.size);
	struct wr_record first;
	char id[WR_ID_SIZE];

	if (count == 0 || !wr_view_read(&first, &view, 0))
		return view.tables.status;

	wr_json_put_time(view.out, "time", ledger->now);
	wr_json_put_integer(view.out, "entries", ledger->head.tree.size);
	wr_json_put_bool(view.out, "generated", first.entry.generated);
	wr_json_put_text(view.out, "policy",
			 wr_id_format(id, WR_KIND_POLICY, deciders[0].rollout->active));
	wr_json_put_text(view.out, "mode", wr_mode_names[deciders[0].policy->mode]);
	put_window(&view, *(const int *)call->request, tail);
	wr_view_put_budgets(&view, deciders, count, tail);
	if (view.tables.status == WR_OK)
		view.tables.status = wr_put_holds(view.out, ledger);
	return wr_view_close(&view);
}

const struct wr_handler wr_overview_handler = {.parse = parse, .run = report};
