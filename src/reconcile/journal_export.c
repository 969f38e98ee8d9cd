#include "reconcile/journal_export.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/csv_write.h"
#include "base/json_shape.h"
#include "reconcile/journal.h"
#include "reconcile/money.h"

#define DATE_LENGTH 10

struct transaction {
	const json_t *posting;
	const char *date;
	const char *currency;
	bool is_reversal;
	struct wr_journal_entry entry;
};

/*
 * hledger has no escapes, and gives meaning to ; , : | ( ) [ ] and line ends. So all but letters,
 * digits and a few marks are percent-encoded, as in a URL.
 */
static void add_inert(struct wr_buffer *out, const char *text)
{
	while (text != NULL && *text != '\0') {
		int32_t code = 0;
		utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
		utf8proc_category_t category = utf8proc_category(code);
		bool is_plain =
			(category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) ||
			strchr("_-./#@+", *text) != NULL;

		for (const char *end = text + (length > 0 ? length : 1); text < end; text++) {
			if (is_plain)
				wr_buffer_char(out, *text);
			else
				wr_buffer_printf(out, "%%%02X", (unsigned char)*text);
		}
	}
}

static void add_tag(struct wr_buffer *out, const char *name, const char *value)
{
	if (value == NULL)
		return;
	wr_buffer_printf(out, "    ; %s: ", name);
	add_inert(out, value);
	wr_buffer_char(out, '\n');
}

static void add_tags(struct wr_buffer *out, const char *name, const json_t *values)
{
	for (size_t i = 0; i < json_array_size(values); i++)
		add_tag(out, name, json_string_value(json_array_get(values, i)));
}

static const char *amount_of(struct wr_buffer *out, const struct transaction *transaction,
			     int64_t minor)
{
	const char *text = wr_money_plain(out->arena, minor, transaction->currency);

	out->failed = out->failed || text == NULL;
	return text != NULL ? text : "";
}

/* Null for an erased posting. */
static const char *member_amount(struct wr_buffer *out, const struct transaction *transaction,
				 const json_t *object, const char *name)
{
	if (wr_json_get(object, name) == NULL)
		return NULL;
	return amount_of(out, transaction,
			 wr_json_integer(object, name, wr_json_count(object, name, 0)));
}

static const char *parent_of(enum wr_account account)
{
	return account == WR_ACCOUNT_FEES ? "Expenses" : "Assets";
}

/* With its decimal mark declared, hledger cannot read 1.000 dinars as a thousand. */
static void declare(struct wr_buffer *out, const char *currency)
{
	wr_buffer_printf(out, "commodity 1000.%.*s %s\n", wr_currency_places(currency), "000000",
			 currency);
	for (enum wr_account account = 0; account < WR_ACCOUNT_COUNT; account++)
		wr_buffer_printf(out, "account %s:%s\n", parent_of(account),
				 wr_account_title(account, currency));
	wr_buffer_char(out, '\n');
}

static void add_to_hledger(struct wr_buffer *out, const struct transaction *transaction)
{
	const json_t *posting = transaction->posting;
	const json_t *proof = wr_json_get(posting, "proof");
	const char *settlement = wr_json_text(posting, "settlement");

	wr_buffer_printf(out, "%s * (", transaction->date);
	add_inert(out, wr_json_text(posting, "id"));
	wr_buffer_text(out, transaction->is_reversal ? ") Reversal of payout " : ") Payout ");
	if (settlement == NULL)
		wr_buffer_text(out, "(erased)");
	add_inert(out, settlement);
	wr_buffer_char(out, '\n');
	add_tag(out, "decision", wr_json_text(posting, "decisionId"));
	add_tag(out, "utr", wr_json_text(posting, "utr"));
	add_tag(out, "rule", wr_json_text(proof, "rule"));
	add_tag(out, "residual", member_amount(out, transaction, posting, "residual"));
	add_tag(out, "tolerance", member_amount(out, transaction, proof, "tolerance"));
	add_tags(out, "order", wr_json_get(posting, "orders"));
	add_tags(out, "adjustment", wr_json_get(posting, "adjustments"));
	for (enum wr_account account = 0; account < WR_ACCOUNT_COUNT; account++) {
		const char *parent = parent_of(account);
		int64_t amount = transaction->entry.amounts[account];

		if (amount != 0)
			wr_buffer_printf(
				out, "    %s:%-*s  %14s %s\n", parent, 28 - (int)strlen(parent),
				wr_account_title(account, transaction->currency),
				amount_of(out, transaction, amount), transaction->currency);
	}
	wr_buffer_char(out, '\n');
}

static void add_number_cell(struct wr_buffer *out, const char *text)
{
	struct wr_decimal value;

	if (text != NULL && wr_decimal_parse(&value, text))
		wr_csv_decimal(out, &value);
	else
		wr_csv_text(out, NULL);
}

static void add_list_cell(struct wr_buffer *out, const json_t *ids)
{
	struct wr_buffer cell = {.arena = out->arena};

	for (size_t i = 0; i < json_array_size(ids); i++) {
		if (i > 0)
			wr_buffer_char(&cell, ' ');
		add_inert(&cell, json_string_value(json_array_get(ids, i)));
	}
	out->failed = out->failed || cell.failed;
	wr_csv_text(out, cell.data);
}

static void add_csv_row(struct wr_buffer *out, const struct transaction *transaction,
			enum wr_account account)
{
	const json_t *posting = transaction->posting;
	const json_t *proof = wr_json_get(posting, "proof");
	int64_t amount = transaction->entry.amounts[account];
	const char *size = amount_of(out, transaction, llabs(amount));
	bool cites = account == WR_ACCOUNT_RECEIVABLES;

	wr_csv_text(out, transaction->date);
	wr_csv_text(out, wr_json_text(posting, "id"));
	wr_csv_text(out, transaction->is_reversal ? "reversal" : "payout");
	wr_csv_text(out, wr_json_text(posting, "settlement"));
	wr_csv_text(out, wr_json_text(posting, "utr"));
	wr_csv_text(out, wr_account_title(account, transaction->currency));
	add_number_cell(out, amount > 0 ? size : NULL);
	add_number_cell(out, amount < 0 ? size : NULL);
	wr_csv_text(out, transaction->currency);
	add_list_cell(out, cites ? wr_json_get(posting, "orders") : NULL);
	add_list_cell(out, cites ? wr_json_get(posting, "adjustments") : NULL);
	add_number_cell(out, member_amount(out, transaction, posting, "residual"));
	add_number_cell(out, member_amount(out, transaction, proof, "tolerance"));
	wr_csv_text(out, wr_json_text(proof, "rule"));
	wr_csv_text(out, wr_json_text(posting, "decisionId"));
	wr_csv_end_row(out);
}

void wr_journal_export_start(struct wr_buffer *out, const struct wr_journal_export *export)
{
	static const char *const titles[] = {
		"date",      "entry",  "kind",     "settlement", "utr",         "account",
		"debit",     "credit", "currency", "orders",     "adjustments", "residual",
		"tolerance", "rule",   "decision", NULL,
	};

	if (export->format == WR_JOURNAL_CSV)
		wr_csv_row(out, titles);
}

static int add_transaction(struct wr_buffer *out, const struct wr_journal_export *export,
			   struct transaction *transaction, const char *time)
{
	if (time == NULL || strspn(time, "0123456789-") != DATE_LENGTH)
		return wr_fail(WR_DAMAGED, "a posting has no date");
	transaction->date = wr_arena_copy(out->arena, time, DATE_LENGTH);
	if (transaction->date == NULL)
		return wr_no_memory();
	if (export->format == WR_JOURNAL_HLEDGER)
		add_to_hledger(out, transaction);
	for (enum wr_account account = 0; account < WR_ACCOUNT_COUNT; account++) {
		if (export->format == WR_JOURNAL_CSV && transaction->entry.amounts[account] != 0)
			add_csv_row(out, transaction, account);
	}
	return wr_buffer_finish(NULL, out);
}

int wr_journal_export_add(struct wr_buffer *out, struct wr_journal_export *export,
			  const json_t *posting)
{
	const char *currency = wr_json_text(posting, "currency");
	const char *reversed = wr_json_text(posting, "reversedAt");
	struct transaction transaction = {.posting = posting, .currency = currency};

	if (currency == NULL || wr_currency_places(currency) < 0 ||
	    wr_journal_read(&transaction.entry, wr_json_get(posting, "lines")) != WR_OK)
		return wr_fail(WR_DAMAGED, "a posting has no currency, or does not balance");
	if (export->format == WR_JOURNAL_HLEDGER && strcmp(export->currency, currency) != 0)
		declare(out, currency);
	wr_currency_read(export->currency, currency);

	int status = add_transaction(out, export, &transaction, wr_json_text(posting, "date"));

	if (status != WR_OK || reversed == NULL)
		return status;
	transaction.is_reversal = true;
	for (size_t i = 0; i < WR_ACCOUNT_COUNT; i++)
		transaction.entry.amounts[i] = -transaction.entry.amounts[i];
	return add_transaction(out, export, &transaction, reversed);
}
