/*
 * Asking an advisor about the ambiguous payouts, and judging what it says. Findings are only read,
 * so advice can change no verdict and no action.
 */
#ifndef WR_RECONCILE_ADVICE_H
#define WR_RECONCILE_ADVICE_H

#include "ledger/read.h"
#include "reconcile/advisor.h"
#include "reconcile/finding.h"

#define WR_ADVICE_ROUNDS 3

enum wr_advice_status {
	WR_ADVICE_UNNEEDED, /* the payout is not ambiguous */
	WR_ADVICE_SELECTED,
	WR_ADVICE_REFUSED,
	WR_ADVICE_NO_OPINION,

	/* From here on, the advisor's opinion is not known. */
	WR_ADVICE_RATE_LIMITED,
	WR_ADVICE_FAILED,
	WR_ADVICE_NOT_ASKED,
	WR_ADVICE_STATUS_COUNT
};

extern const char *const wr_advice_status_names[];

struct wr_payout_advice {
	enum wr_advice_status status;
	const char *detail; /* why the opinion is not known */
	struct wr_advisor_step steps[WR_ADVICE_ROUNDS];
	size_t step_count;
	size_t selected; /* among the finding's explanations */
};

struct wr_consultation {
	const struct wr_books *books;
	const struct wr_payout_findings *findings;
	const struct wr_advisor *advisor;
	int64_t patience; /* for all payouts together */
	struct wr_progress progress;
};

/* `*out` has an item for each payout. An advisor's fault is a status there, not a failure. */
int wr_advice_seek(struct wr_payout_advice **out, struct wr_arena *arena,
		   const struct wr_consultation *consultation);

#endif
