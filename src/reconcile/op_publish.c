/* Keeping a run's report in the ledger, for the console. Nothing is decided from it. */
#include "base/json_write.h"
#include "ledger/postings.h"
#include "plane/handlers.h"
#include "reconcile/op_handlers.h"
#include "reconcile/posting.h"

#define PAGE_COUNT 50
#define DEEPEST_REPORT 16

static int parse_report(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"currency", WR_SHAPE_NAME, true},
		{"amount", WR_SHAPE_NAME, true},
		{"from", WR_SHAPE_NAME},
		{"to", WR_SHAPE_NAME},
		{"calibrated", WR_SHAPE_ANY},
		{"advisor", WR_SHAPE_TEXT},
		{"warnings", WR_SHAPE_TEXT_LIST},
		{"verdicts", WR_SHAPE_LIST, true},
		{"actions", WR_SHAPE_LIST, true},
		{"postings", WR_SHAPE_LIST},
		{"payouts", WR_SHAPE_LIST, true},
		{"omitted", WR_SHAPE_COUNT},
		{NULL},
	};

	if (wr_json_depth(call->input) > DEEPEST_REPORT)
		return wr_fail(WR_INVALID, "a report may be nested at most %d deep",
			       DEEPEST_REPORT);
	return wr_json_check(call->input, members, "a report");
}

static int read_latest(struct wr_record *out, json_t **payload, struct wr_call *call,
		       struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	int64_t time;
	int64_t index =
		wr_postings_seek(&time, &tables, WR_KIND_RECONCILIATION, INT64_MAX, WR_BACKWARD);

	if (index == 0)
		return tables.status;

	int status = wr_ledger_read_proven(out, ledger, &call->arena, index);

	return status == WR_OK ? wr_record_payload(payload, &call->arena, out) : status;
}

static int is_same(bool *out, struct wr_arena *arena, const json_t *left, const json_t *right)
{
	const char *left_text = NULL;
	const char *right_text = NULL;
	int status = wr_json_canonical(&left_text, arena, left);

	if (status == WR_OK && right != NULL)
		status = wr_json_canonical(&right_text, arena, right);
	*out = status == WR_OK && wr_text_equal(left_text, right_text);
	return status;
}

/* A report equal to the latest adds no entry, so a scheduled run does not fill the ledger. */
static int publish(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_buffer payload = {.arena = &call->arena};
	struct wr_record latest = {0};
	json_t *stored = NULL;
	bool is_repeat = false;
	int status = wr_call_permit_actor(call, WR_POSTING_ACTOR);

	if (status == WR_OK)
		status = read_latest(&latest, &stored, call, ledger);
	if (status == WR_OK)
		status = is_same(&is_repeat, &call->arena, call->input,
				 wr_json_get(stored, "report"));
	if (is_repeat)
		call->record = latest;
	if (status != WR_OK || is_repeat)
		return status;

	status = wr_payload_start(&payload);
	wr_json_put(&payload, "report", call->input);
	call->record.entry.kind = WR_KIND_RECONCILIATION;
	return status == WR_OK ? wr_call_append(call, &call->record, ledger, &payload) : status;
}

static void open_reconciliation(struct wr_buffer *out, int64_t index, int64_t time)
{
	char id[WR_ID_SIZE];

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "id", wr_id_format(id, WR_KIND_RECONCILIATION, index));
	wr_json_put_time(out, "time", time);
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	(void)ledger;
	open_reconciliation(&call->answer, call->record.entry.index, call->record.entry.time);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_reconciliation_add_handler = {
	.access = WR_WRITE,
	.input_limit = WR_RECONCILIATION_INPUT,
	.parse = parse_report,
	.run = publish,
	.answer = answer,
};

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_buffer *out = &call->answer;
	int64_t time;

	wr_tables_note(&tables, wr_call_permit_actor(call, WR_POSTING_ACTOR));

	int64_t index =
		wr_postings_seek(&time, &tables, WR_KIND_RECONCILIATION,
				 wr_json_count(call->input, "from", INT64_MAX), WR_BACKWARD);

	wr_buffer_char(out, '{');
	wr_json_open(out, "reconciliations", '[');
	for (int count = 0; index != 0 && count < PAGE_COUNT; count++) {
		wr_json_next(out);
		open_reconciliation(out, index, time);
		wr_buffer_char(out, '}');
		index = wr_postings_seek(&time, &tables, WR_KIND_RECONCILIATION, index - 1,
					 WR_BACKWARD);
	}
	wr_buffer_char(out, ']');
	if (index != 0)
		wr_json_put_integer(out, "next", index);
	return tables.status == WR_OK ? wr_call_close_answer(call) : tables.status;
}

const struct wr_handler wr_reconciliation_list_handler = {.parse = wr_parse_page_start,
							  .run = list};

static int show(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *id = call->request;
	struct wr_record record = {0};
	json_t *payload = NULL;
	int status = wr_call_permit_actor(call, WR_POSTING_ACTOR);

	if (status == WR_OK)
		status = wr_ledger_find(&record, ledger, &call->arena, id);
	if (status == WR_NOT_FOUND ||
	    (status == WR_OK && record.entry.kind != WR_KIND_RECONCILIATION))
		return wr_fail(WR_NOT_FOUND, "no reconciliation has the id \"%.80s\"", id);
	if (status == WR_OK)
		status = wr_record_payload(&payload, &call->arena, &record);
	if (status != WR_OK)
		return status;

	open_reconciliation(&call->answer, record.entry.index, record.entry.time);
	wr_json_put_text(&call->answer, "by", record.entry.by);
	wr_json_put_bool(&call->answer, "erased", payload == NULL);
	wr_json_put(&call->answer, "report", wr_json_get(payload, "report"));
	return wr_call_close_answer(call);
}

const struct wr_handler wr_reconciliation_show_handler = {.parse = wr_parse_id, .run = show};
