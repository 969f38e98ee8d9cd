#include "reconcile/journal.h"

#include <stdlib.h>

#include "base/json_shape.h"
#include "base/text.h"
#include "reconcile/money.h"

/* More than any payout's records can add up to, and few enough that four cannot overflow. */
#define LARGEST_LINE (INT64_MAX / 8)

static const char *const account_names[] = {"bank", "fees", "tax", "receivables", NULL};

int64_t wr_journal_residual(const struct wr_journal_sums *sums)
{
	return sums->payout - (sums->gross - sums->fee - sums->tax - sums->kept_back);
}

struct wr_journal_entry wr_journal_compose(const struct wr_journal_sums *sums)
{
	return (struct wr_journal_entry){{
		[WR_ACCOUNT_BANK] = sums->payout,
		[WR_ACCOUNT_FEES] = sums->fee - wr_journal_residual(sums),
		[WR_ACCOUNT_TAX] = sums->tax,
		[WR_ACCOUNT_RECEIVABLES] = sums->kept_back - sums->gross,
	}};
}

static const char *side_of(int64_t amount)
{
	return amount > 0 ? "debit" : "credit";
}

/* Takes over `line`. If memory runs out, the list is released and the result is null. */
static json_t *add_line(json_t *lines, json_t *line)
{
	if (json_array_append_new(lines, line) == 0)
		return lines;
	json_decref(lines);
	return NULL;
}

json_t *wr_journal_lines(const struct wr_journal_entry *entry)
{
	json_t *lines = json_array();

	for (size_t i = 0; i < WR_ACCOUNT_COUNT; i++) {
		int64_t amount = entry->amounts[i];

		if (amount != 0)
			lines = add_line(lines, json_pack("{s:s, s:I}", "account", account_names[i],
							  side_of(amount), llabs(amount)));
	}
	return lines;
}

static int read_line(struct wr_journal_entry *entry, const json_t *line)
{
	static const struct wr_member members[] = {
		{"account", WR_SHAPE_TEXT, true},
		{"debit", WR_SHAPE_ANY},
		{"credit", WR_SHAPE_ANY},
		{NULL},
	};
	const json_t *debit = wr_json_get(line, "debit");
	const json_t *credit = wr_json_get(line, "credit");
	int64_t amount = json_integer_value(debit != NULL ? debit : credit);
	int account = 0;
	int status = wr_json_check(line, members, "a line");

	if (status == WR_OK)
		status = wr_json_word(&account, line, "account", account_names);
	if (status != WR_OK)
		return status;
	if ((debit != NULL && credit != NULL) || entry->amounts[account] != 0)
		return wr_fail(WR_REFUSED, "the account \"%s\" has two sides or two lines",
			       account_names[account]);
	if (amount <= 0 || amount > LARGEST_LINE)
		return wr_fail(WR_REFUSED, "the line for \"%s\" needs a whole amount above zero",
			       account_names[account]);
	entry->amounts[account] = debit != NULL ? amount : -amount;
	return WR_OK;
}

int wr_journal_read(struct wr_journal_entry *out, const json_t *lines)
{
	int64_t balance = 0;
	int status = WR_OK;

	*out = (struct wr_journal_entry){0};
	for (size_t i = 0; status == WR_OK && i < json_array_size(lines); i++)
		status = read_line(out, json_array_get(lines, i));
	for (size_t i = 0; i < WR_ACCOUNT_COUNT; i++)
		balance += out->amounts[i];
	if (status == WR_OK && balance != 0)
		return wr_fail(WR_REFUSED, "the entry does not balance: it is off by %lld",
			       (long long)balance);
	return status;
}

const char *wr_account_title(enum wr_account account, const char *currency)
{
	static const char *const titles[] = {"Bank", "Payment gateway fees", "Input tax",
					     "Trade receivables"};

	return account == WR_ACCOUNT_TAX && wr_text_equal(currency, "INR") ? "Input GST"
									   : titles[account];
}

json_t *wr_journal_display(struct wr_arena *arena, const struct wr_journal_entry *entry,
			   const char *currency)
{
	json_t *lines = json_array();

	for (enum wr_account account = 0; account < WR_ACCOUNT_COUNT; account++) {
		int64_t amount = entry->amounts[account];

		if (amount == 0)
			continue;
		lines = add_line(lines,
				 json_pack("{s:s, s:s}", "account",
					   wr_account_title(account, currency), side_of(amount),
					   wr_money_plain(arena, llabs(amount), currency)));
	}
	return lines;
}
