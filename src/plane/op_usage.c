#include "plane/op_usage.h"

#include <string.h>

#include "base/csv_write.h"
#include "base/json_write.h"
#include "base/month.h"
#include "ledger/usage.h"
#include "plane/op_tenant.h"

/* When no month is named. An earlier one can still be asked for. */
#define MOST_MONTHS 120

/* For a commit that is under way as the month ends, and for another node's slower clock. */
#define CLOSING_TIME WR_HOUR

/* Invoices are made from these, so a new column goes at the end. */
const char *const wr_usage_columns[] = {
	"tenant", "month", "decisions", "admitted",   "narrowed",  "held",   "blocked",
	"cap",    "quota", "overage",   "firstIndex", "lastIndex", "closed", NULL,
};
const char *const wr_key_usage_columns[] = {
	"tenant", "month", "key", "decisions", "admitted", "narrowed", "held", "blocked", NULL,
};

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {{"month", WR_SHAPE_TEXT}, {NULL}};

	return wr_json_check(call->input, members, "the request");
}

static int choose_month(int *out, const struct wr_ledger *ledger, const char *text)
{
	int current = wr_month_of(ledger->now);

	*out = current;
	if (text == NULL || strcmp(text, "current") == 0)
		return WR_OK;
	if (strcmp(text, "previous") == 0 && current > 0) {
		*out = current - 1;
		return WR_OK;
	}
	if (wr_month_parse(out, text))
		return WR_OK;
	return wr_fail(WR_INVALID, "a month is YYYY-MM, current or previous, not \"%.40s\"", text);
}

/* The month that was asked for, or else each one from the ledger's first to now. */
static int choose_months(int *first, size_t *count, struct wr_call *call, struct wr_ledger *ledger)
{
	const char *named = wr_json_text(call->input, "month");
	struct wr_record start;
	int status = choose_month(first, ledger, named);

	*count = 1;
	if (status != WR_OK || named != NULL)
		return status;
	status = wr_ledger_read(&start, ledger, &call->arena, 0);
	while (status == WR_OK && *first > wr_month_of(start.entry.time) && *count < MOST_MONTHS) {
		--*first;
		++*count;
	}
	return status;
}

/* An item's id is "acme/2026-12", with "/NAME" after it for a key. */
static void open_item(struct wr_buffer *out, const char *tenant, int month, const char *key)
{
	struct wr_buffer id = {.arena = out->arena};
	char name[WR_MONTH_SIZE];

	wr_buffer_printf(&id, "%s/%s", tenant, wr_month_format(name, month));
	if (key != NULL)
		wr_buffer_printf(&id, "/%s", key);
	out->failed = out->failed || id.failed;
	wr_json_next(out);
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "id", id.data);
	wr_json_put_text(out, "tenant", tenant);
	wr_json_put_text(out, "month", name);
	wr_json_put_text(out, "key", key);
}

static void put_counts(struct wr_buffer *out, const struct wr_counts *counts)
{
	wr_json_put_integer(out, "decisions", wr_counts_total(counts));
	wr_json_put_integer(out, "admitted", counts->effects[WR_ADMIT]);
	wr_json_put_integer(out, "narrowed", counts->effects[WR_NARROW]);
	wr_json_put_integer(out, "held", counts->effects[WR_REVIEW]);
	wr_json_put_integer(out, "blocked", counts->effects[WR_BLOCK]);
}

/* No entry is earlier than the one before it, so one in a later month closes this one at once. */
static bool is_closed(int month, const struct wr_ledger *ledger)
{
	int64_t end = wr_month_start(month + 1);

	return ledger->head.time >= end || ledger->now >= end + CLOSING_TIME;
}

static void put_month(struct wr_buffer *out, const char *tenant, const struct wr_month_usage *usage,
		      const struct wr_ledger *ledger)
{
	bool has_quota = usage->tenancy.cap != WR_CAP_NONE;
	int64_t left = has_quota ? usage->tenancy.quota - wr_counts_total(&usage->counts) : 0;

	open_item(out, tenant, usage->month, NULL);
	put_counts(out, &usage->counts);
	wr_put_quota(out, &usage->tenancy);
	if (has_quota)
		wr_json_put_integer(out, "remaining", left > 0 ? left : 0);
	wr_json_put_integer(out, "overage", left < 0 ? -left : 0);
	if (usage->end > usage->first) {
		wr_json_put_integer(out, "firstIndex", usage->first);
		wr_json_put_integer(out, "lastIndex", usage->end - 1);
	}
	wr_json_put_bool(out, "closed", is_closed(usage->month, ledger));
	wr_buffer_char(out, '}');
}

static int report(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_month_usage months[MOST_MONTHS];
	struct wr_buffer *out = &call->answer;
	struct wr_tenancy tenancy;
	size_t count = 0;
	int first = 0;
	int status = choose_months(&first, &count, call, ledger);

	if (status == WR_OK)
		status = wr_usage_read(months, ledger, &call->arena, first, count);
	if (status == WR_OK)
		status = wr_ledger_tenancy(&tenancy, ledger);
	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "tenant", call->tenant);
	wr_json_put_bool(out, "suspended", tenancy.suspended);
	wr_json_open(out, "months", '[');
	for (size_t i = 0; i < count; i++)
		put_month(out, call->tenant, &months[i], ledger);
	wr_buffer_char(out, ']');
	return wr_call_close_answer(call);
}

const struct wr_handler wr_usage_handler = {.parse = parse, .run = report};

static void write_cell(struct wr_buffer *out, const json_t *value)
{
	struct wr_decimal number;

	if (json_is_integer(value) && wr_json_to_decimal(&number, value))
		wr_csv_decimal(out, &number);
	else if (json_is_boolean(value))
		wr_csv_text(out, json_is_true(value) ? "true" : "false");
	else
		wr_csv_text(out, json_string_value(value));
}

void wr_usage_write_csv(struct wr_buffer *out, const json_t *items, const char *const *columns)
{
	for (size_t i = 0; i < json_array_size(items); i++) {
		for (const char *const *column = columns; *column != NULL; column++)
			write_cell(out, wr_json_get(json_array_get(items, i), *column));
		wr_csv_end_row(out);
	}
}

static int report_as_csv(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_buffer *out = &call->answer;
	json_t *answer = NULL;
	int status = report(call, ledger);

	if (status == WR_OK)
		status = wr_json_parse(&answer, &call->arena, out->data, out->length);
	if (status != WR_OK)
		return status;
	wr_buffer_truncate(out, 0);
	wr_csv_row(out, wr_usage_columns);
	wr_usage_write_csv(out, wr_json_get(answer, "months"), wr_usage_columns);
	return WR_OK;
}

const struct wr_handler wr_usage_csv_handler = {
	.form = WR_FORM_CSV,
	.parse = parse,
	.run = report_as_csv,
};

static int report_by_key(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_buffer *out = &call->answer;
	struct wr_month_usage usage;
	struct wr_key_usage *keys = NULL;
	size_t count = 0;
	int month = 0;
	int status = choose_month(&month, ledger, wr_json_text(call->input, "month"));

	if (status == WR_OK)
		status = wr_usage_read(&usage, ledger, &call->arena, month, 1);
	if (status == WR_OK)
		status = wr_usage_by_key(&keys, &count, ledger, &call->arena, &usage);
	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "tenant", call->tenant);
	wr_json_open(out, "keys", '[');
	for (size_t i = 0; i < count; i++) {
		open_item(out, call->tenant, month, keys[i].name);
		put_counts(out, &keys[i].counts);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
	return wr_call_close_answer(call);
}

const struct wr_handler wr_usage_by_key_handler = {
	.reads_all = true,
	.parse = parse,
	.run = report_by_key,
};
