/* Each payout has one hazard: something that makes real payouts hard to reconcile. */
#include <string.h>

#include "reconcile/books.h"
#include "reconcile/generate_portfolio.h"
#include "reconcile/random.h"

#define FIRST_DAY 20574 /* 2026-05-01 */
#define SMALLEST_GROSS 9900
#define LARGEST_GROSS 449999
#define MOST_ORDERS_A_PAYOUT 48

/* Places in the default terms' fees. */
enum method {
	UPI,
	NETBANKING,
	CARD,
	WALLET
};

enum hazard {
	CLEAN,
	BUNDLE_LARGE,
	MISSING_REF,
	REFUND_OFFSET,
	TIMING_GAP,
	SPLIT_ORDER,
	DUPLICATE_AMOUNT,
	ORPHAN_ORDER,
	NARRATION_GARBLE,
	CHARGEBACK_REVERSAL,
	MONTH_BOUNDARY,
	NAME_VARIANT,
	ORPHAN_SETTLEMENT,
	MIXED_METHOD,
	AMBIGUOUS_SUBSET,
};

static const struct family {
	const char *name;
	int percent;
	int fewest;
	int most;
} families[] = {
	[CLEAN] = {"clean", 30, 1, 6},
	[BUNDLE_LARGE] = {"bundle_large", 14, 20, 40},
	[MISSING_REF] = {"missing_ref", 9, 3, 12},
	[REFUND_OFFSET] = {"refund_offset", 8, 3, 12},
	[TIMING_GAP] = {"timing_gap", 6, 3, 12},
	[SPLIT_ORDER] = {"split_order", 5, 3, 12},
	[DUPLICATE_AMOUNT] = {"duplicate_amount", 5, 3, 12},
	[ORPHAN_ORDER] = {"orphan_order", 4, 3, 12},
	[NARRATION_GARBLE] = {"narration_garble", 4, 3, 12},
	[CHARGEBACK_REVERSAL] = {"chargeback_reversal", 3, 3, 12},
	[MONTH_BOUNDARY] = {"month_boundary", 3, 3, 12},
	[NAME_VARIANT] = {"name_variant", 3, 3, 12},
	[ORPHAN_SETTLEMENT] = {"orphan_settlement", 2, 3, 12},
	[MIXED_METHOD] = {"mixed_method", 2, 3, 12},
	[AMBIGUOUS_SUBSET] = {"ambiguous_subset", 2, 3, 5},
};

/* The payout being made. */
struct making {
	struct wr_portfolio *portfolio;
	const struct wr_recipe *recipe;
	enum hazard hazard;
	wr_day captured;
	struct wr_made_payout *payout;
	struct wr_made_order *members;
};

/* The bias of the remainder is below one part in a million at these ranges. */
int64_t wr_portfolio_draw(struct wr_portfolio *portfolio, int64_t low, int64_t high)
{
	uint64_t bits = wr_scramble(portfolio->random);

	portfolio->random += WR_DRAW_STEP;
	return low + (int64_t)(bits % (uint64_t)(high - low + 1));
}

static int64_t draw(const struct making *making, int64_t low, int64_t high)
{
	return wr_portfolio_draw(making->portfolio, low, high);
}

static enum hazard draw_hazard(const struct making *making)
{
	int64_t point = draw(making, 0, 99);
	enum hazard hazard = CLEAN;

	while (point >= families[hazard].percent)
		point -= families[hazard++].percent;
	return hazard;
}

static enum method draw_method(const struct making *making)
{
	int64_t point = draw(making, 0, 99);

	if (point < 55)
		return UPI;
	if (point < 80)
		return CARD;
	return point < 92 ? NETBANKING : WALLET;
}

static wr_day draw_capture_day(const struct making *making)
{
	wr_day day = FIRST_DAY + (wr_day)draw(making, 0, (int64_t)making->recipe->days - 1);
	char text[WR_DAY_SIZE];

	if (making->hazard != MONTH_BOUNDARY)
		return day;
	while (strcmp(wr_day_text(text, day) + strlen("2026-05-"), "28") != 0)
		day++;
	return day + (wr_day)draw(making, 0, 3);
}

/* Any day whose orders are between the usual lag and one more business day from being paid. */
static wr_day draw_nearby_day(const struct making *making)
{
	const struct wr_terms *terms = &wr_default_terms;
	wr_day settled = making->payout->settled;

	for (;;) {
		wr_day day = making->captured + (wr_day)draw(making, -3, 2);

		if (wr_terms_due(terms, day, terms->usual_lag) <= settled &&
		    wr_terms_due(terms, day, terms->longest_lag) >= settled &&
		    wr_terms_due(terms, day, 2) >= wr_terms_due(terms, making->captured, 1) &&
		    wr_terms_due(terms, day, 1) <= wr_terms_due(terms, making->captured, 1))
			return day;
	}
}

static int64_t net_of(const struct wr_made_order *order)
{
	struct wr_charges charges = wr_terms_charges(&wr_default_terms, order->fee, order->gross);

	return order->gross - charges.fee - charges.tax;
}

static struct wr_made_order draw_order(const struct making *making)
{
	struct wr_made_order order = {making->captured, .payout = WR_NO_RECORD};

	order.gross = draw(making, SMALLEST_GROSS, LARGEST_GROSS);
	order.fee = &wr_default_terms.fees[draw_method(making)];
	return order;
}

static void add_order(const struct making *making, struct wr_made_order order)
{
	making->portfolio->orders[making->portfolio->order_count++] = order;
}

static void add_members(const struct making *making)
{
	static const enum method turns[] = {UPI, CARD, WALLET};
	const struct family *family = &families[making->hazard];
	int64_t count = draw(making, family->fewest, family->most);

	for (int64_t i = 0; i < count; i++) {
		struct wr_made_order order = draw_order(making);

		order.payout = making->portfolio->payout_count;
		if (making->recipe->spans_days)
			order.captured = draw_nearby_day(making);
		if (making->hazard == MISSING_REF)
			order.lacks_payment_id = draw(making, 0, 99) < 60;
		if (making->hazard == MIXED_METHOD)
			order.fee = &wr_default_terms.fees[turns[i % 3]];
		if (making->hazard == DUPLICATE_AMOUNT && i < 2)
			order.fee = &wr_default_terms.fees[UPI];
		if (making->hazard == DUPLICATE_AMOUNT && i == 1)
			order.gross = making->members[0].gross;
		add_order(making, order);
		making->payout->net += net_of(&order);
	}
}

/* Unpaid orders with the same total as the payout. */
static void add_decoys(const struct making *making)
{
	int64_t left = making->payout->net;

	for (int64_t count = draw(making, 2, 4); count > 0; count--) {
		struct wr_made_order decoy = draw_order(making);
		int64_t even = left / count;

		decoy.fee = &wr_default_terms.fees[UPI];
		decoy.gross = count == 1 ? left : draw(making, even / 2, even + even / 2);
		left -= decoy.gross;
		add_order(making, decoy);
	}
}

/* An old order, paid before this portfolio begins, whose money is taken back. */
static void take_chargeback(const struct making *making)
{
	struct wr_made_order order = draw_order(making);

	order.captured -= (wr_day)draw(making, 14, 30);
	while (net_of(&order) >= making->payout->net)
		order.gross /= 2;
	making->payout->net -= net_of(&order);
	add_order(making, order);
}

static void apply_hazard(const struct making *making)
{
	struct wr_made_payout *payout = making->payout;

	if (making->hazard == REFUND_OFFSET) {
		int64_t refund = draw(making, 5000, 150000);

		payout->net -= refund < payout->net / 3 ? refund : payout->net / 3;
	} else if (making->hazard == ORPHAN_SETTLEMENT) {
		struct wr_made_order absent = {.gross = draw(making, 20000, 300000),
					       .fee = &wr_default_terms.fees[CARD]};

		payout->net += net_of(&absent);
	} else if (making->hazard == SPLIT_ORDER) {
		payout->net -= net_of(&making->members[0]) / 2;
	} else if (making->hazard == ORPHAN_ORDER) {
		add_order(making, draw_order(making));
	} else if (making->hazard == CHARGEBACK_REVERSAL) {
		take_chargeback(making);
	} else if (making->hazard == AMBIGUOUS_SUBSET) {
		add_decoys(making);
	}
}

static void add_payout(struct wr_portfolio *portfolio, const struct wr_recipe *recipe)
{
	const struct wr_terms *terms = &wr_default_terms;
	struct making making = {portfolio, recipe};

	making.hazard = draw_hazard(&making);
	making.captured = draw_capture_day(&making);
	making.members = &portfolio->orders[portfolio->order_count];
	making.payout = &portfolio->payouts[portfolio->payout_count];
	*making.payout = (struct wr_made_payout){
		.settled = wr_terms_due(terms, making.captured,
					making.hazard == TIMING_GAP ? terms->longest_lag
								    : terms->usual_lag),
		.hazard = families[making.hazard].name,
		.is_garbled = making.hazard == NARRATION_GARBLE,
	};
	add_members(&making);
	apply_hazard(&making);
	portfolio->payout_count++;
}

int wr_generate(const char *folder, const struct wr_recipe *recipe)
{
	struct wr_arena arena = {0};
	struct wr_portfolio portfolio = {&arena, recipe->seed};
	int status = WR_OK;

	portfolio.payouts = wr_arena_array(&arena, recipe->payouts, sizeof(*portfolio.payouts));
	portfolio.orders = wr_arena_array(&arena, recipe->payouts * MOST_ORDERS_A_PAYOUT,
					  sizeof(*portfolio.orders));
	if (portfolio.payouts == NULL || portfolio.orders == NULL)
		status = wr_no_memory();
	while (status == WR_OK && portfolio.payout_count < recipe->payouts)
		add_payout(&portfolio, recipe);
	if (status == WR_OK)
		status = wr_portfolio_write(&portfolio, folder);
	wr_arena_free(&arena);
	return status;
}
