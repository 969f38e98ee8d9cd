/*
 * A store that keeps in memory what its write transactions have read and written of the state.
 * Each row goes to the store behind it once, by the commit, with the last value that it was given.
 *
 * What it knows outlasts a transaction only if the next one that writes begins by reading the same
 * head. A read transaction, and every scan, sees the store behind it and nothing else.
 */
#ifndef WR_STORE_CACHED_H
#define WR_STORE_CACHED_H

#include "store/store.h"

/* Takes over `behind`, and closes it on failure too. Past `most_bytes` it forgets all it knows. */
int wr_cached_open(struct wr_store **out, struct wr_store *behind, size_t most_bytes);

#endif
