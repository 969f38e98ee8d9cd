/* What the likely tier makes of terms, records and hard days. */
#include "reconcile/likely_fixture.h"

#include "reconcile/likely/model.h"
#include "reconcile/likely/subsets.h"

static const int64_t nets[] = {120011, 250307, 90443, 310979, 47051};

/* Orders 0 to 4, on one day. */
static void five_orders(struct fixture *f, wr_day day, int64_t scale)
{
	for (size_t i = 0; i < WR_COUNT(nets); i++)
		order(f, day, nets[i] * scale);
}

static int64_t many_orders(struct fixture *f, uint64_t *seed, wr_day day, size_t count)
{
	int64_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += f->books.orders[order(f, day, between(seed, 9900, 449999))].net;
	return total;
}

static void a_short_payout_gets_what_the_others_leave_at_any_scale(void **state)
{
	struct fixture *f = *state;

	for (int64_t scale = 1; scale <= 1000000; scale *= 1000) {
		start_books(f);
		five_orders(f, MONDAY, scale);
		payout(f, WEDNESDAY, (nets[0] + nets[1]) * scale);
		payout(f, WEDNESDAY, (nets[2] + nets[3] + nets[4] - 20000) * scale);
		surround(f, 200003 * scale);

		const struct wr_likely *guesses = guess(f);

		assert_sure(guesses[0], 0x03);
		assert_int_equal(guessed(&guesses[1]), 0x1c);
		assert_between(guesses[1].probability, 0.5, 0.95);
	}
}

static void a_holiday_and_the_lag_decide_which_days_count(void **state)
{
	static const wr_day holidays[] = {TUESDAY};
	struct fixture *f = *state;

	five_orders(f, MONDAY, 1);
	payout(f, THURSDAY, nets[0] + nets[1]);
	surround(f, 200003);
	f->books.terms.longest_lag = 2;
	assert_int_equal(guess(f)[0].order_count, 0);
	assert_between(guess(f)[0].probability, 0, 0);

	f->books.terms.holidays = holidays;
	f->books.terms.holiday_count = 1;
	assert_sure(guess(f)[0], 0x03);
}

static void a_sum_within_the_tolerance_adds_up(void **state)
{
	struct fixture *f = *state;

	five_orders(f, MONDAY, 1);
	payout(f, WEDNESDAY, nets[0] + nets[1] + 2);
	surround(f, 200003);
	assert_between(guess(f)[0].probability, 0, 0.5);
	f->books.terms.tolerance = 1;
	assert_sure(guess(f)[0], 0x03);
}

static void a_refund_record_closes_the_gap_with_or_without_a_payout(void **state)
{
	struct fixture *f = *state;

	five_orders(f, MONDAY, 1);
	payout(f, WEDNESDAY, nets[0] + nets[1] - 33333);
	surround(f, 200003);
	assert_between(guess(f)[0].probability, 0, 0.5);
	refund(f, TUESDAY, 33333, 0);
	assert_sure(guess(f)[0], 0x03);
	f->books.adjustments[0].payout = WR_NO_RECORD;
	assert_sure(guess(f)[0], 0x03);
	f->books.adjustments[0].day = THURSDAY;
	assert_between(guess(f)[0].probability, 0, 0.5);
}

static void equal_orders_share_the_probability_until_one_is_linked_elsewhere(void **state)
{
	struct fixture *f = *state;

	five_orders(f, MONDAY, 1);
	order(f, MONDAY, nets[0]);
	payout(f, WEDNESDAY, nets[0] + nets[1]);
	surround(f, 200003);
	assert_between(guess(f)[0].probability, 0.35, 0.6);
	tie(f, 0, WR_NO_RECORD, WR_LINKED_BY_RECORD);
	assert_sure(guess(f)[0], 0x22);
}

static void a_guess_holds_the_linked_orders_and_completes_them(void **state)
{
	struct fixture *f = *state;

	five_orders(f, MONDAY, 1);
	tie(f, 3, payout(f, WEDNESDAY, nets[0] + nets[3]), WR_LINKED_BY_CHOICE);
	tie(f, 4, payout(f, WEDNESDAY, nets[4]), WR_LINKED_BY_RECORD);
	surround(f, 200003);

	const struct wr_likely *guesses = guess(f);

	assert_sure(guesses[0], 0x09);
	assert_int_equal(guesses[0].orders[0], 0);
	assert_sure(guesses[1], 0x10);
}

struct progress {
	size_t done;
	size_t total;
};

static void note_progress(void *context, size_t done, size_t total)
{
	struct progress *progress = context;

	assert_true(done >= progress->done && done <= total);
	*progress = (struct progress){done, total};
}

static void a_proved_payout_is_certain_and_its_orders_are_gone(void **state)
{
	static const size_t proved_in[] = {0, WR_NO_RECORD};
	struct fixture *f = *state;
	struct progress progress = {0};
	struct wr_likely_question question = {&f->books, broad_model(f), proved_in,
					      QUICK,     note_progress,  &progress};
	struct wr_likely *guesses = NULL;

	for (size_t i = 0; i < 2; i++) {
		order(f, MONDAY, nets[0]);
		payout(f, WEDNESDAY, nets[0]);
	}
	assert_ok(wr_likely_guess(&guesses, &f->arena, &question));
	assert_int_equal(guessed(&guesses[0]), 0x1);
	assert_between(guesses[0].probability, 1, 1);
	assert_int_equal(guessed(&guesses[1]), 0x2);
	assert_true(progress.total > 0 && progress.done == progress.total);
}

static void two_large_bundles_on_one_day_cannot_be_told_apart(void **state)
{
	struct fixture *f = *state;
	uint64_t seed = 1;

	payout(f, WEDNESDAY, many_orders(f, &seed, MONDAY, 28));
	payout(f, WEDNESDAY, many_orders(f, &seed, MONDAY, 30));
	payout(f, THURSDAY, many_orders(f, &seed, TUESDAY, 300));
	surround(f, 200003);

	const struct wr_likely *guesses = guess(f);

	assert_int_equal(guesses[0].confused_with, 1);
	assert_int_equal(guesses[1].confused_with, 0);
	assert_between(guesses[0].probability, 0, 0.01);
	assert_int_equal(guesses[2].confused_with, WR_NO_RECORD);
	assert_int_equal(guesses[2].order_count, 300);
	assert_between(guesses[2].probability, 0.95, 1);
}

static void a_payout_spans_days_only_with_the_rule_off(void **state)
{
	struct fixture *f = *state;

	five_orders(f, FRIDAY, 1);
	order(f, SUNDAY, 77773);
	payout(f, TUESDAY + WEEK, nets[1] + 77773);
	surround(f, 200003);
	assert_between(guess(f)[0].probability, 0, 0.5);
	f->books.terms.one_day_per_payout = false;
	assert_sure(guess(f)[0], 0x22);
}

static void a_match_among_round_amounts_is_less_sure(void **state)
{
	struct fixture *f = *state;
	uint64_t seed = 2;

	many_orders(f, &seed, MONDAY, 40);
	payout(f, WEDNESDAY, f->books.orders[0].net + f->books.orders[1].net);
	surround(f, 200000);
	assert_sure(guess(f)[0], 0x3);

	for (size_t i = 0; i < 40; i++)
		f->books.orders[i].net = (f->books.orders[i].net / 10000 + 1) * 10000;
	f->books.payouts[0].net = f->books.orders[0].net + f->books.orders[1].net;
	assert_between(guess(f)[0].probability, 0, 0.3);
}

static void books_without_orders_or_payouts_give_no_guess(void **state)
{
	struct fixture *f = *state;

	assert_non_null(guess(f));
	payout(f, WEDNESDAY, 1000);
	payout(f, WEDNESDAY, 0);
	assert_int_equal(guess(f)[0].order_count, 0);
	assert_between(guess(f)[1].probability, 0, 0);
}

static void a_model_learns_sizes_delays_gaps_and_shadows(void **state)
{
	static size_t payout_of[ROOM];
	struct fixture *f = *state;
	const struct wr_likely_model *model = NULL;

	for (size_t i = 0; i < 200; i++) {
		wr_day day = MONDAY + WEEK * (wr_day)i;

		payout_of[order(f, day, 1000)] = i;
		payout_of[order(f, day, 1000)] = i;
		payout(f, day + (i % 2 == 0 ? 2 : 4), i % 4 == 0 ? 1500 : 2000);
		if (i % 4 == 1) {
			payout_of[order(f, day, 700)] = WR_NO_RECORD;
			payout_of[order(f, day, 1300)] = WR_NO_RECORD;
		}
	}
	assert_ok(wr_likely_learn(&model, &f->arena, &(struct wr_truth){f->books, payout_of}, 1));
	assert_true(wr_likely_is_calibrated(model));
	assert_false(wr_likely_is_calibrated(broad_model(f)));
	assert_between(wr_model_delay(model, 2, 2), 0.45, 0.5);
	assert_between(wr_model_delay(model, 1, 2), 0.001, 0.01);
	assert_between(wr_model_size(model, false, WR_GAPPED, 2), 0.45, 0.5);
	assert_between(wr_model_size(model, true, WR_SHADOWED, 2), 0.45, 0.5);
	assert_between(wr_model_size(model, true, WR_GAPPED, 2), 0.001, 0.01);
	assert_true(wr_model_gap(model, 0.5) > 50 * wr_model_gap(model, -0.5));
	assert_between(wr_model_unpaid(model, 0, 2), 0.7, 0.8);
}

static void each_subset_in_range_is_listed_once_or_the_list_is_incomplete(void **state)
{
	static struct wr_listed_subset subsets[1000];
	struct fixture *f = *state;
	int64_t amounts[12];
	struct wr_subset_tables tables = {&f->arena, amounts, WR_COUNT(amounts), 100000};
	uint64_t seed = 3;

	for (size_t i = 0; i < WR_COUNT(amounts); i++)
		amounts[i] = between(&seed, -500, 5000);
	for (size_t size = 0; size <= WR_COUNT(amounts); size++) {
		int64_t least = 2000 * (int64_t)size;
		struct wr_subset_list list = {size, least, least + 900, WR_COUNT(subsets), subsets};
		size_t expected = 0;

		for (unsigned set = 0; set < 1U << WR_COUNT(amounts); set++) {
			int64_t sum = 0;

			for (size_t i = 0; i < WR_COUNT(amounts); i++)
				sum += (set >> i & 1) * amounts[i];
			expected += (size_t)__builtin_popcount(set) == size && sum >= list.least &&
				    sum <= list.most;
		}
		assert_ok(wr_subsets_list(&list, &tables));
		assert_true(list.complete);
		assert_int_equal(list.count, expected);
		list.room = 1;
		assert_ok(wr_subsets_list(&list, &tables));
		assert_int_equal(list.complete, expected <= 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		books_test(a_short_payout_gets_what_the_others_leave_at_any_scale),
		books_test(a_holiday_and_the_lag_decide_which_days_count),
		books_test(a_sum_within_the_tolerance_adds_up),
		books_test(a_refund_record_closes_the_gap_with_or_without_a_payout),
		books_test(equal_orders_share_the_probability_until_one_is_linked_elsewhere),
		books_test(a_guess_holds_the_linked_orders_and_completes_them),
		books_test(a_proved_payout_is_certain_and_its_orders_are_gone),
		books_test(two_large_bundles_on_one_day_cannot_be_told_apart),
		books_test(a_payout_spans_days_only_with_the_rule_off),
		books_test(a_match_among_round_amounts_is_less_sure),
		books_test(books_without_orders_or_payouts_give_no_guess),
		books_test(a_model_learns_sizes_delays_gaps_and_shadows),
		books_test(each_subset_in_range_is_listed_once_or_the_list_is_incomplete),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
