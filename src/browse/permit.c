/* A step as a proposal to the gate, and the person or reviewer who may have to approve it. */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/internal.h"

#define CONSENT_LASTS (5 * WR_MINUTE)
#define SHOWN_FIELDS 40

/* What text.js puts in place of the value of a password field. */
#define STRUCK_BY_READER "[password]"

static const char *const source_names[] = {"attributes", "voix", "webmcp", "inferred"};

static const char *element_key(const struct wr_attempt *attempt)
{
	return wr_arena_printf(attempt->arena, "element:%s/%lld", attempt->browse->page.document,
			       (long long)attempt->part->element);
}

int wr_attempt_doubt(struct wr_attempt *attempt, const char *question)
{
	json_t *doubt = json_sprintf("the page asks: %s", question);

	if (json_object_set_new(attempt->browse->doubts, element_key(attempt), doubt) != 0)
		return wr_no_memory();
	return WR_OK;
}

/* What a button would send along, for the reviewer. */
static json_t *filled_fields(const struct wr_snapshot *page)
{
	json_t *fields = json_object();

	for (size_t i = 0; i < page->part_count && json_object_size(fields) < SHOWN_FIELDS; i++) {
		const struct wr_part *part = &page->parts[i];

		if (part->kind == WR_PART_CONTROL && part->text != NULL && part->text[0] != '\0')
			json_object_set_new(fields, part->ref, json_string(part->text));
	}
	return fields;
}

/* A page can raise the risk and never lower it. Naming a tool in the policy answers a mere word. */
static json_t *page_facts(const struct wr_attempt *attempt)
{
	const struct wr_snapshot *page = &attempt->browse->page;
	const struct wr_part *part = attempt->part;
	const char *doubt = wr_json_text(attempt->browse->doubts, element_key(attempt));
	const char *suspicion = NULL;

	if (part->risk == WR_PART_DECLARED_RISKY)
		doubt = "the page says that this is high-risk";
	if (part->risk == WR_PART_SOUNDS_RISKY)
		suspicion = "its name or description sounds high-risk";
	if (part->kind != WR_PART_ACTION && doubt == NULL)
		doubt = suspicion;
	return json_pack("{s:s*, s:s*, s:{s:s%, s:s, s:s*, s:s*, s:s*, s:s, s:b, s:o*}}",
			 "needsReview", doubt, "needsListing", doubt == NULL ? suspicion : NULL,
			 "page", "url", page->url, strcspn(page->url, "?#"), "ref", part->ref,
			 "label", part->label, "owner", part->owner, "opened",
			 attempt->browse->focus, "source", source_names[part->source], "inferred",
			 part->source == WR_FROM_INFERENCE, "fields",
			 part->kind == WR_PART_ACTION ? filled_fields(page) : NULL);
}

/*
 * Any word can be passed off as a password, to strike it from what a rule would have matched. So a
 * step goes to a person if the policy is not shown all of it.
 */
static int strike_proposal(json_t *proposal, struct wr_attempt *attempt)
{
	json_t *facts = wr_json_get(proposal, "facts");
	json_t *shown =
		wr_json_keep(attempt->arena, json_pack("[O, O?]", wr_json_get(proposal, "args"),
						       wr_json_get(facts, "page")));
	const json_t *whole = wr_json_keep(attempt->arena, json_deep_copy(shown));
	const char *text = NULL;

	if (whole == NULL || wr_secrets_strike(shown, attempt->browse, attempt->arena) != WR_OK ||
	    wr_json_canonical(&text, attempt->arena, shown) != WR_OK)
		return wr_no_memory();
	if (json_equal(shown, whole) && strstr(text, STRUCK_BY_READER) == NULL)
		return WR_OK;

	json_t *doubt = json_pack("{s:s}", "needsReview",
				  "a password occurs in it, so the policy is not shown all of it");
	int failed = facts != NULL ? json_object_update_new(facts, doubt)
				   : json_object_set_new(proposal, "facts", doubt);

	return failed == 0 ? WR_OK : wr_no_memory();
}

/* An approval binds the evidence, and so the document, the element and what surrounds it. */
static int make_proposal(struct wr_attempt *attempt)
{
	json_t *proposal = wr_json_keep(attempt->arena,
					json_pack("{s:s, s:s, s:s, s:o}", "actor",
						  attempt->browse->settings.actor, "action",
						  attempt->action, "target", attempt->origin,
						  "args", json_deep_copy(attempt->shown_args)));

	attempt->passage.proposal = proposal;
	if (proposal == NULL)
		return wr_no_memory();
	if (attempt->part != NULL &&
	    json_object_update_new(proposal,
				   json_pack("{s:o, s:[s, s+]}", "facts", page_facts(attempt),
					     "evidenceRefs", element_key(attempt),
					     "situation:", attempt->situation)) != 0)
		return wr_no_memory();
	return strike_proposal(proposal, attempt);
}

static int note_hold(struct wr_attempt *attempt, const json_t *decision)
{
	const json_t *facts = wr_json_get(attempt->passage.proposal, "facts");
	const char *doubt = wr_json_text(facts, "needsReview");

	attempt->was_held = true;
	return wr_browse_record(
		attempt->browse, "held",
		json_pack("{s:O, s:s, s:s, s:O*, s:O*, s:O*, s:O*, s:s*, s:s*}", "operation",
			  attempt->operation, "action", attempt->action, "origin", attempt->origin,
			  "page", wr_json_get(facts, "page"), "reviewId",
			  wr_json_get(decision, "reviewId"), "reasonCodes",
			  wr_json_get(decision, "reasonCodes"), "reason",
			  wr_json_get(decision, "reason"), "doubt",
			  doubt != NULL ? doubt : wr_json_text(facts, "needsListing"),
			  "expectedEvidence",
			  attempt->part != NULL ? attempt->part->expect : NULL));
}

static bool is_wanted(const struct wr_onlooker *onlooker)
{
	return (onlooker->interrupted == NULL || !onlooker->interrupted()) &&
	       (onlooker->is_waiting == NULL || onlooker->is_waiting(onlooker->context));
}

static bool keep_waiting(void *context, const json_t *decision)
{
	struct wr_attempt *attempt = context;

	if (!attempt->was_held && note_hold(attempt, decision) != WR_OK)
		return false;
	return is_wanted(&attempt->browse->settings.onlooker);
}

/* "All" answers for the same action, held for the same reasons, in the same document. */
static int consent_key(const char **out, const struct wr_attempt *attempt)
{
	const json_t *facts = wr_json_get(attempt->passage.proposal, "facts");
	json_t *key = wr_json_keep(attempt->arena,
				   json_pack("[s, s, s?, O, O?, O?, O?]", attempt->action,
					     attempt->origin, attempt->browse->page.document,
					     attempt->args,
					     wr_json_get(attempt->passage.decision, "reasonCodes"),
					     wr_json_get(facts, "needsReview"),
					     wr_json_get(wr_json_get(facts, "page"), "fields")));

	return key == NULL ? wr_no_memory() : wr_json_canonical(out, attempt->arena, key);
}

static int give_verdict(struct wr_attempt *attempt, const char *operation, const char *note)
{
	json_t *answer = NULL;
	int status = wr_door_call(&answer, attempt->passage.client, attempt->arena, operation,
				  json_pack("{s:O, s:s}", "id",
					    wr_json_get(attempt->passage.decision, "reviewId"),
					    "note", note));

	/* Someone else may have judged it meanwhile. Proposing again shows what stands. */
	return status == WR_REFUSED ? WR_OK : status;
}

/* Sets `*refused` if the person says no. */
static int ask_person(bool *refused, struct wr_attempt *attempt)
{
	struct wr_browse *browse = attempt->browse;
	const struct wr_onlooker *onlooker = &browse->settings.onlooker;
	const json_t *held = wr_browse_last_step(browse);
	const char *key = NULL;
	int status = consent_key(&key, attempt);

	if (status != WR_OK)
		return status;

	bool is_standing = wr_time_steady() < wr_json_integer(browse->consents, key, 0);
	enum wr_consent consent =
		is_standing ? WR_CONSENT_ONCE : onlooker->consent(onlooker->context, held);

	*refused = consent == WR_CONSENT_NO;
	if (consent == WR_CONSENT_NO)
		return give_verdict(attempt, "review-reject", "Refused at the terminal");
	if (consent == WR_CONSENT_NONE || !is_wanted(onlooker))
		return WR_OK;
	if (consent == WR_CONSENT_ALL &&
	    json_object_set_new(browse->consents, key,
				json_integer(wr_time_steady() + CONSENT_LASTS)) != 0)
		return wr_no_memory();
	status = give_verdict(attempt, "review-approve",
			      is_standing ? "Covered by an earlier \"all\" at the terminal"
					  : "Approved at the terminal");
	return status == WR_OK ? wr_door_admit(&attempt->passage) : status;
}

int wr_attempt_deny(struct wr_attempt *attempt, const char *verdict, const char *why)
{
	const json_t *decision = attempt->passage.decision;

	attempt->step->result = WR_STEP_DENIED;
	attempt->step->text = wr_arena_printf(
		attempt->arena, "denied: %s. It did not run. Do not look for another way to do it.",
		why);
	return wr_browse_record(attempt->browse, "cancelled",
				json_pack("{s:O, s:s, s:s, s:O*, s:O*}", "operation",
					  attempt->operation, "verdict", verdict, "detail", why,
					  "decision", wr_json_get(decision, "id"), "reasonCodes",
					  wr_json_get(decision, "reasonCodes")));
}

static int deny_as_decided(struct wr_attempt *attempt)
{
	const json_t *decision = attempt->passage.decision;
	const json_t *codes = wr_json_get(decision, "reasonCodes");
	const char *review = wr_json_text(decision, "reviewId");
	struct wr_buffer why = {.arena = attempt->arena};

	if (review != NULL)
		wr_buffer_printf(&why, "no one approved %s", review);
	else
		wr_buffer_printf(&why, "the policy blocks it");
	for (size_t i = 0; i < json_array_size(codes); i++)
		wr_buffer_printf(&why, "%s%s", i == 0 ? " (" : ", ",
				 json_string_value(json_array_get(codes, i)));
	wr_buffer_text(&why, json_array_size(codes) > 0 ? ")" : "");
	if (why.failed)
		return wr_no_memory();
	return wr_attempt_deny(attempt, review != NULL ? "review" : "block", why.data);
}

int wr_attempt_permit(struct wr_attempt *attempt)
{
	const struct wr_browse_settings *settings = &attempt->browse->settings;
	struct wr_passage *passage = &attempt->passage;
	bool refused = false;

	*passage = (struct wr_passage){
		.client = settings->client,
		.arena = attempt->arena,
		.patience = settings->patience,
		.keep_waiting = keep_waiting,
		.context = attempt,
	};
	if (!is_wanted(&settings->onlooker))
		return wr_attempt_deny(attempt, "block", "the caller stopped waiting for it");

	int status = make_proposal(attempt);

	if (status == WR_OK)
		status = wr_door_admit(passage);
	if (status == WR_OK && !attempt->was_held && wr_json_get(passage->decision, "reviewId")) {
		status = note_hold(attempt, passage->decision);
		if (status == WR_OK && settings->onlooker.consent != NULL)
			status = ask_person(&refused, attempt);
	}
	if (status != WR_OK) {
		passage->granted = NULL;
		wr_error_prefix("the gate gave no decision");
		return wr_attempt_end(attempt, status);
	}
	if (refused)
		return wr_attempt_deny(attempt, "review", "the user said no");
	return passage->granted == NULL ? deny_as_decided(attempt) : WR_OK;
}
