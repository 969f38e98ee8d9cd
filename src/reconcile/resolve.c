#include "reconcile/resolve.h"

#include <string.h>

static int check_order(const struct wr_placement *placement, const struct wr_order *order)
{
	const struct wr_books *books = placement->books;
	size_t payout = placement->payout;
	char day[WR_DAY_SIZE];

	if (order->link != WR_UNLINKED && order->payout != payout) {
		bool is_own =
			placement->unresolved->orders[order - books->orders].link != WR_UNLINKED;

		return wr_fail(WR_REFUSED, "%s already belongs to %s, by %s", order->id,
			       order->payout != WR_NO_RECORD ? books->payouts[order->payout].id
							     : "no payout of these books",
			       is_own ? "its own row" : "a resolution; --undo that first");
	}
	if (payout != WR_NO_RECORD && order->captured > books->payouts[payout].settled)
		return wr_fail(WR_REFUSED, "%s was captured on %s, after %s was paid", order->id,
			       wr_day_text(day, order->captured), books->payouts[payout].id);
	return WR_OK;
}

static wr_day last_payout_day(const struct wr_books *books)
{
	wr_day last = 1; /* since 0 would mean for ever */

	for (size_t i = 0; i < books->payout_count; i++)
		last = books->payouts[i].settled > last ? books->payouts[i].settled : last;
	return last;
}

/* An order that is still open can have no row but an "unpaid" that has lapsed. */
static void drop_lapsed(struct wr_resolutions *list, const struct wr_order *order)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i].gross != order->gross ||
		    strcmp(list->items[i].order, order->id) != 0)
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
}

int wr_resolve_order(bool *added, struct wr_resolutions *list, struct wr_arena *arena,
		     const struct wr_placement *placement, size_t order)
{
	const struct wr_books *books = placement->books;
	const struct wr_order *placed = &books->orders[order];
	bool is_paid = placement->payout != WR_NO_RECORD;
	int status = check_order(placement, placed);

	*added = status == WR_OK && placed->link == WR_UNLINKED;
	if (!*added)
		return status;
	drop_lapsed(list, placed);
	return wr_resolutions_add(
		list, arena,
		(struct wr_resolution){
			.order = placed->id,
			.gross = placed->gross,
			.payout = is_paid ? books->payouts[placement->payout].id : "",
			.as_of = is_paid ? 0 : last_payout_day(books),
			.link = placement->link,
			.note = placement->note,
		});
}

int wr_resolve_undo(size_t *removed, struct wr_resolutions *list, const char *payout,
		    const struct wr_texts *orders)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct wr_resolution *item = &list->items[i];

		if ((payout != NULL && strcmp(item->payout, payout) != 0) ||
		    (orders->count > 0 && !wr_texts_contain(orders, item->order)))
			list->items[kept++] = *item;
	}
	*removed = list->count - kept;
	list->count = kept;
	if (*removed == 0)
		return wr_fail(WR_REFUSED, "%s has no such resolution", list->file);
	return WR_OK;
}

bool wr_proves_more(const struct wr_payout_findings *findings,
		    const struct wr_payout_findings *others, size_t payout)
{
	const struct wr_payout_proof *proof = findings->items[payout].proof;
	const struct wr_payout_proof *rival = others->items[payout].proof;

	if (proof == NULL || rival == NULL)
		return proof != NULL;
	return proof->orders.count != rival->orders.count ||
	       memcmp(proof->orders.items, rival->orders.items,
		      proof->orders.count * sizeof(size_t)) != 0;
}

/* A payout whose proof the choice contradicts, or WR_NO_RECORD. */
static size_t find_contradicted(const struct wr_books *books, size_t payout,
				const struct wr_payout_findings *before,
				const struct wr_payout_findings *after)
{
	for (size_t i = 0; i < before->count; i++) {
		const struct wr_payout_proof *proof = before->items[i].proof;

		for (size_t j = 0; proof != NULL && j < proof->orders.count; j++) {
			const struct wr_order *order = &books->orders[proof->orders.items[j]];

			if ((order->payout == payout) != (i == payout))
				return i;
		}
		if (wr_proves_more(before, after, i))
			return i;
	}
	return WR_NO_RECORD;
}

int wr_resolve_check_choice(const struct wr_books *books, size_t payout,
			    const struct wr_payout_findings *before,
			    const struct wr_payout_findings *after)
{
	const struct wr_payout_finding *finding = &after->items[payout];
	size_t contradicted = find_contradicted(books, payout, before, after);
	char texts[2][WR_MONEY_SIZE];
	size_t count = 0;
	int64_t net = 0;

	if (contradicted != WR_NO_RECORD)
		return wr_fail(WR_REFUSED,
			       "this choice goes against the proof of %s, which only the gateway's "
			       "record can overturn",
			       books->payouts[contradicted].id);
	for (size_t i = 0; i < books->order_count; i++) {
		count += books->orders[i].payout == payout;
		net += books->orders[i].payout == payout ? books->orders[i].net : 0;
	}
	if (finding->proof != NULL && finding->proof->orders.count == count)
		return WR_OK;
	if (finding->proof == NULL && net == books->payouts[payout].net)
		return wr_fail(WR_REFUSED, "these orders add up, but %s stays open: %s",
			       books->payouts[payout].id, wr_open_reason_text(finding->reason));
	return wr_fail(
		WR_REFUSED, "these orders do not add up: after fees they come to %s, and %s is %s",
		wr_money_text(texts[0], net, books->terms.currency), books->payouts[payout].id,
		wr_money_text(texts[1], books->payouts[payout].net, books->terms.currency));
}
