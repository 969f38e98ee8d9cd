#include "plane/op_signing.h"

#include "base/json_write.h"
#include "base/time.h"
#include "ledger/rotation.h"
#include "plane/handlers.h"
#include "tlog/proof.h"

#define USUAL_OVERLAP (30 * WR_DAY)
#define LONGEST_OVERLAP (365 * WR_DAY)

static int parse_rotation(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"overlap", WR_SHAPE_NAME},
		{"note", WR_SHAPE_TEXT},
		{NULL},
	};
	const char *text = wr_json_text(call->input, "overlap");
	int64_t *overlap = wr_call_request(call, sizeof(*overlap));

	if (overlap == NULL)
		return wr_no_memory();
	*overlap = USUAL_OVERLAP;
	if (text != NULL && (!wr_duration_parse(overlap, text) || *overlap > LONGEST_OVERLAP))
		return wr_fail(
			WR_INVALID,
			"the overlap is 0, or a duration such as 12h or 30d, of at most 365 days");
	return wr_json_check(call->input, members, "the request");
}

static int rotate(struct wr_call *call, struct wr_ledger *ledger)
{
	int status = wr_rotation_prepare(&call->record.entry, ledger, &call->arena,
					 *(const int64_t *)call->request);

	if (status != WR_OK)
		return status;
	return wr_append_with_note(call, ledger);
}

static int answer_rotation(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_buffer *out = &call->answer;

	(void)ledger;
	wr_buffer_char(out, '{');
	wr_id_put(out, entry);
	wr_json_put_time(out, "time", entry->time);
	wr_json_put_integer(out, "number", entry->key_number);
	wr_json_put_text(out, "key", entry->verifier);
	wr_json_put_text(out, "handover", entry->handover);
	if (entry->overlap_ends != 0)
		wr_json_put_time(out, "overlapEnds", entry->overlap_ends);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_pubkey_rotate_handler = {
	.access = WR_WRITE,
	.parse = parse_rotation,
	.run = rotate,
	.answer = answer_rotation,
};

/* `successor` is null for the key in force. */
static void write_key(struct wr_buffer *out, const struct wr_entry *entry,
		      const struct wr_entry *successor)
{
	wr_json_next(out);
	wr_buffer_char(out, '{');
	wr_id_put(out, entry);
	wr_json_put_time(out, "time", entry->time);
	wr_json_put_integer(out, "number", entry->index == 0 ? WR_FIRST_KEY : entry->key_number);
	wr_json_put_text(out, "key", entry->verifier);
	if (entry->overlap_ends != 0)
		wr_json_put_time(out, "overlapEnds", entry->overlap_ends);
	if (successor != NULL)
		wr_json_put_integer(out, "lastSize", successor->index);
	wr_buffer_char(out, '}');
}

static int list_keys(struct wr_call *call, struct wr_ledger *ledger)
{
	int64_t count = ledger->head.key_number - WR_FIRST_KEY;
	struct wr_buffer *out = &call->answer;
	const struct wr_entry *rotations = NULL;
	const char *next_key = NULL;
	struct wr_record first;
	struct wr_signer next;
	int status = wr_ledger_read_proven(&first, ledger, &call->arena, 0);

	if (status == WR_OK)
		status = wr_rotation_read_all(&rotations, ledger);
	if (status == WR_OK)
		status = wr_ledger_signer(&next, ledger, ledger->head.key_number + 1);
	if (status == WR_OK)
		status = wr_verifier_format(&next_key, &call->arena, &next.verifier);
	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	wr_json_open(out, "keys", '[');
	for (int64_t i = 0; i <= count; i++)
		write_key(out, i == 0 ? &first.entry : &rotations[i - 1],
			  i < count ? &rotations[i] : NULL);
	wr_buffer_char(out, ']');
	wr_json_put_text(out, "next", next_key);
	status = wr_rotation_put_handovers(out, ledger);
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_pubkey_list_handler = {.parse = wr_parse_nothing, .run = list_keys};

static int parse_consistency(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"from", WR_SHAPE_COUNT},
		{"to", WR_SHAPE_COUNT},
		{NULL},
	};
	int status = wr_json_check(call->input, members, "the request");

	if (status == WR_OK &&
	    wr_json_count(call->input, "from", 0) > wr_json_count(call->input, "to", INT64_MAX))
		return wr_fail(WR_INVALID, "\"from\" is the smaller of the two sizes");
	return status;
}

/* A size beyond the head gets no proof and no error: the checkpoint is the witness's evidence. */
static int prove_consistency(struct wr_call *call, struct wr_ledger *ledger)
{
	int64_t from = wr_json_count(call->input, "from", 0);
	int64_t to = wr_json_count(call->input, "to", ledger->head.tree.size);
	struct wr_nodes nodes = wr_ledger_nodes(ledger);
	struct wr_buffer *out = &call->answer;
	struct wr_consistency proof;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "checkpoint", ledger->head.note);

	int status = wr_rotation_put_handovers(out, ledger);

	if (status == WR_OK && from <= to && to <= ledger->head.tree.size) {
		status = wr_consistency_prove(&proof, &nodes, from, to);
		if (status == WR_OK)
			wr_hashes_put(out, "proof", proof.hashes, proof.count);
	}
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_consistency_handler = {.parse = parse_consistency,
						  .run = prove_consistency};
