#include "door/door.h"

#include "base/time.h"

static int ask(json_t **answer, struct wr_passage *passage, struct wr_arena *arena,
	       const char *operation, json_t *input)
{
	struct wr_call *call = wr_call_new(operation);
	int status = call == NULL || input == NULL ? wr_no_memory() : WR_OK;

	*answer = NULL;
	if (status == WR_OK) {
		call->input = input;
		status = passage->client->run(passage->client, &call, 1);
		passage->retry_after = call->retry_after;
	}
	if (status == WR_OK)
		status = wr_json_parse(answer, arena, call->answer.data, call->answer.length);
	wr_call_free(call);
	json_decref(input);
	return status;
}

int wr_door_call(json_t **answer, struct wr_client *client, struct wr_arena *arena,
		 const char *operation, json_t *input)
{
	return ask(answer, &(struct wr_passage){.client = client}, arena, operation, input);
}

static int propose(struct wr_passage *passage)
{
	json_t *decision = NULL;
	int status = ask(&decision, passage, passage->arena, "decide-and-redeem",
			 json_deep_copy(passage->proposal));

	passage->decision = decision;
	passage->granted =
		wr_json_is_true(decision, "redeemed") ? wr_json_get(decision, "granted") : NULL;
	return status;
}

/* Sets `*pending` unless the review has ended. */
static int look_at_review(bool *pending, struct wr_passage *passage)
{
	const char *id = wr_json_text(passage->decision, "reviewId");
	int64_t turn_ends = wr_time_steady() + WR_SECOND;
	struct wr_arena arena = {0};
	json_t *review = NULL;
	int status = ask(&review, passage, &arena, "review-show",
			 json_pack("{s:s, s:i}", "id", id, "wait", 1));

	*pending = wr_text_equal(wr_json_text(review, "status"), "pending");
	wr_arena_free(&arena);

	/* A busy server answers without waiting. */
	if (*pending && wr_time_steady() < turn_ends)
		wr_time_sleep(turn_ends - wr_time_steady());
	return status;
}

static bool is_wanted(const struct wr_passage *passage)
{
	return passage->keep_waiting == NULL ||
	       passage->keep_waiting(passage->context, passage->decision);
}

int wr_door_admit(struct wr_passage *passage)
{
	int64_t deadline = wr_time_steady() + passage->patience;
	int status = propose(passage);

	while (status == WR_OK && wr_json_text(passage->decision, "reviewId") != NULL &&
	       wr_time_steady() < deadline && is_wanted(passage)) {
		const char *review = wr_json_text(passage->decision, "reviewId");
		bool pending = false;

		status = look_at_review(&pending, passage);

		/* An approval is not spent on a caller that has gone. */
		if (status != WR_OK || pending || !is_wanted(passage))
			continue;
		status = propose(passage);

		/* The same review again: this key approved it, so the approval is not its to use.
		 */
		if (wr_text_equal(review, wr_json_text(passage->decision, "reviewId")))
			break;
	}
	if (status != WR_OK)
		passage->granted = NULL;
	return status;
}

const char *wr_door_limit(int status)
{
	if (status == WR_UNAUTHENTICATED)
		return "its own key has expired, or is revoked or unknown";
	if (status == WR_RATE_LIMITED)
		return "its key is over its rate; try again later";
	if (status == WR_OVER_QUOTA)
		return "this month's quota of decisions is used up";
	return status == WR_SUSPENDED ? "the tenant is suspended" : NULL;
}

bool wr_door_was_narrowed(const struct wr_passage *passage)
{
	return passage->granted != NULL && !wr_json_is_true(passage->decision, "allowed");
}

static void add_list(struct wr_buffer *out, const char *label, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *item = json_string_value(json_array_get(list, i));

		wr_buffer_printf(out, "%s%s%s", i == 0 ? label : ", ", item != NULL ? item : "",
				 i + 1 == json_array_size(list) ? "." : "");
	}
}

static void add_text(struct wr_buffer *out, const char *before, const char *text, const char *after)
{
	if (text != NULL)
		wr_buffer_printf(out, "%s%s%s", before, text, after);
}

const char *wr_door_explain(const struct wr_passage *passage)
{
	const json_t *decision = passage->decision;
	const json_t *feedback = wr_json_get(decision, "feedback");
	const char *review = wr_json_text(decision, "reviewId");
	struct wr_buffer text = {.arena = passage->arena};
	const char *verb = review != NULL ? "held" : "blocked";

	if (passage->granted != NULL)
		verb = wr_door_was_narrowed(passage) ? "narrowed" : "allowed";
	wr_buffer_printf(&text, "warrant %s this action", verb);
	add_text(&text, " (", wr_json_text(decision, "id"), ")");
	add_text(&text, " for review ", review, "");
	add_text(&text, ". ", wr_json_text(decision, "reason"), "");
	add_list(&text, " Reasons: ", wr_json_get(decision, "reasonCodes"));
	add_list(&text, " Missing: ", wr_json_get(feedback, "missingFields"));
	add_list(&text, " Invalid: ", wr_json_get(feedback, "invalidFields"));
	add_list(&text, " Evidence needed: ", wr_json_get(feedback, "requiredEvidenceKinds"));

	/* A door runs a granted action itself, so the instruction to run it would mislead. */
	if (passage->granted == NULL)
		add_text(&text, " ", wr_json_text(feedback, "safeInstruction"), "");
	else if (wr_door_was_narrowed(passage))
		wr_buffer_text(&text, " Do not ask for the rest separately.");
	return text.failed ? NULL : text.data;
}

int wr_door_report(struct wr_client *client, const char *id, enum wr_receipt_status status,
		   const char *note)
{
	struct wr_arena arena = {0};
	json_t *answer = NULL;
	int result = wr_door_call(&answer, client, &arena, "receipt",
				  json_pack("{s:s, s:s, s:s*}", "id", id, "status",
					    wr_receipt_status_names[status], "note", note));

	wr_arena_free(&arena);
	return result;
}
