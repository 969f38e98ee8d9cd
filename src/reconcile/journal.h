/* The double entry for one payout. Money is in the currency's minor unit. */
#ifndef WR_RECONCILE_JOURNAL_H
#define WR_RECONCILE_JOURNAL_H

#include "base/json.h"

enum wr_account {
	WR_ACCOUNT_BANK,
	WR_ACCOUNT_FEES,
	WR_ACCOUNT_TAX,
	WR_ACCOUNT_RECEIVABLES,
	WR_ACCOUNT_COUNT
};

/* What the records of a payout add up to. */
struct wr_journal_sums {
	int64_t payout;
	int64_t gross;
	int64_t fee;
	int64_t tax;
	int64_t kept_back;
};

/* A debit is positive and a credit negative, so no account has two sides. */
struct wr_journal_entry {
	int64_t amounts[WR_ACCOUNT_COUNT];
};

/* The payout less what its records say that it should be. */
int64_t wr_journal_residual(const struct wr_journal_sums *sums);

struct wr_journal_entry wr_journal_compose(const struct wr_journal_sums *sums);

/* A new list of {account, debit} and {account, credit}, without zeros. Null if memory runs out. */
json_t *wr_journal_lines(const struct wr_journal_entry *entry);

/* WR_REFUSED unless each line is one-sided and not negative, and the lines balance. */
int wr_journal_read(struct wr_journal_entry *out, const json_t *lines);

/* Such as "Input GST". */
const char *wr_account_title(enum wr_account account, const char *currency);

/* The lines for people: titles, and amounts as wr_money_plain() has them. */
json_t *wr_journal_display(struct wr_arena *arena, const struct wr_journal_entry *entry,
			   const char *currency);

#endif
