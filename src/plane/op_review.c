/* Reading reviews: the queue, and one review, for which a caller may wait. */
#include "base/json_write.h"
#include "base/time.h"
#include "plane/handlers.h"
#include "plane/review.h"

#define DEFAULT_PAGE 100
#define LARGEST_PAGE 1000
#define PAGE_BYTES (4 * 1024 * 1024)

static int parse_list(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"after", WR_SHAPE_NAME},
		{"limit", WR_SHAPE_COUNT},
		{NULL},
	};
	int status = wr_json_check(call->input, members, "the request");

	return status == WR_OK ? wr_check_page_limit(call, LARGEST_PAGE) : status;
}

/* Adds the review, unless it is not the caller's to see. */
static int list_one(int64_t *count, struct wr_call *call, struct wr_ledger *ledger, int64_t index)
{
	struct wr_arena arena = {0};
	struct wr_buffer item = {.arena = &arena};
	struct wr_found_review found;
	int status = wr_review_read(&found, ledger, &arena, index);

	if (status == WR_OK && found.status == WR_REVIEW_PENDING &&
	    wr_call_permit_actor(call, found.review.actor) == WR_OK) {
		wr_buffer_char(&item, '{');
		status = wr_review_put_details(&item, ledger, &found);
		wr_buffer_char(&item, '}');
		if (status == WR_OK)
			status = wr_buffer_finish(NULL, &item);
		wr_json_next(&call->answer);
		wr_buffer_add(&call->answer, item.data, item.length);
		++*count;
	}
	wr_arena_free(&arena);
	return status;
}

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_buffer *out = &call->answer;
	const char *after = wr_json_text(call->input, "after");
	const char *cursor = after != NULL ? after : "";
	int64_t limit = wr_json_count(call->input, "limit", DEFAULT_PAGE);
	int64_t count = 0;
	int64_t index;

	wr_buffer_char(out, '{');
	wr_json_open(out, "reviews", '[');
	while ((index = wr_reviews_next_queued(&cursor, &tables, ledger->now)) != 0 &&
	       count < limit && out->length < PAGE_BYTES) {
		tables.status = list_one(&count, call, ledger, index);
		after = cursor;
	}
	wr_buffer_char(out, ']');
	wr_json_put_text(out, "next", index != 0 ? after : NULL);
	return tables.status == WR_OK ? wr_call_close_answer(call) : tables.status;
}

const struct wr_handler wr_review_list_handler = {.parse = parse_list, .run = list};

static int parse_show(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"id", WR_SHAPE_NAME, true},
		{"wait", WR_SHAPE_COUNT},
		{NULL},
	};
	int status = wr_json_check(call->input, members, "the request");
	int64_t seconds = status == WR_OK ? wr_json_count(call->input, "wait", 0) : 0;

	if (seconds > 0)
		call->patience_ends =
			wr_time_steady() +
			WR_SECOND * (seconds < WR_LONGEST_WAIT ? seconds : WR_LONGEST_WAIT);
	return status;
}

static int show(struct wr_call *call, struct wr_ledger *ledger)
{
	enum wr_role role = call->principal.role;
	struct wr_found_review found;
	int status = wr_review_find(&found, call, ledger, wr_json_text(call->input, "id"));

	if (status != WR_OK)
		return status;
	call->awaited = found.status == WR_REVIEW_PENDING ? found.review.index : 0;

	wr_buffer_char(&call->answer, '{');
	if (role == WR_ROLE_AGENT || role == WR_ROLE_ENFORCER)
		wr_review_put_status(&call->answer, &found);
	else
		status = wr_review_put_details(&call->answer, ledger, &found);
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_review_show_handler = {.parse = parse_show, .run = show};
