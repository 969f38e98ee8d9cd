#include "reconcile/resolution.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/file_write.h"
#include "base/folder_lock.h"
#include "base/text.h"
#include "reconcile/prove.h"
#include "reconcile/read_value.h"

enum {
	ORDER,
	GROSS,
	SETTLEMENT,
	BASIS,
	NOTE,
	AS_OF,
	COLUMN_COUNT
};

static const char *const titles[COLUMN_COUNT][2] = {
	{"order_id"}, {"gross_minor"}, {"settlement_id"}, {"basis"}, {"note"}, {"as_of"},
};

int wr_resolutions_add(struct wr_resolutions *list, struct wr_arena *arena,
		       struct wr_resolution resolution)
{
	list->items = wr_arena_extend(arena, list->items, list->count, sizeof(*list->items));
	if (list->items == NULL)
		return wr_no_memory();
	list->items[list->count++] = resolution;
	return WR_OK;
}

static int take_row(struct wr_resolutions *list, struct wr_remarks *remarks,
		    const struct wr_table_row *row)
{
	const char *const *cells = row->cells;
	struct wr_resolution resolution = {cells[ORDER], .payout = cells[SETTLEMENT],
					   .note = cells[NOTE], .line = row->line};

	if (wr_text_equal_folded(cells[BASIS], "record"))
		resolution.link = WR_LINKED_BY_RECORD;
	if (wr_text_equal_folded(cells[BASIS], "choice"))
		resolution.link = WR_LINKED_BY_CHOICE;

	if (resolution.link == WR_UNLINKED)
		wr_remark_fault(remarks, list->file, row->line, "basis must be record or choice");
	else if (!wr_text_to_count(&resolution.gross, cells[GROSS]))
		wr_remark_fault(remarks, list->file, row->line, "gross_minor must be in digits");
	else if (cells[AS_OF][0] != '\0' &&
		 wr_read_date(&resolution.as_of, cells[AS_OF], WR_DATE_ORDER_UNKNOWN) != NULL)
		wr_remark_fault(remarks, list->file, row->line, "write as_of as 2026-05-31");
	return wr_resolutions_add(list, remarks->arena, resolution);
}

int wr_resolutions_read(struct wr_resolutions *out, struct wr_remarks *remarks, const char *path)
{
	struct wr_column columns[COLUMN_COUNT];
	struct wr_table table;

	*out = (struct wr_resolutions){path};
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		columns[i] = (struct wr_column){titles[i], i < NOTE};

	int status = wr_table_read(&table, remarks, path, columns, COLUMN_COUNT);

	for (size_t i = 0; status == WR_OK && i < table.count; i++)
		status = take_row(out, remarks, &table.rows[i]);
	return status == WR_OK ? wr_remarks_status(remarks) : status;
}

int wr_resolutions_save(const struct wr_resolutions *list, struct wr_arena *arena)
{
	struct wr_buffer content = {.arena = arena};

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		wr_table_add_text(&content, titles[i][0]);
	wr_table_end_row(&content);
	for (size_t i = 0; i < list->count; i++) {
		const struct wr_resolution *item = &list->items[i];
		char day[WR_DAY_SIZE];

		wr_table_add_text(&content, item->order);
		wr_table_add_integer(&content, item->gross);
		wr_table_add_text(&content, item->payout);
		wr_table_add_text(&content,
				  item->link == WR_LINKED_BY_CHOICE ? "choice" : "record");
		wr_table_add_text(&content, item->note);
		wr_table_add_text(&content,
				  item->as_of != 0 ? wr_day_text(day, item->as_of) : NULL);
		wr_table_end_row(&content);
	}
	return wr_table_save(&content, list->file);
}

/* The lock is on the folder, since each save puts a new file in the old one's place. */
int wr_resolutions_lock(struct wr_arena *arena, const char *path)
{
	char *copy = wr_arena_string(arena, path);

	if (copy == NULL)
		return wr_no_memory();

	const char *folder = dirname(copy);

	if (access(folder, R_OK | X_OK) != 0)
		return wr_fail_on_path(path);
	return wr_folder_lock(arena, folder);
}

/* "Unpaid" was said of the payouts of its day, and a later one may yet hold the order. */
static const struct wr_payout *find_later_payout(const struct wr_books *books,
						 const struct wr_order *order, wr_day as_of)
{
	wr_day last = wr_terms_due(&books->terms, order->captured, books->terms.longest_lag);

	for (size_t i = 0; as_of != 0 && as_of < last && i < books->payout_count; i++) {
		wr_day settled = books->payouts[i].settled;

		if (settled > as_of && settled >= order->captured && settled <= last)
			return &books->payouts[i];
	}
	return NULL;
}

static bool apply(struct wr_books *books, struct wr_remarks *remarks, const char *file,
		  const struct wr_resolution *resolution)
{
	size_t place = wr_books_find_order(books, resolution->order);
	size_t payout = wr_books_find_payout(books, resolution->payout);

	if (place == WR_NO_RECORD && payout != WR_NO_RECORD)
		wr_remark_note(remarks, "%s:%zu: not used, since %.80s is not among the orders",
			       file, resolution->line, resolution->order);
	if (place == WR_NO_RECORD)
		return false;

	struct wr_order *order = &books->orders[place];

	if (order->gross != resolution->gross) {
		wr_remark_note(remarks, "%s:%zu: not used, since the amount of %s has changed",
			       file, resolution->line, order->id);
		return false;
	}
	if (order->link != WR_UNLINKED) {
		if (order->payout != payout)
			wr_remark_note(remarks, "%s:%zu: not used, since %s names another payout",
				       file, resolution->line, order->id);
		return false;
	}

	const struct wr_payout *later = find_later_payout(books, order, resolution->as_of);

	if (later != NULL) {
		wr_remark_note(remarks, "%s:%zu: not used, since %s came later and may hold %s",
			       file, resolution->line, later->id, order->id);
		return false;
	}
	if (payout == WR_NO_RECORD && resolution->payout[0] != '\0')
		wr_remark_note(remarks,
			       "%s:%zu: %s is set aside, since %.80s is not among the settlements",
			       file, resolution->line, order->id, resolution->payout);
	order->link = resolution->link;
	order->payout = payout;
	return true;
}

size_t wr_resolutions_apply(struct wr_books *books, struct wr_remarks *remarks,
			    const struct wr_resolutions *list)
{
	size_t used = 0;

	for (size_t i = 0; i < list->count; i++)
		used += apply(books, remarks, list->file, &list->items[i]);
	return used;
}

static bool is_same_set(struct wr_set one, struct wr_set other)
{
	return one.count == other.count &&
	       (one.count == 0 ||
		memcmp(one.items, other.items, one.count * sizeof(*one.items)) == 0);
}

/* The rule counts, since it decides how a proof is priced. */
static bool is_same_proof(const struct wr_payout_proof *one, const struct wr_payout_proof *other)
{
	return other != NULL && one->rule == other->rule &&
	       is_same_set(one->orders, other->orders) &&
	       is_same_set(one->adjustments, other->adjustments);
}

/* An approval covers the reason that it was given for, so an earlier reason is kept. */
static int ask_for_review(struct wr_price *price, struct wr_arena *arena)
{
	static const char typed[] = "It rests on a record that was typed into the resolutions.";

	price->why = price->action == WR_POSTING_AUTO
			     ? typed
			     : wr_arena_printf(arena, "%s %s", typed, price->why);
	price->action = WR_POSTING_REVIEW;
	return price->why == NULL ? wr_no_memory() : WR_OK;
}

int wr_resolutions_send_to_review(struct wr_payout_findings *findings, struct wr_arena *arena,
				  const struct wr_books *unresolved)
{
	struct wr_arena scratch = {0};
	struct wr_payout_findings unaided;
	int status = wr_prove_payouts(&unaided, &scratch, unresolved, NULL);

	for (size_t i = 0; status == WR_OK && i < findings->count; i++) {
		struct wr_payout_finding *finding = &findings->items[i];
		const struct wr_payout_proof *proof = finding->proof;

		/* One that rests on a choice is priced for review already, and says so. */
		if (proof != NULL && finding->price.action != WR_POSTING_BLOCK &&
		    (proof->assumptions & WR_ASSUMES_CHOICE) == 0 &&
		    !is_same_proof(proof, unaided.items[i].proof))
			status = ask_for_review(&finding->price, arena);
	}
	wr_arena_free(&scratch);
	return status;
}
