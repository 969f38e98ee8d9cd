#include "ledger/backlog.h"

#include <string.h>

#include "base/buffer.h"
#include "base/time.h"

#define SPACE_HELD "backlog"
#define SPACE_SAMPLES "backlog-of-samples" /* apart, since they outlast a policy */

/* Reviews share a row if they expire in one hour and lie in one run of this many entries. */
#define STRIP 64

/* Makes every amount's magnitude three digits. */
#define MAGNITUDE_BIAS 500

enum wr_urgency wr_urgency_of(const struct wr_entry *decision)
{
	if (decision->outcome.effect != WR_REVIEW)
		return WR_URGENCY_SAMPLE;
	if (decision->approvals > 1 ||
	    wr_texts_contain(&decision->outcome.reasons, wr_reasons[WR_HIGH_RISK].code))
		return WR_URGENCY_HIGH;
	return decision->outcome.routine ? WR_URGENCY_ROUTINE : WR_URGENCY_OBJECTION;
}

static const char *space_of(const struct wr_review *review)
{
	return review->is_sample ? SPACE_SAMPLES : SPACE_HELD;
}

/* In the order of expiry, so that a scan passes over all that ran out before this hour. */
static const char *key_of(struct wr_tables *tables, int64_t expires, int64_t index)
{
	return wr_tables_join(tables, wr_tables_time_key(tables, expires - expires % WR_HOUR), "-",
			      wr_tables_index_key(tables, index - index % STRIP));
}

/* Gives what follows the number and its space, or null. strtoll() would double a scan's time. */
static const char *read_number(int64_t *out, const char *text)
{
	int64_t number = 0;

	for (; *text >= '0' && *text <= '9' && number < INT64_MAX / 100; text++)
		number = number * 10 + (*text - '0');
	*out = number;
	return *text == ' ' ? text + 1 : NULL;
}

/* Gives what follows the text and its space, or null. `out` has room for `size` bytes. */
static const char *read_counted(char *out, size_t size, const char *text)
{
	int64_t length = 0;

	text = read_number(&length, text);
	if (text == NULL || (size_t)length >= size ||
	    strnlen(text, (size_t)length) < (size_t)length || text[length] != ' ')
		return NULL;
	memcpy(out, text, (size_t)length);
	out[length] = '\0';
	return text + length + 1;
}

/* Reads what wr_backlog_add() wrote. Gives the rest of the row, or null if it is malformed. */
static const char *read_item(struct wr_waiting_review *out, const char *text)
{
	text = read_number(&out->index, text);
	if (text != NULL)
		text = read_number(&out->opened, text);
	if (text != NULL)
		text = read_number(&out->expires, text);
	if (text != NULL)
		text = read_counted(out->rank, sizeof(out->rank), text);
	if (text == NULL)
		return NULL;
	out->is_sample = out->rank[0] == '0' + WR_URGENCY_SAMPLE;
	return read_counted(out->actor, sizeof(out->actor), text);
}

/* A row can be far longer than a key, so wr_tables_key() cannot make one. */
static void put_row(struct wr_tables *tables, const struct wr_review *review, const char *key,
		    struct wr_buffer *row)
{
	wr_tables_note(tables, wr_buffer_finish(NULL, row));
	wr_tables_put(tables, space_of(review), key, row->length > 0 ? row->data : NULL);
}

void wr_backlog_add(struct wr_tables *tables, const struct wr_review *review,
		    const struct wr_entry *decision)
{
	struct wr_decimal amount = wr_tables_decimal(tables, "amount", decision->amount);
	int size = wr_decimal_is_zero(&amount) ? 0 : wr_decimal_magnitude(&amount) + MAGNITUDE_BIAS;
	const char *rank = wr_tables_key(tables, "%d%03d%.*s", (int)wr_urgency_of(decision), size,
					 amount.count, amount.digits);
	const char *key = key_of(tables, review->expires, review->index);
	const char *others = wr_tables_get(tables, space_of(review), key);
	struct wr_buffer row = {.arena = tables->arena};

	wr_buffer_printf(&row, "%s%lld %lld %lld %zu %s %zu %s ", others != NULL ? others : "",
			 (long long)review->index, (long long)review->opened,
			 (long long)review->expires, strlen(rank), rank, strlen(review->actor),
			 review->actor);
	put_row(tables, review, key, &row);
}

void wr_backlog_remove(struct wr_tables *tables, const struct wr_review *review)
{
	const char *key = key_of(tables, review->expires, review->index);
	const char *row = wr_tables_get(tables, space_of(review), key);
	const char *rest = NULL;
	struct wr_waiting_review listed;

	for (const char *item = row; item != NULL && *item != '\0'; item = rest) {
		rest = read_item(&listed, item);
		if (rest == NULL) {
			wr_tables_damaged(tables, space_of(review));
		} else if (listed.index == review->index) {
			struct wr_buffer others = {.arena = tables->arena};

			wr_buffer_add(&others, row, (size_t)(item - row));
			wr_buffer_text(&others, rest);
			put_row(tables, review, key, &others);
			return;
		}
	}
}

void wr_backlog_fold_policy(struct wr_tables *tables)
{
	wr_tables_clear(tables, SPACE_HELD);
}

struct scan {
	struct wr_tables *tables;
	int64_t now;
	wr_backlog_visitor *visit;
	void *context;
};

static int visit_row(void *context, const char *space, const char *key, const char *row)
{
	const struct scan *scan = context;
	struct wr_waiting_review review;

	(void)key;
	while (*row != '\0') {
		row = read_item(&review, row);
		if (row == NULL) {
			wr_tables_damaged(scan->tables, space);
			return scan->tables->status;
		}
		if (review.expires > scan->now)
			scan->visit(scan->context, &review);
	}
	return WR_OK;
}

void wr_backlog_scan(struct wr_tables *tables, int64_t now, wr_backlog_visitor *visit,
		     void *context)
{
	static const char *const spaces[] = {SPACE_HELD, SPACE_SAMPLES};
	const char *start = key_of(tables, now, 0);
	struct scan scan = {tables, now, visit, context};
	struct wr_store *store = tables->store;

	for (size_t i = 0; tables->status == WR_OK && i < WR_COUNT(spaces); i++)
		tables->status = store->backend->state_range(store, spaces[i], start, WR_FORWARD,
							     visit_row, &scan);
}
