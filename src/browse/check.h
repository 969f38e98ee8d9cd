/* What is wrong with a page's contract, for its author. Nothing on the page is clicked. */
#ifndef WR_BROWSE_CHECK_H
#define WR_BROWSE_CHECK_H

#include "browse/driver.h"

/*
 * Gives a list of {level, check, ref, message}; `level` is "error" or "warning", and `ref` may be
 * absent. `page` and `again` are two snapshots of the same idle page.
 */
int wr_contract_check(json_t **out, struct wr_arena *arena, const struct wr_snapshot *page,
		      const struct wr_snapshot *again);

#endif
