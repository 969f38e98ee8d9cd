#include "ledger/tenancy.h"

#include "base/month.h"
#include "ledger/read.h"
#include "ledger/trails.h"

#define SPACE_COUNTED "counted" /* by month */

static const struct wr_trail changes = {"tenancy", ""};

static struct wr_tenancy stated_in(const struct wr_entry *entry)
{
	return (struct wr_tenancy){entry->suspended, entry->cap, entry->quota};
}

void wr_tenancy_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	char month[WR_MONTH_SIZE];

	if (entry->kind == WR_KIND_TENANCY)
		wr_trail_add(tables, changes, entry->index);
	if (entry->counted != 0)
		wr_tables_put_number(tables, SPACE_COUNTED,
				     wr_month_format(month, wr_month_of(entry->time)),
				     entry->counted);
}

int wr_tenancy_read(struct wr_tenancy *out, struct wr_ledger *ledger, int64_t size)
{
	struct wr_tables tables = {ledger->store, &ledger->scratch};
	int64_t index = size > 0 ? wr_trail_seek(&tables, changes, size - 1, WR_BACKWARD) : 0;
	struct wr_record record;

	*out = (struct wr_tenancy){0};
	if (index == 0)
		return tables.status;

	int status = wr_ledger_read_proven(&record, ledger, &ledger->scratch, index);

	if (status != WR_OK)
		return status;
	if (record.entry.kind != WR_KIND_TENANCY)
		wr_tables_damaged(&tables, changes.space);
	*out = stated_in(&record.entry);
	return tables.status;
}

int64_t wr_tenancy_counted(struct wr_tables *tables, int month)
{
	char key[WR_MONTH_SIZE];

	return wr_tables_get_number(tables, SPACE_COUNTED, wr_month_format(key, month));
}

const char *wr_tenancy_breach(struct wr_tenancy_audit *audit, const struct wr_entry *entry)
{
	const struct wr_tenancy *tenancy = &audit->tenancy;
	bool is_decision = entry->kind == WR_KIND_DECISION;
	bool is_tenancy = entry->kind == WR_KIND_TENANCY;

	if (entry->time >= audit->month_ends) {
		audit->month_ends = wr_month_start(wr_month_of(entry->time) + 1);
		audit->decisions = 0;
	}
	if (is_decision)
		audit->decisions++;
	if (is_tenancy)
		audit->tenancy = stated_in(entry);

	if (is_tenancy && entry->role != WR_ROLE_OPERATOR)
		return "a key changed what only the operator may";
	if (tenancy->suspended && (is_decision || entry->kind == WR_KIND_REDEMPTION))
		return "it was made while the tenant was suspended";
	if (is_decision && tenancy->cap == WR_CAP_HARD && audit->decisions > tenancy->quota)
		return "it was decided beyond the month's quota";
	if ((is_decision || is_tenancy) &&
	    entry->counted != (tenancy->cap != WR_CAP_NONE ? audit->decisions : 0))
		return "it miscounts the month's decisions";
	return NULL;
}
