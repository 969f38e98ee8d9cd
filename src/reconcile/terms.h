/* What a merchant has agreed with its gateway. Money is in the currency's minor unit. */
#ifndef WR_RECONCILE_TERMS_H
#define WR_RECONCILE_TERMS_H

#include <stddef.h>

#include "reconcile/day.h"

struct wr_fee {
	const char *method;
	int64_t basis_points;
	int64_t fixed;
};

struct wr_costs {
	int64_t review;
	int64_t error_fixed; /* a wrong posting costs this, and a share of the payout */
	int64_t error_basis_points;
	int64_t ceiling; /* a larger payout is always reviewed */
};

struct wr_terms {
	const char *currency;
	const struct wr_fee *fees;
	size_t fee_count;
	int64_t tax_basis_points; /* on the rounded fee */
	int64_t tolerance;        /* for each order in a set */

	int usual_lag; /* business days from capture to payout */
	int longest_lag;
	const wr_day *holidays; /* ascending */
	size_t holiday_count;
	bool one_day_per_payout;

	struct wr_costs costs;
};

extern const struct wr_terms wr_default_terms;

struct wr_charges {
	int64_t fee;
	int64_t tax;
};

/* `gross` and the rates must be within the limits of reconcile/books.h. */
struct wr_charges wr_terms_charges(const struct wr_terms *terms, const struct wr_fee *fee,
				   int64_t gross);

/* The `lag`th business day after `captured`. */
wr_day wr_terms_due(const struct wr_terms *terms, wr_day captured, int lag);

#endif
