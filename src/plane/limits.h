/* Holding calls to what the operator has set for their tenant: a suspension, and a quota. */
#ifndef WR_PLANE_LIMITS_H
#define WR_PLANE_LIMITS_H

#include "plane/call.h"

/* Whether a write can only record what happened, or take a power away. */
bool wr_only_restrains(const struct wr_operation *operation);

/* For each write, even a repeat, whose first answer may hold a warrant. */
int wr_limits_permit_write(struct wr_call *call, struct wr_ledger *ledger);

/* For each decision, before anything is appended: sets its `counted`, or refuses it. */
int wr_limits_count_decision(struct wr_call *call, struct wr_ledger *ledger);

/* Seconds until a quota starts again, rounded up. */
int64_t wr_limits_quota_resets_in(const struct wr_ledger *ledger);

#endif
