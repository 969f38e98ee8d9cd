/* Holding a ledger's own list of its keys against keys that are known from elsewhere. */
#ifndef WR_TLOG_VOUCH_H
#define WR_TLOG_VOUCH_H

#include "base/json.h"

/*
 * `listed` holds {key, lastSize} objects, oldest first. Leaves those that are among `keys`, or that
 * the handovers lead to from there: an earlier key has nothing to vouch for it. WR_REFUSED if that
 * leaves out the last, which is the key in force.
 */
int wr_keep_vouched_keys(json_t *listed, struct wr_arena *arena, const char *keys,
			 const json_t *handovers);

#endif
