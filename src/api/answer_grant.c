#include "api/answer_grant.h"

#include <string.h>

#include "ledger/warrant.h"
#include "plane/handlers.h"

bool wr_answer_read_note(struct wr_checkpoint *out, struct wr_arena *arena, const char *note)
{
	return wr_text_after(note, "warrant/") != NULL &&
	       wr_checkpoint_claim(out, arena, note) == WR_OK;
}

bool wr_answer_grants_nothing(const json_t *answer)
{
	return wr_json_get(answer, "warrant") == NULL && wr_json_get(answer, "granted") == NULL &&
	       wr_json_get(answer, "redeemed") == NULL;
}

/* Opens a warrant, if it belongs to the decision that the answer names. */
static bool open_warrant(struct wr_warrant *out, struct wr_arena *arena, const char *token,
			 const json_t *answer)
{
	struct wr_checkpoint checkpoint;
	char id[WR_ID_SIZE];

	return token != NULL && wr_warrant_decode(out, arena, token) == WR_OK &&
	       wr_answer_read_note(&checkpoint, arena, out->proof.note) &&
	       wr_warrant_check(out, arena, &checkpoint) == WR_OK &&
	       wr_text_equal(wr_json_text(answer, "id"),
			     wr_id_format(id, WR_KIND_DECISION, out->entry.index));
}

static bool binds(const struct wr_warrant *warrant, struct wr_arena *arena, const json_t *action)
{
	const char *text = NULL;

	return wr_read_action(&text, arena, action) == WR_OK && wr_warrant_binds(warrant, text);
}

static bool read_place(struct wr_decimal *out, struct wr_arena *arena, const json_t *proposal,
		       const char *place)
{
	struct wr_path path;

	if (wr_path_parse(&path, arena, strcmp(place, "amount") == 0 ? "amount.value" : place) !=
	    WR_OK)
		return false;
	for (size_t i = 0; i < path.steps.count; i++)
		proposal = wr_json_get(proposal, path.steps.items[i]);
	return wr_json_to_decimal(out, proposal);
}

/* A larger proposal's narrowing could otherwise grant more than this one asked for. */
static bool only_lowers(struct wr_arena *arena, const json_t *changes, const json_t *proposal)
{
	const char *place;
	json_t *value;

	json_object_foreach ((json_t *)changes, place, value) {
		struct wr_decimal proposed;
		struct wr_decimal granted;

		if (json_is_array(value))
			continue;
		if (!read_place(&proposed, arena, proposal, place) ||
		    !wr_json_to_decimal(&granted, value) ||
		    wr_decimal_compare(&granted, &proposed) > 0)
			return false;
	}
	return true;
}

/* Whether the warrant is for the call's proposal, once that is narrowed as its entry says. */
static bool binds_proposal(const struct wr_warrant *warrant, struct wr_call *call)
{
	const json_t *changes = warrant->entry.outcome.narrowed;
	struct wr_proposal proposal;
	struct wr_action smaller;
	const char *text = NULL;

	if (changes == NULL)
		return binds(warrant, &call->arena, call->input);
	return only_lowers(&call->arena, changes, call->input) &&
	       wr_proposal_read(&proposal, &call->arena, call->input) == WR_OK &&
	       wr_action_change(&smaller, &call->arena, &proposal.action, changes) == WR_OK &&
	       wr_action_text(&text, &call->arena, &smaller) == WR_OK &&
	       wr_warrant_binds(warrant, text);
}

static bool says(const json_t *answer, const char *name, enum wr_verdict verdict)
{
	return wr_text_equal(wr_json_text(answer, name), wr_verdict_names[verdict]);
}

bool wr_answer_is_decision(struct wr_call *call, const json_t *answer)
{
	const json_t *allowed = wr_json_get(answer, "allowed");
	bool redeems = call->operation->handler == &wr_decide_and_redeem_handler;
	struct wr_warrant warrant;

	if (!json_is_boolean(allowed) || json_is_true(allowed) != says(answer, "effect", WR_ADMIT))
		return false;
	if (says(answer, "effect", WR_REVIEW) || says(answer, "effect", WR_BLOCK))
		return !says(answer, "decision", WR_ADMIT) && wr_answer_grants_nothing(answer);

	return json_is_true(wr_json_get(answer, "redeemed")) == redeems &&
	       open_warrant(&warrant, &call->arena, wr_json_text(answer, "warrant"), answer) &&
	       says(answer, "decision", warrant.entry.outcome.verdict) &&
	       says(answer, "effect", warrant.entry.outcome.effect) &&
	       binds(&warrant, &call->arena, wr_json_get(answer, "granted")) &&
	       binds_proposal(&warrant, call);
}

bool wr_answer_is_redemption(struct wr_call *call, const json_t *answer)
{
	struct wr_warrant warrant;

	return wr_json_text(answer, "entry") != NULL &&
	       open_warrant(&warrant, &call->arena, wr_json_text(call->input, "warrant"), answer) &&
	       binds(&warrant, &call->arena, wr_json_get(call->input, "action"));
}
