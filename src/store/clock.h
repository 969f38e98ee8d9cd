/*
 * How long ago this machine last wrote to a ledger, by a count that nobody can set. With it, time
 * goes on passing for warrants and approvals while the wall clock is behind. It is kept in the
 * state folder, so that every process shares it.
 *
 * Each function takes null for a ledger that has no such file, and one thread uses a clock at a
 * time. Nothing here fails a caller: without the file, time stands still at the last entry.
 */
#ifndef WR_STORE_CLOCK_H
#define WR_STORE_CLOCK_H

#include <stdint.h>

#include "base/arena.h"

struct wr_clock;

/* The arena owns it. Gives null if the folder cannot be written. */
struct wr_clock *wr_clock_open(struct wr_arena *arena, const char *folder, const char *tenant);

/* `wall`, or a later time that is known to have come. `head` is the time of the last entry. */
int64_t wr_clock_correct(struct wr_clock *clock, int64_t wall, int64_t head);

/* Entries with this time were just committed. */
void wr_clock_note_commit(struct wr_clock *clock, int64_t time);

#endif
