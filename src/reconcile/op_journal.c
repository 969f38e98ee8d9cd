/* Listing the postings, oldest first, a page at a time. */
#include "base/json_write.h"
#include "ledger/postings.h"
#include "ledger/state.h"
#include "reconcile/op_handlers.h"
#include "reconcile/posting.h"

#define PAGE_COUNT 200
#define PAGE_BYTES (4 * 1024 * 1024)

int wr_parse_page_start(struct wr_call *call)
{
	static const struct wr_member members[] = {{"from", WR_SHAPE_COUNT}, {NULL}};

	return wr_json_check(call->input, members, "the request");
}

static void put_ids(struct wr_buffer *out, const json_t *posting, const char *name)
{
	const json_t *records = wr_json_get(posting, name);

	wr_json_open(out, name, '[');
	for (size_t i = 0; i < json_array_size(records); i++) {
		wr_json_next(out);
		wr_json_write(out, wr_json_get(json_array_get(records, i), "id"));
	}
	wr_buffer_char(out, ']');
}

static void put_payload(struct wr_buffer *out, const json_t *payload)
{
	const json_t *posting = wr_json_get(payload, "posting");

	wr_json_put_bool(out, "erased", payload == NULL);
	if (payload == NULL)
		return;
	wr_json_put(out, "settlement", wr_json_get(posting, "settlement"));
	wr_json_put(out, "utr", wr_json_get(posting, "utr"));
	put_ids(out, posting, "orders");
	put_ids(out, posting, "adjustments");
	wr_json_put(out, "residual", wr_json_get(payload, "residual"));
	wr_json_put(out, "proof", wr_json_get(posting, "proof"));
}

static int put_reversal(struct wr_buffer *out, struct wr_ledger *ledger, struct wr_arena *arena,
			int64_t decision)
{
	struct wr_standing standing;
	struct wr_record receipt;
	int status = wr_standing_read(&standing, ledger->store, arena, decision);

	if (status != WR_OK || standing.receipt == 0)
		return status;
	status = wr_ledger_read_proven(&receipt, ledger, arena, standing.receipt);
	if (status == WR_OK && receipt.entry.status == WR_REVERSED)
		wr_json_put_time(out, "reversedAt", receipt.entry.time);
	return status;
}

static int put_posting(struct wr_buffer *out, struct wr_ledger *ledger, struct wr_arena *arena,
		       int64_t index)
{
	struct wr_record record;
	const struct wr_entry *entry = &record.entry;
	json_t *payload = NULL;
	char id[WR_ID_SIZE];
	int status = wr_ledger_read_proven(&record, ledger, arena, index);

	if (status == WR_OK && entry->kind != WR_KIND_POSTING)
		return wr_fail(WR_DAMAGED, "the list of postings is wrong; run `warrant verify`");
	if (status == WR_OK)
		status = wr_record_payload(&payload, arena, &record);
	if (status != WR_OK)
		return status;

	wr_json_next(out);
	wr_buffer_char(out, '{');
	wr_id_put(out, entry);
	wr_json_put_text(out, "decisionId", wr_id_format(id, WR_KIND_DECISION, entry->subject));
	wr_json_put_time(out, "time", entry->time);
	wr_json_put(out, "date", wr_json_get(entry->posting, "date"));
	wr_json_put(out, "currency", wr_json_get(entry->posting, "currency"));
	wr_json_put(out, "lines", wr_json_get(entry->posting, "lines"));
	put_payload(out, payload);
	status = put_reversal(out, ledger, arena, entry->subject);
	wr_buffer_char(out, '}');
	return status;
}

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_buffer *out = &call->answer;
	struct wr_arena scratch = {0};
	int64_t time;

	wr_tables_note(&tables, wr_call_permit_actor(call, WR_POSTING_ACTOR));

	int64_t index = wr_postings_seek(&time, &tables, WR_KIND_POSTING,
					 wr_json_count(call->input, "from", 0), WR_FORWARD);

	wr_buffer_char(out, '{');
	wr_json_open(out, "postings", '[');
	for (int count = 0; index != 0 && count < PAGE_COUNT && out->length < PAGE_BYTES; count++) {
		wr_tables_note(&tables, put_posting(out, ledger, &scratch, index));
		wr_arena_reset(&scratch);
		index = wr_postings_seek(&time, &tables, WR_KIND_POSTING, index + 1, WR_FORWARD);
	}
	wr_arena_free(&scratch);
	wr_buffer_char(out, ']');
	if (index != 0)
		wr_json_put_integer(out, "next", index);
	return tables.status == WR_OK ? wr_call_close_answer(call) : tables.status;
}

const struct wr_handler wr_posting_list_handler = {.parse = wr_parse_page_start, .run = list};
