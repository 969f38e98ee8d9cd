/* A run as one JSON document, which the HTML report and the console's page both show. */
#ifndef WR_RECONCILE_REPORT_H
#define WR_RECONCILE_REPORT_H

#include "reconcile/advice.h"
#include "reconcile/post.h"
#include "reconcile/score.h"

struct wr_report {
	const struct wr_books *books;
	const struct wr_payout_findings *findings;
	const char *advisor;                   /* its name */
	const struct wr_payout_advice *advice; /* for each payout, or null */
	const struct wr_post_result
		*results; /* for each payout, or null if nothing was to be posted */
};

/*
 * Totals cover every payout. Payouts follow, latest first, for as long as the text stays within
 * `size_limit`; `omitted` counts the rest. Money is decimal text in major units.
 */
int wr_report_write(const char **out, struct wr_arena *arena, const struct wr_report *report,
		    size_t size_limit);

struct wr_total wr_report_posting_total(const struct wr_report *report, enum wr_post_status status);

/* report_payout.c: each adds members to an open object. The first two, only if there are any. */
void wr_report_put_advice(struct wr_buffer *out, const struct wr_report *report, size_t payout);
void wr_report_put_posting(struct wr_buffer *out, const struct wr_report *report, size_t payout);
void wr_report_put_payout(struct wr_buffer *out, const struct wr_report *report, size_t payout);
void wr_report_put_space(struct wr_buffer *out, const struct wr_space *space);
void wr_report_put_money(struct wr_buffer *out, const struct wr_report *report, const char *name,
			 int64_t amount);

#endif
