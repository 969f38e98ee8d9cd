/* What a restored ledger refuses, beyond the warrants and reviews that its mark has ended. */
#include "ledger/restoration.h"
#include "plane/custody.h"

int wr_permit_replay(struct wr_call *call, struct wr_ledger *ledger, const struct wr_entry *first)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	bool said_yes = first->grant != NULL || first->kind == WR_KIND_REDEMPTION ||
			first->kind == WR_KIND_APPROVAL;

	if (!said_yes || !wr_restoration_voids(&tables, first->index))
		return tables.status;
	if (wr_texts_add(&call->reasons, &call->arena, "void") != WR_OK)
		return WR_NO_MEMORY;
	return wr_fail(
		WR_REFUSED,
		"the first answer to this idempotency key is void, since the ledger was "
		"restored from a backup; find out whether the action ran before asking anew");
}

/* The backup may have brought back a key that was revoked, and an admin's could undo the hold. */
int wr_permit_release(struct wr_call *call, struct wr_ledger *ledger, const struct wr_entry *hold)
{
	struct wr_record before;

	if (call->principal.role == WR_ROLE_OPERATOR)
		return WR_OK;

	int status = wr_ledger_read_proven(&before, ledger, &call->arena, hold->index - 1);

	if (status == WR_OK && before.entry.kind == WR_KIND_RESTORATION)
		return wr_fail(WR_FORBIDDEN, "no key lifts the hold that a restore placed; run "
					     "`warrant hold lift` on the state folder");
	return status;
}
