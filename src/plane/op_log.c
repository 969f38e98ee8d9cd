/* Listing entries a page at a time. */
#include "base/json_write.h"
#include "ledger/selection.h"
#include "plane/handlers.h"

#define DEFAULT_PAGE 100
#define LARGEST_PAGE 1000
#define MOST_EXAMINED 20000 /* so that a filter that matches little still answers promptly */

struct listing {
	int64_t from; /* -1 for the start in that order */
	int64_t limit;
	int order;
	struct wr_selection selection;

	struct wr_buffer *out;
	int64_t listed;
	int64_t examined;
	int64_t next;
};

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"from", WR_SHAPE_COUNT},
		{"limit", WR_SHAPE_COUNT},
		{"order", WR_SHAPE_TEXT},
		WR_SELECTION_MEMBERS,
		{NULL},
	};
	static const char *const orders[] = {
		[WR_FORWARD] = "oldest", [WR_BACKWARD] = "newest", NULL};
	const json_t *input = call->input;
	struct listing *listing = wr_call_request(call, sizeof(*listing));
	int status =
		listing == NULL ? wr_no_memory() : wr_json_check(input, members, "the request");

	if (status == WR_OK)
		status = wr_check_page_limit(call, LARGEST_PAGE);
	if (status != WR_OK)
		return status;
	*listing = (struct listing){
		.from = wr_json_count(input, "from", -1),
		.limit = wr_json_count(input, "limit", DEFAULT_PAGE),
		.order = WR_FORWARD,
		.out = &call->answer,
		.next = -1,
	};
	status = wr_json_word(&listing->order, input, "order", orders);
	return status == WR_OK ? wr_selection_read(&listing->selection, input) : status;
}

static int visit(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct listing *listing = context;

	(void)arena;
	if (record->entry.index < listing->selection.first ||
	    record->entry.index >= listing->selection.end)
		return WR_STOP;
	if (listing->listed == listing->limit || listing->examined == MOST_EXAMINED) {
		listing->next = record->entry.index;
		return WR_STOP;
	}
	listing->examined++;
	if (wr_selection_wants(&listing->selection, &record->entry)) {
		listing->listed++;
		wr_json_next(listing->out);
		wr_write_entry(listing->out, record);
	}
	return WR_OK;
}

static int64_t start_of(const struct listing *listing)
{
	const struct wr_selection *selection = &listing->selection;

	if (listing->order == WR_FORWARD)
		return listing->from > selection->first ? listing->from : selection->first;
	return listing->from >= 0 && listing->from < selection->end ? listing->from
								    : selection->end - 1;
}

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	struct listing *listing = call->request;
	enum wr_direction direction = (enum wr_direction)listing->order;
	int status = wr_selection_locate(&listing->selection, ledger);

	wr_buffer_char(listing->out, '{');
	wr_json_open(listing->out, "entries", '[');
	if (status == WR_OK)
		status = wr_ledger_scan(ledger, start_of(listing), direction, visit, listing);
	wr_buffer_char(listing->out, ']');
	if (listing->next >= 0)
		wr_json_put_integer(listing->out, "next", listing->next);
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_log_handler = {.parse = parse, .run = list};
