/* One tenant's operations on local state: one writer that batches, and readers beside it. */
#ifndef WR_PLANE_PLANE_H
#define WR_PLANE_PLANE_H

#include "plane/call.h"
#include "store/site.h"

#define WR_BATCH_SIZE 256

/* Every function but wr_plane_close() is safe to call from any thread. */
struct wr_plane;

/* With `create`, makes the folder and the ledger if missing. WR_NOT_FOUND for no tenant. */
int wr_plane_open(struct wr_plane **out, const struct wr_site *site, const char *tenant,
		  bool create);

/* From now on, calls that would wait for a review get their answer at once. */
void wr_plane_stop_waiting(struct wr_plane *plane);

/* Finishes the calls that were submitted. */
void wr_plane_close(struct wr_plane *plane);

/* Checks the input of a call whose `operation` is set. On failure the call has its problem. */
int wr_plane_prepare(struct wr_call *call);

/*
 * Queues one prepared read, or a list of prepared writes. Each one's `done` runs on another
 * thread, and for a write only after its commit. On failure nothing was queued.
 */
int wr_plane_submit(struct wr_plane *plane, struct wr_call *calls);

/*
 * If no write is running or waiting, commits a list of prepared writes on the calling thread, which
 * saves waking two. No `done` runs. False if it did nothing.
 */
bool wr_plane_write_here(struct wr_plane *plane, struct wr_call *calls);

/* Whether the ledger's head is signed by this folder's secret and matches the entries under it. */
int wr_plane_check(struct wr_plane *plane);

/*
 * A quick look at the call's key, so that a door can turn away a stranger before reading its
 * request. The answer may be a second old, and permits nothing: the call's own transaction checks
 * again. The call is counted against the key's rate, and may fail as WR_RATE_LIMITED.
 */
int wr_plane_recognize(enum wr_role *out, struct wr_plane *plane, struct wr_call *call);

#endif
