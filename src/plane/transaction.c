#include "plane/transaction.h"

#include "plane/idempotency.h"
#include "plane/limits.h"
#include "plane/problem.h"

/* Inside the transaction, so that a key revoked by any process stops working at once. */
static int authorize(struct wr_call *call, struct wr_ledger *ledger)
{
	char digest[WR_HASH_HEX_SIZE];

	if (call->key == NULL)
		return WR_OK;

	int status =
		wr_ledger_principal(&call->principal, ledger, wr_sha256_hex(digest, call->key));

	return status == WR_OK ? wr_operation_permit(call->operation, call->principal.role)
			       : status;
}

static int run_write(struct wr_call *call, struct wr_ledger *ledger)
{
	if (call->after != NULL && call->after->status != WR_OK)
		return wr_fail(WR_REFUSED, "not run, because an earlier call failed");

	int status = authorize(call, ledger);

	if (status == WR_OK)
		status = wr_limits_permit_write(call, ledger);
	if (status == WR_OK)
		status = wr_idempotency_look_up(call, ledger);
	if (status != WR_OK || call->replayed)
		return status;
	return call->operation->handler->run(call, ledger);
}

/* A call that fails before it appends fails alone. One that fails after spoils the batch. */
static int run_writes(struct wr_call *calls, struct wr_ledger *ledger)
{
	for (struct wr_call *call = calls; call != NULL; call = call->next) {
		int64_t size = ledger->head.tree.size;
		int status = run_write(call, ledger);

		if (status != WR_OK && (ledger->broken || ledger->head.tree.size != size))
			return status;
		if (status == WR_OVER_QUOTA)
			call->retry_after = wr_limits_quota_resets_in(ledger);
		if (status != WR_OK)
			wr_call_fail(call, status);
	}
	return WR_OK;
}

static void build_answers(struct wr_call *calls, struct wr_ledger *ledger)
{
	for (struct wr_call *call = calls; call != NULL; call = call->next) {
		if (call->status != WR_OK)
			continue;

		const struct wr_handler *handler = call->operation->handler;
		int status = handler->answer(call, ledger);

		if (status != WR_OK)
			wr_call_fail(call, status);
		call->is_incomplete = handler->complete != NULL;
		if (!call->spares_writer)
			wr_call_complete(call);
	}
}

void wr_transaction_write(struct wr_ledger *ledger, struct wr_call *calls)
{
	int status = wr_ledger_begin(ledger, WR_WRITE);

	if (status == WR_OK)
		status = wr_ledger_load_head(ledger);
	if (status == WR_OK)
		status = run_writes(calls, ledger);
	if (status == WR_OK)
		status = wr_ledger_seal(ledger);
	if (status == WR_OK) {
		build_answers(calls, ledger);
		status = wr_ledger_commit(ledger);
	}
	wr_ledger_end(ledger);

	/* Even a refusal may have rested on an entry that is now gone. */
	for (struct wr_call *call = calls; status != WR_OK && call != NULL; call = call->next)
		wr_call_fail(call, status);
	for (struct wr_call *call = calls; status == WR_OK && call != NULL; call = call->next)
		wr_keys_record_expiry(ledger, &call->principal);
}

void wr_transaction_read(struct wr_ledger *ledger, struct wr_call *call)
{
	const struct wr_handler *handler = call->operation->handler;
	int status = wr_ledger_begin(ledger, WR_READ);

	if (status == WR_OK && (call->key != NULL || !handler->inspects_damage))
		status = wr_ledger_load_head(ledger);
	if (status == WR_OK)
		status = authorize(call, ledger);
	if (status == WR_OK)
		status = handler->run(call, ledger);
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &call->answer);
	wr_ledger_end(ledger);
	wr_keys_record_expiry(ledger, &call->principal);
	if (status != WR_OK)
		wr_call_fail(call, status);
}
