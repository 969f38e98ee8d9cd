/* Finding a snapshot's parts by ref. */
#ifndef WR_BROWSE_PARTS_H
#define WR_BROWSE_PARTS_H

#include "browse/snapshot.h"

/* "object", "action", "control" or "surface". */
const char *wr_ref_prefix(enum wr_part_kind kind);

/* The kind that a ref starts with, or -1. */
int wr_ref_kind(const char *ref);

/* Adds a missing prefix and drops a doubled one. Null if memory runs out. */
const char *wr_ref_repair(struct wr_arena *arena, enum wr_part_kind kind, const char *ref);

/* Null if there is none. */
const struct wr_part *wr_part_find(const struct wr_snapshot *page, const char *ref);

/* Whether another part has the same ref but for its #n. */
bool wr_part_is_repeated(const struct wr_snapshot *page, const struct wr_part *part);

#endif
