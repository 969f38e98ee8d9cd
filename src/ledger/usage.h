/* How many decisions a tenant had in a calendar month, and which entries they are among. */
#ifndef WR_LEDGER_USAGE_H
#define WR_LEDGER_USAGE_H

#include "ledger/read.h"
#include "ledger/tenancy.h"

/* Decisions, by their `effect`. */
struct wr_counts {
	int64_t effects[WR_BLOCK + 1];
};

int64_t wr_counts_total(const struct wr_counts *counts);

struct wr_month_usage {
	int month;
	int64_t first; /* the month's entries are those from `first` to before `end` */
	int64_t end;
	struct wr_counts counts;
	struct wr_tenancy tenancy; /* as it stood after them */
};

/* Fills in `count` months from `first` on, from the daily summaries. */
int wr_usage_read(struct wr_month_usage *out, struct wr_ledger *ledger, struct wr_arena *arena,
		  int first, size_t count);

struct wr_key_usage {
	const char *name; /* null for the operator */
	struct wr_counts counts;
};

/* Counts the month's entries one by one. The keys come in the order of their names. */
int wr_usage_by_key(struct wr_key_usage **out, size_t *count, struct wr_ledger *ledger,
		    struct wr_arena *arena, const struct wr_month_usage *usage);

#endif
