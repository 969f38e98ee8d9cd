/* A request's evaluations, decided in order inside one call, and so in one commit. */
#include <string.h>

#include "base/json_shape.h"
#include "base/json_write.h"
#include "http/authzen.h"
#include "plane/admission.h"
#include "plane/problem.h"

#define MOST_EVALUATIONS 100

/* Defaults are recorded with each evaluation, so a small request could make a large commit. */
#define MOST_PROPOSED (4 * 1024 * 1024)

enum semantic {
	EXECUTE_ALL,
	DENY_ON_FIRST_DENY,
	PERMIT_ON_FIRST_PERMIT
};

struct batch {
	bool is_single; /* so its one result, or its error, is the whole answer */
	enum semantic semantic;
	struct wr_call *calls[MOST_EVALUATIONS];
	size_t count;
	size_t proposed_size;
};

/* A fault of one evaluation makes that one false. Any other fails the request. */
static int keep_fault(const struct batch *batch, struct wr_call *evaluation, int status)
{
	if (batch->is_single ||
	    (status != WR_INVALID && status != WR_FORBIDDEN && status != WR_OVER_QUOTA))
		return status;
	wr_call_fail(evaluation, status);
	return WR_OK;
}

static const char *request_id(const struct wr_call *call)
{
	const struct wr_exchange *exchange = call->owner;
	const char *id = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND,
						     WR_REQUEST_ID_HEADER);
	size_t length = id != NULL ? strlen(id) : 0;

	return length > 0 && length <= WR_NAME_MAX && wr_text_valid_length(id, length) == length
		       ? id
		       : NULL;
}

static int add_evaluation(struct batch *batch, struct wr_call *call, const json_t *item)
{
	struct wr_call *evaluation = wr_call_new_in(&call->arena, call->name);
	const char *text = NULL;

	if (evaluation == NULL)
		return wr_no_memory();
	evaluation->operation = call->operation;
	batch->calls[batch->count++] = evaluation;

	int status = wr_authzen_proposal(&evaluation->input, &evaluation->arena, item, call->input,
					 request_id(call));

	if (status == WR_OK)
		status = wr_json_canonical(&text, &evaluation->arena, evaluation->input);
	if (status != WR_OK)
		return keep_fault(batch, evaluation, status);

	batch->proposed_size += strlen(text);
	if (strlen(text) > WR_PROPOSAL_MAX_SIZE || batch->proposed_size > MOST_PROPOSED)
		return wr_fail(WR_TOO_LARGE,
			       "with its defaults, an evaluation may be 1 MiB, and all "
			       "of a request's 4 MiB");
	return keep_fault(batch, evaluation, wr_admission_parse(evaluation));
}

/* A repeated `true` would let the action run twice, so every request is decided afresh. */
static struct batch *start_batch(struct wr_call *call)
{
	call->idempotency_key = NULL;
	return wr_call_request(call, sizeof(struct batch));
}

static int parse_one(struct wr_call *call)
{
	struct batch *batch = start_batch(call);

	if (batch == NULL)
		return wr_no_memory();
	batch->is_single = true;
	return add_evaluation(batch, call, NULL);
}

static int parse_many(struct wr_call *call)
{
	static const char *const semantics[] = {"execute_all", "deny_on_first_deny",
						"permit_on_first_permit", NULL};
	const json_t *items = wr_json_get(call->input, "evaluations");
	const json_t *options = wr_json_get(call->input, "options");
	int semantic = EXECUTE_ALL;

	if ((items != NULL && !json_is_array(items)) ||
	    (options != NULL && !json_is_object(options)))
		return wr_fail(WR_INVALID,
			       "\"evaluations\" must be a list, and \"options\" an object");
	if (json_array_size(items) > MOST_EVALUATIONS)
		return wr_fail(WR_TOO_LARGE, "a request may hold at most %d evaluations",
			       MOST_EVALUATIONS);

	int status = wr_json_word(&semantic, options, "evaluations_semantic", semantics);

	if (status != WR_OK)
		return status;
	if (json_array_size(items) == 0)
		return parse_one(call);

	struct batch *batch = start_batch(call);

	if (batch == NULL)
		return wr_no_memory();
	batch->semantic = (enum semantic)semantic;
	for (size_t i = 0; status == WR_OK && i < json_array_size(items); i++)
		status = add_evaluation(batch, call, json_array_get(items, i));
	return status;
}

bool wr_authzen_is_permitted(const struct wr_call *evaluation)
{
	return evaluation->status == WR_OK && evaluation->record.entry.outcome.effect == WR_ADMIT;
}

/* A narrowed action is answered with `false`, so its warrant is voided and its amount comes back.
 */
static int settle_warrant(struct wr_call *evaluation, struct wr_ledger *ledger)
{
	const struct wr_entry *decision = &evaluation->record.entry;
	struct wr_record follow_up = {.entry = {.subject = decision->index}};

	if (!wr_outcome_grants(&decision->outcome))
		return WR_OK;
	follow_up.entry.kind =
		wr_authzen_is_permitted(evaluation) ? WR_KIND_REDEMPTION : WR_KIND_CANCELLATION;
	return wr_call_append(evaluation, &follow_up, ledger, NULL);
}

static int evaluate(struct wr_call *evaluation, const struct wr_call *call,
		    struct wr_ledger *ledger)
{
	int64_t size = ledger->head.tree.size;

	evaluation->tenant = call->tenant;
	evaluation->principal = call->principal;

	int status = wr_admission_run(evaluation, ledger);

	if (status == WR_OK)
		return settle_warrant(evaluation, ledger);
	if (ledger->broken || ledger->head.tree.size != size)
		return status;
	return keep_fault(call->request, evaluation, status);
}

static int run(struct wr_call *call, struct wr_ledger *ledger)
{
	struct batch *batch = call->request;

	for (size_t i = 0; i < batch->count; i++) {
		struct wr_call *evaluation = batch->calls[i];
		int status =
			evaluation->status == WR_OK ? evaluate(evaluation, call, ledger) : WR_OK;

		if (status != WR_OK)
			return status;
		if (batch->semantic == (wr_authzen_is_permitted(evaluation) ? PERMIT_ON_FIRST_PERMIT
									    : DENY_ON_FIRST_DENY))
			batch->count = i + 1;
	}
	return WR_OK;
}

static void put_error(struct wr_buffer *out, const struct wr_call *evaluation)
{
	wr_json_open(out, "error", '{');
	wr_json_put_integer(out, "status", wr_problem_http_status(evaluation->status));
	wr_json_put_text(out, "message", evaluation->detail);
	wr_buffer_char(out, '}');
}

/* There is no `granted` and no instruction here: after `false`, nothing at all may run. */
static void put_decision(struct wr_buffer *out, const struct wr_entry *entry)
{
	const struct wr_outcome *outcome = &entry->outcome;

	wr_id_put(out, entry);
	wr_json_put_text(out, "effect", wr_verdict_names[outcome->effect]);
	wr_json_put_text(out, "mode", wr_mode_names[outcome->mode]);
	wr_json_put_texts(out, "reasonCodes", &outcome->reasons);
	if (outcome->missing.count > 0)
		wr_json_put_texts(out, "missingFields", &outcome->missing);
	if (outcome->invalid.count > 0)
		wr_json_put_texts(out, "invalidFields", &outcome->invalid);
	if (outcome->effect == WR_REVIEW)
		wr_review_id_put(out, "reviewId", entry->review);
}

/* The arguments of the cancelled warrant. An evaluation with them is decided afresh. */
static int put_narrowed(struct wr_buffer *out, struct wr_call *evaluation)
{
	const char *text = NULL;
	json_t *granted = NULL;
	int status = wr_admission_granted(&text, evaluation);

	if (status == WR_OK)
		status = wr_json_parse(&granted, &evaluation->arena, text, strlen(text));
	if (status == WR_OK)
		wr_json_put(out, "narrowedArgs", wr_json_get(granted, "args"));
	return status;
}

static int write_result(struct wr_buffer *out, struct wr_call *evaluation)
{
	const struct wr_entry *entry = &evaluation->record.entry;
	int status = WR_OK;

	wr_buffer_char(out, '{');
	wr_json_put_bool(out, "decision", wr_authzen_is_permitted(evaluation));
	wr_json_open(out, "context", '{');
	if (evaluation->status != WR_OK)
		put_error(out, evaluation);
	else
		put_decision(out, entry);
	if (evaluation->status == WR_OK && entry->outcome.effect == WR_NARROW)
		status = put_narrowed(out, evaluation);
	wr_buffer_text(out, "}}");
	return status;
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct batch *batch = call->request;
	struct wr_buffer *out = &call->answer;
	int status = WR_OK;

	(void)ledger;
	if (!batch->is_single)
		wr_buffer_text(out, "{\"evaluations\":[");
	for (size_t i = 0; status == WR_OK && i < batch->count; i++) {
		if (i > 0)
			wr_buffer_char(out, ',');
		status = write_result(out, batch->calls[i]);
	}
	if (!batch->is_single)
		wr_buffer_text(out, "]}");
	return status == WR_OK ? wr_buffer_finish(NULL, out) : status;
}

struct wr_call *const *wr_authzen_evaluations(size_t *count, const struct wr_call *call)
{
	const struct batch *batch = call->request;
	bool has_any = call->status == WR_OK && batch != NULL &&
		       call->operation->handler->run == run && call->answer.length > 0;

	*count = has_any ? batch->count : 0;
	return has_any ? batch->calls : NULL;
}

const struct wr_handler wr_authzen_evaluation_handler = {
	.access = WR_WRITE,
	.input_limit = WR_PROPOSAL_MAX_SIZE,
	.parse = parse_one,
	.run = run,
	.answer = answer,
};

const struct wr_handler wr_authzen_evaluations_handler = {
	.access = WR_WRITE,
	.input_limit = WR_PROPOSAL_MAX_SIZE,
	.parse = parse_many,
	.run = run,
	.answer = answer,
};
