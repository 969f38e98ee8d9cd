#include "api/answer.h"

#include <string.h>

#include "api/answer_grant.h"
#include "api/identity.h"
#include "foundry/op_history.h"
#include "plane/custody.h"
#include "plane/handlers.h"
#include "plane/op_signing.h"
#include "plane/op_usage.h"
#include "reconcile/op_handlers.h"
#include "tlog/proof.h"
#include "views/views.h"

static bool is_note(struct wr_arena *arena, const char *note)
{
	struct wr_checkpoint checkpoint;

	return wr_answer_read_note(&checkpoint, arena, note);
}

static bool is_checkpoint(struct wr_call *call, const json_t *answer)
{
	(void)answer;
	return is_note(&call->arena, call->answer.data);
}

static bool is_pubkey(struct wr_call *call, const json_t *answer)
{
	size_t length = strcspn(call->answer.data, "\n");
	const char *line = wr_arena_copy(&call->arena, call->answer.data, length);
	struct wr_verifier verifier;

	(void)answer;
	return line != NULL && length + 1 == call->answer.length &&
	       wr_verifier_parse(&verifier, &call->arena, line) == WR_OK;
}

static bool is_proof(struct wr_call *call, const json_t *answer)
{
	struct wr_proof proof;

	(void)answer;
	return wr_proof_parse(&proof, &call->arena, call->answer.data) == WR_OK &&
	       is_note(&call->arena, proof.note);
}

static bool is_verification(struct wr_call *call, const json_t *answer)
{
	const json_t *ok = wr_json_get(answer, "ok");

	(void)call;
	if (json_is_false(ok))
		return wr_json_text(answer, "problem") != NULL;
	return json_is_true(ok) && wr_json_text(answer, "origin") != NULL &&
	       wr_json_integer(answer, "entries", 0) > 0;
}

static bool is_new_key(struct wr_call *call, const json_t *answer)
{
	char tenant[WR_TENANT_SIZE];

	(void)call;
	return wr_key_tenant(tenant, wr_json_text(answer, "key")) == WR_OK;
}

static bool is_usage_table(struct wr_call *call, const json_t *answer)
{
	(void)answer;
	return wr_text_after(call->answer.data, "\"tenant\",\"month\",") != NULL;
}

struct member {
	const char *name;
	json_type type;
};

/* An answer has these members and passes this test. A write's answer has an `id` too. */
static const struct description {
	const struct wr_handler *handler;
	struct member members[2];
	bool (*test)(struct wr_call *call, const json_t *answer);
} descriptions[] = {
	{&wr_decide_handler, .test = wr_answer_is_decision},
	{&wr_decide_and_redeem_handler, .test = wr_answer_is_decision},
	{&wr_redeem_handler, {{"redeemed", JSON_TRUE}}, wr_answer_is_redemption},
	{&wr_cancel_handler, {{"entry", JSON_STRING}, {"cancelled", JSON_TRUE}}},
	{&wr_receipt_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_review_list_handler, {{"reviews", JSON_ARRAY}}},
	{&wr_review_show_handler, {{"status", JSON_STRING}, {"expiresAt", JSON_STRING}}},
	{&wr_review_approve_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_review_reject_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_host_approve_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_tool_pin_handler, {{"digest", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_tool_accept_handler, {{"digest", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_tool_list_handler, {{"tools", JSON_ARRAY}}},
	{&wr_hold_add_handler, {{"actor", JSON_STRING}, {"target", JSON_STRING}}},
	{&wr_hold_lift_handler, {{"entry", JSON_STRING}, {"lifted", JSON_TRUE}}},
	{&wr_hold_list_handler, {{"holds", JSON_ARRAY}}},
	{&wr_status_handler, {{"holds", JSON_ARRAY}, {"autonomy", JSON_OBJECT}}},
	{&wr_autonomy_set_handler, {{"category", JSON_STRING}, {"level", JSON_STRING}}},
	{&wr_identity_handler, {{"role", JSON_STRING}, {"operations", JSON_ARRAY}}},
	{&wr_overview_handler, {{"buckets", JSON_ARRAY}, {"totals", JSON_OBJECT}}},
	{&wr_inbox_handler, {{"version", JSON_STRING}}},
	{&wr_autonomy_list_handler, {{"ladders", JSON_ARRAY}}},
	{&wr_search_handler, {{"entries", JSON_ARRAY}}},
	{&wr_story_handler, {{"steps", JSON_ARRAY}, {"proof", JSON_STRING}}},
	{&wr_policy_list_handler, {{"policies", JSON_ARRAY}}},
	{&wr_policy_get_handler, {{"digest", JSON_STRING}, {"text", JSON_STRING}}},
	{&wr_posting_add_handler, {{"settlement", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_posting_list_handler, {{"postings", JSON_ARRAY}}},
	{&wr_reconciliation_add_handler, {{"time", JSON_STRING}}},
	{&wr_reconciliation_list_handler, {{"reconciliations", JSON_ARRAY}}},
	{&wr_reconciliation_show_handler, {{"id", JSON_STRING}, {"time", JSON_STRING}}},
	{&wr_checkpoint_handler, .test = is_checkpoint},
	{&wr_pubkey_handler, .test = is_pubkey},
	{&wr_pubkey_list_handler, {{"keys", JSON_ARRAY}, {"next", JSON_STRING}}},
	{&wr_pubkey_rotate_handler, {{"key", JSON_STRING}, {"handover", JSON_STRING}}},
	{&wr_consistency_handler, {{"checkpoint", JSON_STRING}}},
	{&wr_log_handler, {{"entries", JSON_ARRAY}}},
	{&wr_explain_handler, {{"entry", JSON_OBJECT}, {"later", JSON_ARRAY}}},
	{&wr_prove_handler, .test = is_proof},
	{&wr_verify_handler, .test = is_verification},
	{&wr_policy_show_handler, {{"digest", JSON_STRING}, {"text", JSON_STRING}}},
	{&wr_policy_apply_handler, {{"digest", JSON_STRING}, {"tools", JSON_INTEGER}}},
	{&wr_rollout_status_handler, {{"stage", JSON_STRING}, {"active", JSON_STRING}}},
	{&wr_rollout_start_handler, {{"stage", JSON_STRING}, {"digest", JSON_STRING}}},
	{&wr_rollout_advance_handler, {{"stage", JSON_STRING}, {"digest", JSON_STRING}}},
	{&wr_rollout_back_handler, {{"stage", JSON_STRING}, {"digest", JSON_STRING}}},
	{&wr_policy_bundle_handler, {{"note", JSON_STRING}, {"proof", JSON_STRING}}},
	{&wr_signers_list_handler, {{"signers", JSON_ARRAY}}},
	{&wr_signers_set_handler, {{"signers", JSON_ARRAY}}},
	{&wr_backtest_handler, {{"stricter", JSON_OBJECT}, {"looser", JSON_OBJECT}}},
	{&wr_suggest_handler, {{"suggestions", JSON_ARRAY}}},
	{&wr_candidate_handler, {{"text", JSON_STRING}, {"applied", JSON_ARRAY}}},
	{&wr_questions_handler, {{"questions", JSON_ARRAY}}},
	{&wr_drift_handler, {{"status", JSON_STRING}, {"findings", JSON_ARRAY}}},
	{&wr_suggestion_accept_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_suggestion_dismiss_handler, {{"entry", JSON_STRING}, {"status", JSON_STRING}}},
	{&wr_erase_handler, {{"entry", JSON_STRING}, {"erased", JSON_TRUE}}},
	{&wr_erasure_search_handler, {{"matches", JSON_ARRAY}}},
	{&wr_erasure_sweep_handler, {{"erased", JSON_INTEGER}, {"spared", JSON_INTEGER}}},
	{&wr_key_create_handler, {{"key", JSON_STRING}}, is_new_key},
	{&wr_key_rotate_handler, {{"key", JSON_STRING}}, is_new_key},
	{&wr_usage_handler, {{"tenant", JSON_STRING}, {"months", JSON_ARRAY}}},
	{&wr_usage_csv_handler, .test = is_usage_table},
	{&wr_usage_by_key_handler, {{"tenant", JSON_STRING}, {"keys", JSON_ARRAY}}},
	{&wr_key_list_handler, {{"keys", JSON_ARRAY}}},
	{&wr_key_revoke_handler, {{"name", JSON_STRING}, {"revoked", JSON_TRUE}}},
};

static const struct description *find_description(const struct wr_operation *operation)
{
	for (size_t i = 0; i < WR_COUNT(descriptions); i++) {
		if (descriptions[i].handler == operation->handler)
			return &descriptions[i];
	}
	return NULL;
}

bool wr_answer_is_described(const struct wr_operation *operation)
{
	return find_description(operation) != NULL;
}

static bool has_member(const json_t *answer, const struct member *member)
{
	const json_t *value = wr_json_get(answer, member->name);

	return value != NULL && json_typeof(value) == member->type;
}

bool wr_answer_is_sound(struct wr_call *call)
{
	const struct description *description = find_description(call->operation);
	const struct wr_handler *handler = call->operation->handler;
	const struct wr_buffer *text = &call->answer;
	json_t *answer = NULL;

	if (description == NULL || wr_text_valid_length(text->data, text->length) < text->length)
		return false;
	if (handler->form == WR_FORM_JSON &&
	    wr_json_parse(&answer, &call->arena, text->data, text->length) != WR_OK)
		return false;
	if (handler->access == WR_WRITE && wr_json_text(answer, "id") == NULL)
		return false;

	for (size_t i = 0; i < WR_COUNT(description->members); i++) {
		const struct member *member = &description->members[i];

		if (member->name != NULL && !has_member(answer, member))
			return false;
	}
	return description->test == NULL || description->test(call, answer);
}

static enum wr_line read_export_line(struct wr_arena *arena, const json_t *line)
{
	const char *note = wr_json_text(line, "checkpoint");

	if (wr_json_text(line, "entry") != NULL && json_object_get(line, "payload") != NULL)
		return WR_LINE_ITEM;
	return note != NULL && is_note(arena, note) ? WR_LINE_LAST : WR_LINE_FOREIGN;
}

static enum wr_line read_report_line(const json_t *line)
{
	if (wr_json_get(line, "ok") == NULL)
		return wr_json_text(line, "finding") != NULL ? WR_LINE_ITEM : WR_LINE_FOREIGN;
	return wr_json_integer(line, "decisions", -1) >= 0 ? WR_LINE_LAST : WR_LINE_FOREIGN;
}

static enum wr_line read_packet_line(const json_t *line)
{
	if (wr_json_text(line, "seal") != NULL)
		return WR_LINE_LAST;

	bool is_item = wr_json_get(line, "packet") != NULL || wr_json_get(line, "proof") != NULL ||
		       wr_json_get(line, "summary") != NULL;

	return is_item ? WR_LINE_ITEM : WR_LINE_FOREIGN;
}

enum wr_line wr_answer_read_line(const struct wr_operation *operation, const char *line,
				 size_t length)
{
	struct wr_arena arena = {0};
	enum wr_line kind = WR_LINE_FOREIGN;
	json_t *json = NULL;

	if (wr_json_parse(&json, &arena, line, length) == WR_OK) {
		if (operation->handler == &wr_export_handler)
			kind = read_export_line(&arena, json);
		else if (operation->handler == &wr_packet_handler)
			kind = read_packet_line(json);
		else
			kind = read_report_line(json);
	}
	wr_arena_free(&arena);
	return kind;
}

bool wr_answer_is_problem(const json_t *answer)
{
	return wr_json_text(answer, "detail") != NULL && wr_json_text(answer, "code") != NULL &&
	       json_is_false(wr_json_get(answer, "allowed")) && wr_answer_grants_nothing(answer);
}
