/* A merchant's settings, then each of its sheets in the order of wr_sheet_names. */
#include "harness.h"
#include "reconcile/read.h"

static void check_books(const struct wr_books *books)
{
	for (size_t i = 0; i < books->order_count; i++) {
		const struct wr_order *order = &books->orders[i];

		REQUIRE(wr_books_find_order(books, order->id) == i);
		REQUIRE(order->gross >= 0 && order->gross <= WR_LARGEST_AMOUNT);
		REQUIRE(order->net == order->gross - order->fee - order->tax);
		REQUIRE(order->payout == WR_NO_RECORD || order->payout < books->payout_count);
	}
	for (size_t i = 0; i < books->payout_count; i++)
		REQUIRE(wr_books_find_payout(books, books->payouts[i].id) == i);
	for (size_t i = 0; i < books->adjustment_count; i++)
		REQUIRE(books->adjustments[i].amount >= 0);
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	struct wr_remarks remarks = {arena};
	struct wr_book_files files = {0};
	struct wr_settings settings;
	struct wr_books books;
	const char *rest = input->bytes;
	const char *settings_path = fuzz_file(arena, fuzz_next_part(&rest, arena));

	if (!fuzz_accepted(wr_settings_load(&settings, arena, settings_path)))
		return;
	for (size_t i = 0; i < WR_SHEET_KIND_COUNT; i++) {
		if (i <= WR_SHEET_SETTLEMENTS || rest[0] != '\0')
			files.paths[i] = fuzz_file(arena, fuzz_next_part(&rest, arena));
	}
	if (fuzz_accepted(wr_books_read(&books, &remarks, &files, &settings)))
		check_books(&books);
}
