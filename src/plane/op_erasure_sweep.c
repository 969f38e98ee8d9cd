/* Erasing one batch of old payloads. It is small, because decisions wait for it. */
#include "base/json_write.h"
#include "base/time.h"
#include "ledger/retention.h"
#include "plane/custody.h"

/* By the wall clock: a ledger's time may be far ahead, and an erasure cannot be taken back. */
int wr_read_age_limit(int64_t *out, const struct wr_call *call, const struct wr_ledger *ledger)
{
	const char *text = wr_json_text(call->input, "olderThan");
	int64_t age = 0;

	if (!wr_duration_parse(&age, text))
		return wr_fail(WR_INVALID, "an age is a duration such as 90d or 12h, not \"%.80s\"",
			       text);
	*out = wr_ledger_clock(ledger) - age;
	return WR_OK;
}

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {{"olderThan", WR_SHAPE_NAME, true}, {NULL}};

	if (wr_call_request(call, sizeof(struct wr_sweep)) == NULL)
		return wr_no_memory();
	return wr_json_check(call->input, members, "the request");
}

static void put_counts(struct wr_buffer *out, const struct wr_sweep *sweep)
{
	wr_json_put_integer(out, "erased", (int64_t)sweep->due_count);
	wr_json_put_integer(out, "spared", sweep->spared);
	wr_json_put_bool(out, "more", sweep->more);
}

static int record(struct wr_call *call, struct wr_ledger *ledger, const struct wr_sweep *sweep)
{
	struct wr_buffer payload = {.arena = &call->arena};
	int status = wr_payload_start(&payload);

	for (size_t i = 0; status == WR_OK && i < sweep->due_count; i++) {
		struct wr_record erasure = {
			.entry = {.kind = WR_KIND_ERASURE, .subject = sweep->due[i]}};

		status = wr_call_append(call, &erasure, ledger, NULL);
	}
	wr_json_put_text(&payload, "olderThan", wr_json_text(call->input, "olderThan"));
	put_counts(&payload, sweep);
	call->record.entry.kind = WR_KIND_RETENTION;
	call->record.entry.cleared = sweep->cleared;
	call->record.entry.swept = sweep->swept;
	return status == WR_OK ? wr_call_append(call, &call->record, ledger, &payload) : status;
}

/* A short sweep that finds nothing adds no entry, so a timer does not fill the ledger. */
static int run(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_sweep *sweep = call->request;
	int64_t until = 0;
	int status = wr_read_age_limit(&until, call, ledger);

	if (status == WR_OK)
		status = wr_retention_plan(sweep, ledger, &call->arena, until);
	if (status != WR_OK)
		return status;
	if (sweep->due_count > 0 || sweep->more)
		return record(call, ledger, sweep);
	return wr_ledger_read(&call->record, ledger, &call->arena, ledger->head.tree.size - 1);
}

static int recall_counts(struct wr_call *call)
{
	struct wr_sweep *sweep = call->request;
	json_t *payload = NULL;
	int status = wr_record_payload(&payload, &call->arena, &call->record);

	sweep->due_count = (size_t)wr_json_integer(payload, "erased", 0);
	sweep->spared = wr_json_integer(payload, "spared", 0);
	sweep->more = wr_json_is_true(payload, "more");
	return status;
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	int status = call->replayed ? recall_counts(call) : WR_OK;

	(void)ledger;
	wr_buffer_char(&call->answer, '{');
	wr_id_put(&call->answer, &call->record.entry);
	put_counts(&call->answer, call->request);
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_erasure_sweep_handler = {
	.access = WR_WRITE,
	.parse = parse,
	.run = run,
	.answer = answer,
};
