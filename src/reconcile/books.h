/*
 * A merchant's records, read and checked. Each list is sorted by id, so that no result depends on
 * the order of a file's rows, and records refer to each other by their place in these lists.
 */
#ifndef WR_RECONCILE_BOOKS_H
#define WR_RECONCILE_BOOKS_H

#include "base/arena.h"
#include "reconcile/money.h"
#include "reconcile/terms.h"

#define WR_NO_RECORD SIZE_MAX

/* With these, no sum of amounts and no product with a rate overflows. */
#define WR_LARGEST_AMOUNT INT64_C(1000000000000)
#define WR_MOST_RECORDS 5000000
#define WR_LARGEST_TOLERANCE 100

/* What says that an order belongs to a payout. */
enum wr_link {
	WR_UNLINKED,
	WR_LINKED_BY_RECORD, /* the gateway's own reference */
	WR_LINKED_BY_CHOICE, /* a person's choice */
};

struct wr_order {
	const char *id;
	wr_day captured;
	int64_t gross;
	int64_t fee;
	int64_t tax;
	int64_t net;
	const char *method;
	const char *customer; /* or null */

	enum wr_link link;
	size_t payout; /* WR_NO_RECORD without a link, or if it names a payout outside the books */

	bool has_stated_charges; /* its fee and tax are from its record, not from the terms */
};

/* What the bank statement says of a payout. */
enum wr_bank {
	WR_BANK_UNCHECKED, /* there is no statement */
	WR_BANK_AGREES,
	WR_BANK_MISSING,
	WR_BANK_DIFFERS, /* another amount, or more than one credit */
};

struct wr_payout {
	const char *id;
	wr_day settled;
	int64_t net;
	const char *utr;       /* or null */
	const char *credit;    /* the id of the bank's line for it, or null */
	const char *narration; /* of that line, or null */
	enum wr_bank bank;
	int64_t credited; /* by that line */
};

enum wr_adjustment_kind {
	WR_REFUND,
	WR_CHARGEBACK
};

/* Money that the gateway kept back from a payout. */
struct wr_adjustment {
	const char *id;
	enum wr_adjustment_kind kind;
	wr_day day;
	int64_t amount; /* positive */
	size_t payout;  /* WR_NO_RECORD if the record does not say */
};

struct wr_books {
	struct wr_terms terms;
	struct wr_order *orders;
	size_t order_count;
	struct wr_payout *payouts;
	size_t payout_count;
	struct wr_adjustment *adjustments;
	size_t adjustment_count;
};

/* A record's place, or WR_NO_RECORD. */
size_t wr_books_find_order(const struct wr_books *books, const char *id);
size_t wr_books_find_payout(const struct wr_books *books, const char *id);

/* Whether most payouts of the smaller books are in the others, by date and amount. */
int wr_books_overlap(bool *out, struct wr_arena *arena, const struct wr_books *left,
		     const struct wr_books *right);

/* Books whose answer is known. Only calibration and scoring read one. */
struct wr_truth {
	struct wr_books books;
	size_t *payout_of; /* for each order; WR_NO_RECORD if it was never paid */
};

#endif
