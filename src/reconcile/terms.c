#include "reconcile/terms.h"

#include "base/error.h"

#define WHOLE 10000 /* basis points */

static const struct wr_fee default_fees[] = {
	{"upi", 0},
	{"netbanking", 150},
	{"card", 200},
	{"wallet", 250},
};

const struct wr_terms wr_default_terms = {
	.currency = "INR",
	.fees = default_fees,
	.fee_count = WR_COUNT(default_fees),
	.tax_basis_points = 1800,
	.usual_lag = 2,
	.longest_lag = 4,
	.one_day_per_payout = true,
	.costs.review = 25000,
	.costs.error_fixed = 250000,
	.costs.error_basis_points = 3000,
	.costs.ceiling = 10000000,
};

static int64_t share(int64_t amount, int64_t basis_points)
{
	return (amount * basis_points + WHOLE / 2) / WHOLE;
}

struct wr_charges wr_terms_charges(const struct wr_terms *terms, const struct wr_fee *fee,
				   int64_t gross)
{
	int64_t charged = share(gross, fee->basis_points) + fee->fixed;

	return (struct wr_charges){charged, share(charged, terms->tax_basis_points)};
}

static bool is_business_day(const struct wr_terms *terms, wr_day day)
{
	int since_monday = (day + 3) % 7; /* 1970-01-01 was a Thursday */

	for (size_t i = 0; i < terms->holiday_count; i++) {
		if (terms->holidays[i] == day)
			return false;
	}
	return since_monday < 5;
}

wr_day wr_terms_due(const struct wr_terms *terms, wr_day captured, int lag)
{
	wr_day day = captured;

	while (lag > 0) {
		day++;
		if (is_business_day(terms, day))
			lag--;
	}
	return day;
}
