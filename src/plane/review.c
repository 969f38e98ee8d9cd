#include "plane/review.h"

#include "base/json_write.h"
#include "plane/handlers.h"

int wr_review_read(struct wr_found_review *out, struct wr_ledger *ledger, struct wr_arena *arena,
		   int64_t index)
{
	struct wr_tables tables = {ledger->store, arena};
	int64_t policy = 0;

	if (!wr_review_get(&out->review, &tables, index))
		return tables.status != WR_OK ? tables.status
					      : wr_fail(WR_NOT_FOUND, "there is no such review");

	int status = wr_ledger_active_policy(&policy, ledger);

	out->status = wr_review_status_at(&out->review, ledger->now, policy);
	if (status == WR_OK)
		status = wr_ledger_read_proven(&out->decision, ledger, arena, index);
	if (status == WR_OK && out->decision.entry.kind != WR_KIND_DECISION)
		return wr_fail(WR_DAMAGED,
			       "the ledger's review state is wrong; run `warrant verify`");
	return status;
}

int wr_review_find(struct wr_found_review *out, struct wr_call *call, struct wr_ledger *ledger,
		   const char *id)
{
	struct wr_record named;
	int status = wr_ledger_find(&named, ledger, &call->arena, id);

	if (status == WR_OK) {
		int64_t index = named.entry.review != 0 ? named.entry.review : named.entry.index;

		status = wr_review_read(out, ledger, &call->arena, index);
	}

	/* A proposer that could find its samples would know which actions get looked at. */
	bool proposes =
		call->principal.role == WR_ROLE_AGENT || call->principal.role == WR_ROLE_ENFORCER;

	if (status == WR_NOT_FOUND || (status == WR_OK && proposes && out->review.is_sample))
		return wr_fail(WR_NOT_FOUND, "no review has the id \"%.80s\"", id);
	if (status == WR_OK && proposes &&
	    !wr_texts_contain(&out->review.proposers, call->principal.name))
		return wr_fail(WR_FORBIDDEN, "the review belongs to another key's proposal");
	return status == WR_OK ? wr_call_permit_actor(call, out->decision.entry.actor) : status;
}

void wr_review_put_status(struct wr_buffer *out, const struct wr_found_review *found)
{
	wr_review_id_put(out, "id", found->review.index);
	wr_json_put_text(out, "status", wr_review_status_names[found->status]);
	wr_json_put_time(out, "expiresAt", found->review.expires);
}

static void put_approvals(struct wr_buffer *out, const struct wr_review *review)
{
	wr_json_put_integer(out, "approvalsNeeded", review->needed);
	wr_json_open(out, "approvedBy", '[');
	for (size_t i = 0; i < review->approvers.count; i++) {
		const char *name = review->approvers.items[i];

		wr_json_next(out);
		wr_json_write_string(out,
				     wr_text_equal(name, WR_OPERATOR_NAME) ? "(operator)" : name);
	}
	wr_buffer_char(out, ']');
	wr_json_put_text(out, "approvedAmount", review->amount);
}

static int put_proposal(struct wr_buffer *out, const json_t *payload)
{
	const json_t *proposal = wr_json_get(payload, "proposal");
	const char *action = NULL;
	int status = wr_read_action(&action, out->arena, proposal);

	wr_json_put_raw(out, "action", action);
	wr_json_put(out, "evidenceRefs", wr_json_get(proposal, "evidenceRefs"));
	wr_json_put(out, "page", wr_json_get(wr_json_get(proposal, "facts"), "page"));
	wr_json_put(out, "summary", wr_json_get(proposal, "summary"));
	wr_json_put(out, "redacted", wr_json_get(payload, "redacted"));
	return status;
}

int wr_review_put_details(struct wr_buffer *out, struct wr_ledger *ledger,
			  const struct wr_found_review *found)
{
	const struct wr_entry *entry = &found->decision.entry;
	const struct wr_policy *policy = NULL;
	json_t *payload = NULL;
	char id[WR_ID_SIZE];
	int status = wr_record_payload(&payload, out->arena, &found->decision);

	if (status == WR_OK)
		status = wr_ledger_policy(&policy, ledger, entry->policy);
	if (status != WR_OK)
		return status;

	wr_review_put_status(out, found);
	wr_json_put_text(out, "decisionId", wr_id_format(id, entry->kind, entry->index));
	wr_json_put_time(out, "time", found->review.opened);
	wr_json_put_bool(out, "afterTheFact", found->review.is_sample);
	wr_json_put_text(out, "actor", entry->actor);
	wr_json_put_text(out, "tool", entry->tool);
	wr_json_put_text(out, "amount", entry->amount);
	wr_json_put_text(out, "currency", entry->currency);
	wr_json_put_text(out, "grantedAmount", entry->granted_amount);
	wr_json_put_texts(out, "reasonCodes", &entry->outcome.reasons);
	wr_json_put_texts(out, "reviewers",
			  &wr_policy_tool_for(policy, entry->tool)->reviewing.groups);
	put_approvals(out, &found->review);
	wr_put_findings(out, payload, &policy->source);
	return payload != NULL ? put_proposal(out, payload) : WR_OK;
}
