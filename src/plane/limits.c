#include "plane/limits.h"

#include "base/month.h"
#include "plane/custody.h"
#include "plane/handlers.h"

bool wr_only_restrains(const struct wr_operation *operation)
{
	static const struct wr_handler *const handlers[] = {
		&wr_receipt_handler,       &wr_cancel_handler,     &wr_review_reject_handler,
		&wr_hold_add_handler,      &wr_key_revoke_handler, &wr_erase_handler,
		&wr_erasure_sweep_handler,
	};

	for (size_t i = 0; i < WR_COUNT(handlers); i++) {
		if (operation->handler == handlers[i])
			return true;
	}
	return false;
}

static bool answers_with_permission(const struct wr_handler *handler)
{
	return handler == &wr_decide_handler || handler == &wr_decide_and_redeem_handler ||
	       handler == &wr_redeem_handler || handler == &wr_host_approve_handler;
}

static int suspended(const struct wr_call *call)
{
	return wr_fail(
		WR_SUSPENDED,
		"the tenant \"%s\" is suspended, so nothing is granted or redeemed until its "
		"operator runs `warrant tenant resume`",
		call->tenant);
}

/* Gives the month's decisions so far, unless a hard quota leaves no room for another. */
static int find_room(int64_t *out, struct wr_call *call, struct wr_ledger *ledger,
		     const struct wr_tenancy *tenancy)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	int month = wr_month_of(ledger->now);
	char next[WR_MONTH_SIZE];

	*out = wr_tenancy_counted(&tables, month);
	if (*out >= ledger->head.tree.size)
		wr_tables_damaged(&tables, "counted");
	if (tables.status != WR_OK || tenancy->cap != WR_CAP_HARD || *out < tenancy->quota)
		return tables.status;
	return wr_fail(
		WR_OVER_QUOTA,
		"the tenant \"%s\" has used its monthly quota of decisions (%lld); it starts "
		"again at %s-01T00:00:00Z",
		call->tenant, (long long)tenancy->quota, wr_month_format(next, month + 1));
}

/* A new operation is closed to a suspended tenant's keys until it is listed above. */
static bool is_open_in_suspension(const struct wr_call *call)
{
	if (call->principal.role == WR_ROLE_OPERATOR)
		return !answers_with_permission(call->operation->handler);
	return wr_only_restrains(call->operation);
}

int wr_limits_permit_write(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tenancy tenancy;
	int64_t counted;
	int status = wr_ledger_tenancy(&tenancy, ledger);

	if (status != WR_OK)
		return status;
	if (tenancy.suspended && !is_open_in_suspension(call))
		return suspended(call);

	/* Its action has run. With no decision to spend it, it would be left for a later one. */
	if (tenancy.cap == WR_CAP_HARD && call->operation->handler == &wr_host_approve_handler)
		return find_room(&counted, call, ledger, &tenancy);
	return WR_OK;
}

int wr_limits_count_decision(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tenancy tenancy;
	int64_t counted;
	int status = wr_ledger_tenancy(&tenancy, ledger);

	if (status == WR_OK && tenancy.suspended)
		return suspended(call);
	if (status != WR_OK || tenancy.cap == WR_CAP_NONE)
		return status;
	status = find_room(&counted, call, ledger, &tenancy);
	if (status == WR_OK)
		call->record.entry.counted = counted + 1;
	return status;
}

int64_t wr_limits_quota_resets_in(const struct wr_ledger *ledger)
{
	int64_t left = wr_month_start(wr_month_of(ledger->now) + 1) - ledger->now;

	return (left + WR_SECOND - 1) / WR_SECOND;
}
