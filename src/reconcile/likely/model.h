/*
 * What payouts look like. Every figure is a count from books with a known answer, blended with a
 * broad prior, so nothing is impossible merely because it was never seen.
 */
#ifndef WR_RECONCILE_LIKELY_MODEL_H
#define WR_RECONCILE_LIKELY_MODEL_H

#include "reconcile/likely.h"

#define WR_MODEL_SIZES 256
#define WR_MODEL_DELAYS 8

/* In orders: even the quietest day runs this much risk of unpaid ones. */
#define WR_MODEL_DAY_LOAD 8.0

#define WR_MODEL_GAP_STEPS 16 /* to a mean order */
#define WR_MODEL_GAP_REACH 8  /* in mean orders, each way */
#define WR_MODEL_GAPS (2 * WR_MODEL_GAP_REACH * WR_MODEL_GAP_STEPS + 1)

enum wr_payout_kind {
	WR_ADDS_UP,
	WR_GAPPED,
	WR_SHADOWED, /* it adds up, and so do some unpaid orders of the same day: its shadow */
	WR_PAYOUT_KINDS
};

/*
 * A gap is what a payout's orders add up to, less the payout. It is measured in mean orders, so a
 * model serves any currency. A delay is the business days beyond the usual lag.
 */
struct wr_likely_model {
	bool calibrated;

	struct wr_model_sizes {
		double seen[WR_MODEL_SIZES];
		double broad;        /* the weight of the prior */
	} sizes[2][WR_PAYOUT_KINDS]; /* first by whether the payout is late */

	double delays[WR_MODEL_DELAYS]; /* counts */
	double absent;                  /* the share of payouts with no order inside their lag */

	double gaps[WR_MODEL_GAPS];
	double gap_broad;
	double gap_mean;
	double gap_variance;

	double unpaid_rate;    /* clusters of unpaid orders, for each order of a day */
	double unpaid_cluster; /* the parameter of their sizes' logarithmic distribution */
	double unpaid_broad;
};

/* That a payout has `size` orders and is of this kind, given whether it is late. */
double wr_model_size(const struct wr_likely_model *model, bool late, enum wr_payout_kind kind,
		     size_t size);

double wr_model_delay(const struct wr_likely_model *model, int delay, int longest_delay);

/* A density. */
double wr_model_gap(const struct wr_likely_model *model, double gap);

/* That `unpaid` of a day's `orders` are never paid. */
double wr_model_unpaid(const struct wr_likely_model *model, size_t unpaid, size_t orders);

/* The delay with which an order is paid on `settled`, or -1 if the terms allow none. */
int wr_model_delay_between(const struct wr_terms *terms, wr_day captured, wr_day settled);

/* lgamma() without its global variable. */
double wr_log_gamma(double value);

#endif
