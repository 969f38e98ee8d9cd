/*
 * The mark of a restore. A backup cannot know what was redeemed, cancelled, used or rejected after
 * it, so this entry voids every warrant and ends every review before it. A hold comes next.
 */
#ifndef WR_LEDGER_RESTORATION_H
#define WR_LEDGER_RESTORATION_H

#include "ledger/entry.h"
#include "ledger/tables.h"

/* Whether the entry at `index` is from before a restoration. */
bool wr_restoration_voids(struct wr_tables *tables, int64_t index);

void wr_restoration_fold(struct wr_tables *tables, const struct wr_entry *entry);

#endif
