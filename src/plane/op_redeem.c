/* Ending a warrant's life: spending it, or cancelling it unspent. */
#include <string.h>

#include "base/json_write.h"
#include "ledger/restoration.h"
#include "ledger/state.h"
#include "ledger/warrant.h"
#include "plane/handlers.h"

static const struct obstacle {
	const char *code;
	const char *detail;
} obstacles[] = {
	{"bad-warrant", "the warrant is not one that this ledger issued"},
	{"action-mismatch", "the warrant is for a different action"},
	{"already-redeemed", "the warrant has been used"},
	{"void",
	 "the warrant was cancelled, its action reported as failed, or the ledger restored"},
	{"expired", "the warrant has expired"},
	{"hold", "a hold stops this action"},
	{"no-warrant", "the decision granted nothing"},
};

/* Fails the call for the reasons that it has gathered. */
static int refuse(const struct wr_call *call)
{
	const char *detail = "the warrant cannot be used";

	for (size_t i = 0; i < WR_COUNT(obstacles); i++) {
		if (strcmp(obstacles[i].code, call->reasons.items[0]) == 0)
			detail = obstacles[i].detail;
	}
	return wr_fail(WR_REFUSED, "%s", detail);
}

static int refuse_for(struct wr_call *call, const char *code)
{
	int status = wr_texts_add(&call->reasons, &call->arena, code);

	return status == WR_OK ? refuse(call) : status;
}

/* Adds what has already happened to the warrant, if anything, to the call's reasons. */
static int check_unspent(struct wr_call *call, struct wr_ledger *ledger, int64_t decision)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_standing standing = wr_standing_get(&tables, decision);
	bool is_void = wr_standing_is_void(&standing) || wr_restoration_voids(&tables, decision);
	int status = tables.status;

	if (status == WR_OK && wr_standing_is_used(&standing))
		status = wr_texts_add(&call->reasons, &call->arena, "already-redeemed");
	if (status == WR_OK && is_void)
		status = wr_texts_add(&call->reasons, &call->arena, "void");
	return status;
}

struct redemption {
	struct wr_proposal proposal;
	const char *action; /* its canonical text */
	struct wr_warrant warrant;
	struct wr_checkpoint claimed; /* by the warrant's note, whose signature is checked later */
	bool is_coherent;             /* the warrant's entry grants, and is in that tree */
};

/* The checks that need no ledger, made here so that the writer does not spend its time on them. */
static int read_warrant(struct redemption *request, struct wr_arena *arena, const char *token)
{
	struct wr_warrant *warrant = &request->warrant;
	int status = wr_warrant_decode(warrant, arena, token);

	if (status == WR_OK)
		status = wr_checkpoint_claim(&request->claimed, arena, warrant->proof.note);
	if (status == WR_OK)
		status = wr_warrant_check(warrant, arena, &request->claimed);
	request->is_coherent = status == WR_OK;
	return status == WR_REFUSED ? WR_OK : status;
}

static int parse_redemption(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"warrant", WR_SHAPE_TEXT, true},
		{"action", WR_SHAPE_OBJECT, true},
		{NULL},
	};
	struct redemption *request = wr_call_request(call, sizeof(*request));
	int status = request == NULL ? wr_no_memory()
				     : wr_json_check(call->input, members, "a redemption");

	if (status != WR_OK)
		return status;
	status = wr_proposal_read(&request->proposal, &call->arena,
				  wr_json_get(call->input, "action"));
	if (status != WR_OK)
		return wr_fail_within(status, "the action");
	status = wr_action_text(&request->action, &call->arena, &request->proposal.action);
	if (status != WR_OK)
		return status;
	return read_warrant(request, &call->arena, wr_json_text(call->input, "warrant"));
}

/* A signature is not enough: after a rollback, a signed entry may no longer be in the ledger. */
static int check_issued(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct redemption *request = call->request;
	const struct wr_warrant *warrant = &request->warrant;
	struct wr_checkpoint checkpoint;
	struct wr_row row;

	if (!request->is_coherent)
		return WR_REFUSED;

	int status =
		wr_ledger_open_checkpoint(&checkpoint, ledger, &call->arena, warrant->proof.note);

	if (status != WR_OK)
		return status;
	if (checkpoint.size != request->claimed.size ||
	    !wr_hash_equal(&checkpoint.root, &request->claimed.root) ||
	    checkpoint.size > ledger->head.tree.size)
		return WR_REFUSED;

	struct wr_hash salt;

	status = ledger->store->backend->row_get(&row, ledger->store, &call->arena,
						 warrant->entry.index);
	if (status != WR_OK)
		return status;
	wr_warrant_salt(&salt, ledger, warrant->entry.index, warrant->entry.time);

	bool genuine = strcmp(row.entry, warrant->entry_text) == 0 &&
		       wr_secret_equal(salt.bytes, warrant->salt, WR_SALT_SIZE);

	return genuine ? WR_OK : WR_REFUSED;
}

static int find_obstacles(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct redemption *request = call->request;
	const struct wr_entry *decision = &request->warrant.entry;

	if (!wr_warrant_binds(&request->warrant, request->action)) {
		int status = wr_keyring_digest(&call->record.entry.action, &ledger->keyring,
					       &call->arena, "action", request->action);

		return status == WR_OK
			       ? wr_texts_add(&call->reasons, &call->arena, "action-mismatch")
			       : status;
	}

	int64_t hold = 0;
	int status = check_unspent(call, ledger, decision->index);

	if (status != WR_OK || call->reasons.count > 0)
		return status;
	if (wr_warrant_has_expired(decision, ledger->now))
		return wr_texts_add(&call->reasons, &call->arena, "expired");
	status = wr_ledger_find_hold(&hold, ledger, &request->proposal.action);
	return hold != 0 ? wr_texts_add(&call->reasons, &call->arena, "hold") : status;
}

/* The misuse of a real warrant is evidence, so it is recorded too. A forgery names no entry. */
static int redeem(struct wr_call *call, struct wr_ledger *ledger)
{
	struct redemption *request = call->request;
	struct wr_entry *entry = &call->record.entry;
	int status = check_issued(call, ledger);

	if (status == WR_REFUSED)
		return refuse_for(call, "bad-warrant");
	if (status == WR_OK)
		status = wr_permit_decision(call, &request->warrant.entry);
	if (status == WR_OK)
		status = find_obstacles(call, ledger);
	if (status != WR_OK)
		return status;

	entry->kind = call->reasons.count == 0 ? WR_KIND_REDEMPTION : WR_KIND_REFUSAL;
	entry->subject = request->warrant.entry.index;
	entry->outcome.reasons = call->reasons;
	return wr_call_append(call, &call->record, ledger, NULL);
}

static int answer_redemption(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct redemption *request = call->request;
	const struct wr_entry *entry = &call->record.entry;
	struct wr_record decision = {.entry = request->warrant.entry};

	if (entry->kind != WR_KIND_REDEMPTION) {
		call->reasons = entry->outcome.reasons;
		return refuse(call);
	}

	int status = call->replayed
			     ? wr_ledger_read(&decision, ledger, &call->arena, entry->subject)
			     : WR_OK;

	if (status != WR_OK)
		return status;
	wr_open_follow_up_answer(call);
	wr_json_put_bool(&call->answer, "redeemed", true);
	wr_json_put_text(&call->answer, "mode", wr_mode_names[decision.entry.outcome.mode]);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_redeem_handler = {
	.access = WR_WRITE,
	.input_limit = WR_ACTION_INPUT,
	.parse = parse_redemption,
	.run = redeem,
	.answer = answer_redemption,
};

static int cancel(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_record decision;
	int status = wr_find_decision(&decision, call, ledger, call->request);

	if (status == WR_OK && !wr_outcome_grants(&decision.entry.outcome))
		return refuse_for(call, "no-warrant");
	if (status == WR_OK)
		status = check_unspent(call, ledger, decision.entry.index);
	if (status != WR_OK)
		return status;
	if (call->reasons.count > 0)
		return refuse(call);

	call->record.entry.kind = WR_KIND_CANCELLATION;
	call->record.entry.subject = decision.entry.index;
	return wr_call_append(call, &call->record, ledger, NULL);
}

static int answer_cancellation(struct wr_call *call, struct wr_ledger *ledger)
{
	(void)ledger;
	wr_open_follow_up_answer(call);
	wr_json_put_bool(&call->answer, "cancelled", true);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_cancel_handler = {
	.access = WR_WRITE,
	.parse = wr_parse_id,
	.run = cancel,
	.answer = answer_cancellation,
};
