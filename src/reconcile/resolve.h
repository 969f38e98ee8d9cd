/* What a person may resolve. These change a list of resolutions, and never its file. */
#ifndef WR_RECONCILE_RESOLVE_H
#define WR_RECONCILE_RESOLVE_H

#include "reconcile/resolution.h"

/* A person's word on which payout holds some orders. */
struct wr_placement {
	const struct wr_books *books;      /* with the earlier resolutions applied */
	const struct wr_books *unresolved; /* the same books without them */
	size_t payout;                     /* WR_NO_RECORD if none of these books' payouts */
	enum wr_link link;
	const char *note; /* or null */
};

/*
 * Adds a row for the order, unless it is there already. WR_REFUSED if it belongs elsewhere, or was
 * captured after the payout.
 */
int wr_resolve_order(bool *added, struct wr_resolutions *list, struct wr_arena *arena,
		     const struct wr_placement *placement, size_t order);

/*
 * Removes the rows of this payout and these sorted orders. A null payout or no orders means any.
 * WR_REFUSED if there is no such row.
 */
int wr_resolve_undo(size_t *removed, struct wr_resolutions *list, const char *payout,
		    const struct wr_texts *orders);

/* Whether `findings` prove of a payout what `others` do not. */
bool wr_proves_more(const struct wr_payout_findings *findings,
		    const struct wr_payout_findings *others, size_t payout);

/*
 * A record is a fact, and may overturn a proof. A choice is not: WR_REFUSED unless it adds up, and
 * fits the proofs from `before` it. `books` have the choice applied, and gave `after`.
 */
int wr_resolve_check_choice(const struct wr_books *books, size_t payout,
			    const struct wr_payout_findings *before,
			    const struct wr_payout_findings *after);

#endif
