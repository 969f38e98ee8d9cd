/* The operations that decide a proposal, and answer with a warrant. */
#include "base/json_write.h"
#include "ledger/warrant.h"
#include "plane/admission.h"
#include "plane/handlers.h"

static int decide_and_redeem(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *decision = &call->record.entry;
	int status = wr_admission_run(call, ledger);

	if (status != WR_OK || !wr_outcome_grants(&decision->outcome))
		return status;

	struct wr_record redemption = {
		.entry = {.kind = WR_KIND_REDEMPTION, .subject = decision->index}};

	return wr_call_append(call, &redemption, ledger, NULL);
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_admission *request = call->request;

	wr_buffer_char(&call->answer, '{');

	int status = wr_admission_put(&call->answer, call);

	if (status != WR_OK || !wr_outcome_grants(&entry->outcome))
		return status;
	return wr_warrant_issue(&request->issue, &call->arena, ledger, entry);
}

static void put_warrant(struct wr_call *call, const struct wr_issue *issue)
{
	struct wr_buffer *out = &call->answer;

	wr_json_open(out, "warrant", '"');
	wr_warrant_write(out, issue, call->record.text);
	wr_buffer_char(out, '"');
	wr_json_put_time(out, "expiresAt", call->record.entry.expires);
	if (call->operation->handler == &wr_decide_and_redeem_handler)
		wr_json_put_bool(out, "redeemed", true);
}

/* It follows none of the entry's pointers, which may lead into a policy that is gone by now. */
static int complete(struct wr_call *call)
{
	const struct wr_admission *request = call->request;
	struct wr_buffer *out = &call->answer;

	if (request->issue != NULL)
		put_warrant(call, request->issue);
	wr_buffer_text(out, ",\"proofRefs\":[\"entry:");
	wr_buffer_integer(out, call->record.entry.index);
	wr_buffer_text(out, "\"]");
	return wr_call_close_answer(call);
}

const struct wr_handler wr_decide_handler = {
	.access = WR_WRITE,
	.input_limit = WR_PROPOSAL_MAX_SIZE,
	.parse = wr_admission_parse,
	.run = wr_admission_run,
	.answer = answer,
	.complete = complete,
};

const struct wr_handler wr_decide_and_redeem_handler = {
	.access = WR_WRITE,
	.input_limit = WR_PROPOSAL_MAX_SIZE,
	.parse = wr_admission_parse,
	.run = decide_and_redeem,
	.answer = answer,
	.complete = complete,
};
