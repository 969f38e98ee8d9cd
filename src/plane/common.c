#include <string.h>

#include "base/json_write.h"
#include "plane/handlers.h"

int wr_parse_nothing(struct wr_call *call)
{
	static const struct wr_member members[] = {{NULL}};

	return wr_json_check(call->input, members, "the request");
}

int wr_parse_id(struct wr_call *call)
{
	static const struct wr_member members[] = {{"id", WR_SHAPE_NAME, true}, {NULL}};

	call->request = (void *)wr_json_text(call->input, "id");
	return wr_json_check(call->input, members, "the request");
}

int wr_check_page_limit(const struct wr_call *call, int64_t largest)
{
	int64_t limit = wr_json_count(call->input, "limit", 1);

	if (limit < 1 || limit > largest)
		return wr_fail(WR_INVALID, "\"limit\" must be 1 to %lld", (long long)largest);
	return WR_OK;
}

int wr_append_with_note(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_buffer payload = {.arena = &call->arena};
	int status = wr_payload_start(&payload);

	wr_json_put(&payload, "note", wr_json_get(call->input, "note"));
	return status == WR_OK ? wr_call_append(call, &call->record, ledger, &payload) : status;
}

int wr_read_action(const char **out, struct wr_arena *arena, const json_t *json)
{
	struct wr_proposal proposal;
	int status = wr_proposal_read(&proposal, arena, json);

	if (status != WR_OK)
		return wr_fail_within(status, "the action");
	return wr_action_text(out, arena, &proposal.action);
}

int wr_permit_decision(const struct wr_call *call, const struct wr_entry *decision)
{
	const struct wr_principal *caller = &call->principal;

	/* Two agents' patterns may overlap, and neither is trusted with the other's warrants. */
	if (caller->role == WR_ROLE_AGENT && decision->role == WR_ROLE_AGENT &&
	    !wr_text_equal(decision->by, caller->name))
		return wr_fail(WR_FORBIDDEN, "the decision belongs to another agent's key");
	return wr_call_permit_actor(call, decision->actor);
}

int wr_find_decision(struct wr_record *out, struct wr_call *call, struct wr_ledger *ledger,
		     const char *id)
{
	int status = wr_ledger_find(out, ledger, &call->arena, id);

	if (status == WR_NOT_FOUND || (status == WR_OK && out->entry.kind != WR_KIND_DECISION))
		return wr_fail(WR_NOT_FOUND, "no decision has the id \"%.80s\"", id);
	return status == WR_OK ? wr_permit_decision(call, &out->entry) : status;
}

void wr_open_follow_up_answer(struct wr_call *call)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_buffer *out = &call->answer;
	char id[WR_ID_SIZE];

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "id", wr_id_format(id, WR_KIND_DECISION, entry->subject));
	wr_json_put_text(out, "entry", wr_id_format(id, entry->kind, entry->index));
	wr_json_put_time(out, "time", entry->time);
	wr_json_put_bool(out, "selfReported", entry->role == WR_ROLE_AGENT);
}

void wr_write_entry(struct wr_buffer *out, const struct wr_record *record)
{
	wr_buffer_char(out, '{');
	wr_id_put(out, &record->entry);
	wr_buffer_char(out, ',');
	wr_buffer_text(out, strchr(record->text, '{') + 1);
}
