/* Posting what a run has proved, through a client that may be local or remote. */
#ifndef WR_RECONCILE_POST_H
#define WR_RECONCILE_POST_H

#include "plane/client.h"
#include "reconcile/finding.h"

enum wr_post_status {
	WR_POST_UNPROVED,
	WR_POST_UNPRICED,  /* proved, but priced BLOCK */
	WR_POST_NOT_TRIED, /* the run stopped first */
	WR_POST_REFUSED,   /* by the checker, or by the ledger's check of the entry */

	/* The ledger's answers. */
	WR_POST_POSTED,
	WR_POST_ALREADY_POSTED,
	WR_POST_HELD,
	WR_POST_NARROWED,
	WR_POST_BLOCKED,
	WR_POST_CONFLICT,
	WR_POST_STATUS_COUNT
};

extern const char *const wr_post_status_names[];

/* Absent texts are null. */
struct wr_post_result {
	enum wr_post_status status;
	const char *entry;
	const char *decision;
	const char *review;
	struct wr_texts reasons;
	const char *detail;
};

struct wr_post_job {
	const struct wr_books *books;
	const struct wr_payout_findings *findings;
	struct wr_client *client;
	struct wr_progress progress;
};

/*
 * Checks each proof again and proposes it, earliest payout first. `*out` has an item for each
 * payout, even after a failure, unless memory ran out. Running it again is always safe.
 */
int wr_post_all(struct wr_post_result **out, struct wr_arena *arena, const struct wr_post_job *job);

/* The places of the payouts, earliest first. Null if memory runs out. */
const size_t *wr_post_sequence(struct wr_arena *arena, const struct wr_books *books);

#endif
