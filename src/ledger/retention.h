/*
 * Finding the payloads that are old enough to erase. A `retention` entry says how far that has
 * got, so that no later sweep reads the same entries again and again.
 */
#ifndef WR_LEDGER_RETENTION_H
#define WR_LEDGER_RETENTION_H

#include "ledger/read.h"

#define WR_SWEEP_MOST_DUE 256
#define WR_SWEEP_MOST_READ 2048

struct wr_sweep {
	int64_t cleared; /* no erasable payload is left before this index */
	int64_t swept;   /* nor before this one, but for those that were in use */

	int64_t due[WR_SWEEP_MOST_DUE];
	size_t due_count;
	int64_t spared; /* passed over, as in use */
	bool more;      /* it stopped at one of the limits above */
};

/* One batch: what is due among entries up to the time `until`, and the marks once it is erased. */
int wr_retention_plan(struct wr_sweep *out, struct wr_ledger *ledger, struct wr_arena *arena,
		      int64_t until);

/* The `cleared` of the latest sweep. */
int64_t wr_retention_cleared(struct wr_tables *tables);

/* Whether an open review or a live warrant is about this entry. */
bool wr_retention_spares(struct wr_tables *tables, struct wr_ledger *ledger,
			 const struct wr_entry *entry);

void wr_retention_fold(struct wr_tables *tables, const struct wr_entry *entry);

#endif
