/*
 * What the operator has set for a tenant: a suspension and a monthly quota. Each `tenancy` entry
 * states both. While there is a quota, that entry and each decision after it carry the count of
 * the month's decisions, so a tenant without one pays nothing for the counting.
 */
#ifndef WR_LEDGER_TENANCY_H
#define WR_LEDGER_TENANCY_H

#include "ledger/ledger.h"

/* A zeroed struct sets no limit. */
struct wr_tenancy {
	bool suspended;
	enum wr_cap cap;
	int64_t quota;
};

/* Takes tenancy entries and decisions. */
void wr_tenancy_fold(struct wr_tables *tables, const struct wr_entry *entry);

/* What was in force when the ledger had this many entries, from a proven entry. */
int wr_tenancy_read(struct wr_tenancy *out, struct wr_ledger *ledger, int64_t size);

/* The month's decisions so far. It is right only while there is a quota. */
int64_t wr_tenancy_counted(struct wr_tables *tables, int month);

/* Follows a ledger from its first entry. Start one as `{0}`. */
struct wr_tenancy_audit {
	struct wr_tenancy tenancy;
	int64_t month_ends;
	int64_t decisions; /* in that month */
};

/* Takes each entry in turn, and says why it should not be there, or gives null. */
const char *wr_tenancy_breach(struct wr_tenancy_audit *audit, const struct wr_entry *entry);

#endif
