#include "plane/admission.h"

#include <string.h>

#include "base/json_write.h"
#include "gate/feedback.h"
#include "ledger/payload.h"
#include "ledger/warrant.h"
#include "plane/levels.h"
#include "plane/limits.h"
#include "plane/shadow.h"

int wr_admission_parse(struct wr_call *call)
{
	struct wr_admission *request = wr_call_request(call, sizeof(*request));

	if (request == NULL)
		return wr_no_memory();

	int status = wr_proposal_read(&request->proposal, &call->arena, call->input);

	if (status == WR_OK)
		status = wr_action_text(&request->action, &call->arena, &request->proposal.action);

	/* 1e15 grows when it is written out, and too large an action could not be redeemed. */
	if (status == WR_OK && strlen(request->action) > WR_PROPOSAL_MAX_SIZE)
		return wr_fail(WR_TOO_LARGE, "the action's canonical form is larger than 1 MiB");
	return status == WR_OK ? wr_json_canonical(&request->canonical, &call->arena, call->input)
			       : status;
}

int wr_admission_granted(const char **out, struct wr_call *call)
{
	const struct wr_admission *request = call->request;
	const json_t *changes = call->record.entry.outcome.narrowed;
	struct wr_action smaller;

	*out = request->action;
	if (changes == NULL)
		return WR_OK;

	int status = wr_action_change(&smaller, &call->arena, &request->proposal.action, changes);

	return status == WR_OK ? wr_action_text(out, &call->arena, &smaller) : status;
}

/* An agent cannot leave its session by naming another. */
static int digest_session(struct wr_call *call, struct wr_ledger *ledger,
			  const struct wr_proposal *proposal)
{
	const char *label = "session/actor";
	const char *name = proposal->action.actor;

	if (call->principal.role == WR_ROLE_AGENT) {
		label = "session/key";
		name = call->principal.name;
	} else if (proposal->session != NULL) {
		label = "session/named";
		name = proposal->session;
	}
	return wr_keyring_digest(&call->record.entry.session, &ledger->keyring, &call->arena, label,
				 name);
}

static void add_digest(const char **out, struct wr_recall *recall, const char *label,
		       const char *text)
{
	struct wr_tables *tables = &recall->tables;

	if (tables->status == WR_OK)
		tables->status = wr_keyring_digest(out, &recall->ledger->keyring, tables->arena,
						   label, text);
}

static const char *amount_text(struct wr_recall *recall, const struct wr_money *money)
{
	if (money->state != WR_MONEY_KNOWN)
		return NULL;

	const char *text = wr_decimal_text(recall->tables.arena, &money->value);

	if (text == NULL)
		wr_tables_note(&recall->tables, wr_no_memory());
	return text;
}

int wr_admission_describe(struct wr_recall *recall, const struct wr_call *call)
{
	const struct wr_admission *request = call->request;
	const struct wr_survey *survey = recall->survey;
	struct wr_tables *tables = &recall->tables;
	struct wr_entry *entry = recall->entry;

	entry->kind = WR_KIND_DECISION;
	entry->time = recall->ledger->now;
	entry->by = wr_call_author(call);
	entry->actor = request->proposal.action.actor;
	entry->tool = request->proposal.action.name;
	entry->category = survey->tool->category;
	entry->amount = amount_text(recall, &survey->money);
	if (entry->amount != NULL && survey->money.currency[0] != '\0')
		entry->currency = wr_tables_key(tables, "%s", survey->money.currency);

	add_digest(&entry->action, recall, "action", request->action);
	if (request->precedent != NULL)
		entry->action = request->precedent->action;
	add_digest(&entry->target, recall, "target", request->proposal.action.plain_target);
	for (size_t i = 0; tables->status == WR_OK && i < survey->recipients.count; i++) {
		const char *digest = NULL;

		add_digest(&digest, recall, "recipient", survey->recipients.items[i]);
		if (digest != NULL)
			tables->status = wr_texts_add(&entry->recipients, tables->arena, digest);
	}
	wr_texts_sort(&entry->recipients);
	return tables->status;
}

static int add_grant(struct wr_call *call, struct wr_ledger *ledger, int64_t lifetime)
{
	struct wr_entry *entry = &call->record.entry;
	char *grant = wr_arena_alloc(&call->arena, WR_HASH_HEX_SIZE);
	const char *granted = NULL;
	struct wr_hash salt;
	int status = grant == NULL ? wr_no_memory() : wr_admission_granted(&granted, call);

	if (status != WR_OK)
		return status;

	wr_warrant_salt(&salt, ledger, ledger->head.tree.size, ledger->now);
	entry->grant = wr_grant_hash(grant, salt.bytes, granted);
	entry->expires = ledger->now + lifetime;
	if (entry->outcome.narrowed == NULL)
		return WR_OK;
	return wr_keyring_digest(&entry->granted_action, &ledger->keyring, &call->arena, "action",
				 granted);
}

static int record(struct wr_call *call, struct wr_recall *recall,
		  const struct wr_decision *decision)
{
	const struct wr_admission *request = call->request;
	struct wr_entry *entry = recall->entry;
	struct wr_buffer payload = {.arena = &call->arena};
	struct wr_shadow shadow;

	entry->outcome = decision->outcome;
	if (entry->outcome.narrowed != NULL)
		entry->granted_amount = amount_text(recall, &decision->granted);

	int status = wr_recall_complete_entry(recall, decision);

	if (status == WR_OK && wr_outcome_grants(&entry->outcome))
		status = add_grant(call, recall->ledger,
				   recall->ran_already ? 0 : recall->policy->warrant_ttl);
	if (status == WR_OK)
		status = wr_payload_start(&payload);
	if (status == WR_OK)
		status = wr_shadow_decide(&shadow, &payload, call, recall);
	if (status == WR_OK)
		status = wr_decision_payload_put(&payload, recall->proposal, request->canonical,
						 &recall->facts, decision, shadow.tool);
	if (status == WR_OK)
		status = wr_call_append(call, &call->record, recall->ledger, &payload);
	return status == WR_OK ? wr_shadow_append(&shadow, call, recall->ledger) : status;
}

static int follow_precedent(struct wr_recall *recall, const struct wr_precedent *precedent)
{
	if (precedent == NULL)
		return WR_OK;
	if (recall->survey->wants_identity)
		recall->facts.identity = precedent->identity;
	if (json_object_size(precedent->notes) > 0 &&
	    json_object_update(recall->survey->notes, (json_t *)precedent->notes) != 0)
		return wr_no_memory();
	return WR_OK;
}

static int decide(struct wr_call *call, struct wr_recall *recall)
{
	const struct wr_autonomy *autonomy = recall->survey->tool->autonomy;
	const struct wr_entry *entry = recall->entry;
	struct wr_decision decision;
	int status = wr_admission_describe(recall, call);

	if (status == WR_OK && autonomy != NULL)
		status = wr_level_announce(&recall->ladder, call, recall->ledger, autonomy,
					   entry->actor, 0);
	if (status == WR_OK)
		status = wr_recall_facts(recall);
	if (status == WR_OK)
		status =
			follow_precedent(recall, ((struct wr_admission *)call->request)->precedent);
	if (status == WR_OK)
		status = wr_decide(&decision, &call->arena, recall->policy, recall->proposal,
				   &recall->facts);
	if (status == WR_OK)
		status = record(call, recall, &decision);
	if (status != WR_OK || autonomy == NULL)
		return status;

	if (entry->outcome.routine)
		return wr_level_announce(NULL, call, recall->ledger, autonomy, entry->actor,
					 entry->index);
	return wr_level_sample(call, recall->ledger, recall->policy, autonomy);
}

int wr_admission_run(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_proposal *proposal =
		&((const struct wr_admission *)call->request)->proposal;
	const struct wr_rollout *rollout = NULL;
	struct wr_survey survey = {0};
	struct wr_recall recall = {
		.ledger = ledger,
		.tables = {ledger->store, &call->arena},
		.tenant = call->tenant,
		.proposal = proposal,
		.survey = &survey,
		.entry = &call->record.entry,
	};

	if (proposal->observed != NULL && call->principal.role == WR_ROLE_AGENT)
		return wr_fail(WR_FORBIDDEN, "only an enforcer or the operator may state `facts`");

	int status = wr_call_permit_actor(call, proposal->action.actor);

	if (status == WR_OK)
		status = wr_limits_count_decision(call, ledger);
	if (status == WR_OK)
		status = wr_ledger_rollout(&rollout, ledger);
	if (status != WR_OK)
		return status;

	recall.entry->policy = wr_rollout_decider(rollout, proposal->action.actor);
	status = wr_ledger_policy(&recall.policy, ledger, recall.entry->policy);
	if (status == WR_OK)
		status = digest_session(call, ledger, proposal);
	survey.session = recall.entry->session;
	if (status == WR_OK)
		status = wr_survey(&survey, &call->arena, recall.policy, proposal);
	return status == WR_OK ? decide(call, &recall) : status;
}

int wr_admission_put(struct wr_buffer *out, struct wr_call *call)
{
	const struct wr_entry *entry = &call->record.entry;
	const struct wr_outcome *outcome = &entry->outcome;
	const char *granted = NULL;

	wr_id_put(out, entry);
	wr_json_put_text(out, "decision", wr_verdict_names[outcome->verdict]);
	wr_json_put_text(out, "effect", wr_verdict_names[outcome->effect]);
	wr_json_put_bool(out, "allowed", outcome->effect == WR_ADMIT);
	wr_json_put_bool(out, "failClosed", !wr_outcome_grants(outcome));
	wr_json_put_text(out, "mode", wr_mode_names[outcome->mode]);
	wr_feedback_put(out, outcome);
	if (outcome->effect == WR_REVIEW)
		wr_review_id_put(out, "reviewId", entry->review);
	if (entry->restricted)
		wr_json_put_bool(out, "reviewRestricted", true);
	if (!wr_outcome_grants(outcome))
		return WR_OK;

	int status = wr_admission_granted(&granted, call);

	wr_json_put_raw(out, "granted", granted);
	return status;
}
