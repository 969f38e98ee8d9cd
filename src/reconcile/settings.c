#include "reconcile/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/currency.h"
#include "base/file.h"
#include "policy/loader.h"
#include "reconcile/books.h"
#include "reconcile/read_sheet.h"

#define LARGEST_FILE (1024 * 1024)
#define MOST_METHODS 200
#define MOST_HOLIDAYS 2000
#define LONGEST_LAG 30

const char *const wr_sheet_names[] = {"orders",  "settlements", "credits",
				      "refunds", "chargebacks", NULL};
const char *const wr_cell_names[] = {"id",         "date",     "amount",    "currency",
				     "method",     "customer", "fee",       "tax",
				     "settlement", "utr",      "narration", NULL};

/* Money is in major units, as on a price list. */
static void load_money(int64_t *out, struct wr_loader *loader, const struct wr_yaml *map,
		       const char *key, const char *currency)
{
	const struct wr_yaml *node = wr_yaml_get(map, key);
	const char *text = wr_load_text(loader, node, key);
	struct wr_amount_style style = {currency, wr_currency_places(currency), true, '.'};

	if (text != NULL && (wr_read_amount(out, text, &style) != NULL || *out < 0))
		wr_load_fail(loader, node->line,
			     "%s must be an amount of %s such as 250 or 2.50, not \"%.80s\"", key,
			     currency, text);
}

/* The sign is required, since 2 could be 2%, 2 basis points or 200%. */
static void load_rate(int64_t *out, struct wr_loader *loader, const struct wr_yaml *node,
		      const char *what)
{
	const char *text = wr_load_text(loader, node, what);
	struct wr_decimal number;
	char digits[WR_DECIMAL_DIGITS];

	if (text == NULL)
		return;

	size_t length = strcspn(text, " %");
	bool is_percent = strcmp(text + length + strspn(text + length, " "), "%") == 0;

	snprintf(digits, sizeof(digits), "%.*s", (int)length, text);
	if ((is_percent || strcmp(text, "0") == 0) && wr_decimal_parse(&number, digits)) {
		wr_decimal_shift(&number, 2);
		if (wr_decimal_to_integer(out, &number) && *out >= 0 && *out <= 10000)
			return;
	}
	wr_load_fail(loader, node->line,
		     "%s must be a percentage with at most two decimals, such as 1.5%%, not "
		     "\"%.80s\"",
		     what, text);
}

static void load_currency(struct wr_terms *terms, struct wr_loader *loader,
			  const struct wr_yaml *node)
{
	const char *text = wr_load_text(loader, node, "currency");
	char *code = text != NULL ? wr_load_array(loader, WR_CURRENCY_SIZE, 1) : NULL;

	if (code == NULL)
		return;
	if (wr_currency_read(code, text) && wr_currency_places(code) >= 0)
		terms->currency = code;
	else
		wr_load_fail(loader, node->line,
			     "currency must be an ISO 4217 code such as INR, not \"%.80s\"", text);
}

static void load_fee(struct wr_fee *fee, struct wr_loader *loader, const struct wr_yaml_item *item,
		     const char *currency)
{
	static const char *const keys[] = {"rate", "fixed", NULL};

	fee->method = item->key->text;
	if (item->value->kind != WR_YAML_MAP) {
		load_rate(&fee->basis_points, loader, item->value, "a fee");
	} else if (wr_load_map(loader, item->value, "a fee", keys)) {
		load_rate(&fee->basis_points, loader, wr_yaml_get(item->value, "rate"), "rate");
		load_money(&fee->fixed, loader, item->value, "fixed", currency);
	}
}

static void load_fees(struct wr_terms *terms, struct wr_loader *loader, const struct wr_yaml *node)
{
	if (!wr_load_map(loader, node, "fees", NULL))
		return;
	if (node->count == 0 || node->count > MOST_METHODS)
		wr_load_fail(loader, node->line, "fees must list from 1 to %d methods",
			     MOST_METHODS);

	struct wr_fee *fees = wr_load_array(loader, node->count, sizeof(*fees));

	terms->fees = fees;
	terms->fee_count = 0;
	for (size_t i = 0; fees != NULL && i < node->count; i++) {
		const struct wr_yaml *key = node->items[i].key;

		if (wr_sheet_find_fee(terms, key->text) != NULL)
			wr_load_fail(loader, key->line, "\"%.80s\" has a fee already", key->text);
		load_fee(&fees[terms->fee_count++], loader, &node->items[i], terms->currency);
	}
}

static void load_days(int *out, struct wr_loader *loader, const struct wr_yaml *node)
{
	int64_t days = *out;

	wr_load_whole(&days, loader, node, "a lag");
	if (node != NULL && (days < 0 || days > LONGEST_LAG))
		wr_load_fail(loader, node->line, "a lag is from 0 to %d business days",
			     LONGEST_LAG);
	*out = loader->status == WR_OK ? (int)days : 0;
}

static void load_lag(struct wr_terms *terms, struct wr_loader *loader, const struct wr_yaml *node)
{
	static const char *const keys[] = {"usual", "longest", NULL};
	int slack = terms->longest_lag - terms->usual_lag;

	if (node == NULL || (node->kind == WR_YAML_MAP && !wr_load_map(loader, node, "lag", keys)))
		return;
	load_days(&terms->usual_lag, loader,
		  node->kind == WR_YAML_MAP ? wr_yaml_get(node, "usual") : node);
	terms->longest_lag = terms->usual_lag + slack;
	if (node->kind == WR_YAML_MAP)
		load_days(&terms->longest_lag, loader, wr_yaml_get(node, "longest"));
	if (terms->longest_lag < terms->usual_lag)
		wr_load_fail(loader, node->line, "the longest lag is shorter than the usual one");
}

static int compare_days(const void *left, const void *right)
{
	return *(const wr_day *)left - *(const wr_day *)right;
}

static void load_holidays(struct wr_settings *settings, struct wr_loader *loader,
			  const struct wr_yaml *node)
{
	size_t count = wr_load_count(node);

	if (count > MOST_HOLIDAYS)
		wr_load_fail(loader, node->line, "there may be at most %d holidays", MOST_HOLIDAYS);

	wr_day *days = count > 0 ? wr_load_array(loader, count, sizeof(*days)) : NULL;

	if (days == NULL)
		return;
	for (size_t i = 0; i < count; i++) {
		const struct wr_yaml *item = wr_load_item(node, i);
		const char *text = wr_load_text(loader, item, "a holiday");
		const char *fault =
			text ? wr_read_date(&days[i], text, settings->spelling.date_order) : NULL;

		if (fault != NULL)
			wr_load_fail(loader, item->line, "\"%.80s\" %s", text, fault);
	}
	qsort(days, count, sizeof(*days), compare_days);
	settings->terms.holidays = days;
	settings->terms.holiday_count = count;
}

static void load_costs(struct wr_terms *terms, struct wr_loader *loader, const struct wr_yaml *root)
{
	static const char *const keys[] = {"review", "error", "error_share", "ceiling", NULL};
	const struct wr_yaml *node = wr_yaml_get(root, "costs");
	struct wr_costs *costs = &terms->costs;

	/* The usual costs are in rupees. With these, every payout is reviewed. */
	if (strcmp(terms->currency, wr_default_terms.currency) != 0) {
		*costs = (struct wr_costs){.error_basis_points = costs->error_basis_points};
		for (size_t i = 0; node != NULL && keys[i] != NULL; i++) {
			if (node->kind == WR_YAML_MAP && wr_yaml_get(node, keys[i]) == NULL)
				wr_load_fail(loader, node->line, "costs in %s need `%s` too",
					     terms->currency, keys[i]);
		}
	}
	if (!wr_load_map(loader, node, "costs", keys))
		return;
	load_money(&costs->review, loader, node, "review", terms->currency);
	load_money(&costs->error_fixed, loader, node, "error", terms->currency);
	load_rate(&costs->error_basis_points, loader, wr_yaml_get(node, "error_share"),
		  "error_share");
	load_money(&costs->ceiling, loader, node, "ceiling", terms->currency);
}

/* The position of a key's word, counting from 1, or 0 if the key is absent. */
static int load_choice(struct wr_loader *loader, const struct wr_yaml *map, const char *key,
		       const char *const *words)
{
	return 1 + wr_load_word(loader, wr_yaml_get(map, key), key, words, -1);
}

static void load_spelling(struct wr_spelling *out, struct wr_loader *loader,
			  const struct wr_yaml *map)
{
	static const char *const units[] = {"major", "minor", NULL};
	static const char *const orders[] = {"day-first", "month-first", "year-first", NULL};
	static const char *const mark_names[] = {"point", "comma", NULL};
	static const char marks[] = {0, '.', ','};

	out->units = (enum wr_units)load_choice(loader, map, "units", units);
	out->date_order = (enum wr_date_order)load_choice(loader, map, "date_order", orders);
	out->decimal_mark = marks[load_choice(loader, map, "decimal_mark", mark_names)];
}

static void load_layout(struct wr_layout *out, struct wr_loader *loader, const struct wr_yaml *node,
			enum wr_sheet_kind kind)
{
	const char *keys[WR_CELL_COUNT + 4] = {"units", "date_order", "decimal_mark"};
	size_t count = 3;

	for (enum wr_cell cell = 0; cell < WR_CELL_COUNT; cell++) {
		if (wr_sheet_has(kind, cell))
			keys[count++] = wr_cell_names[cell];
	}
	if (!wr_load_map(loader, node, wr_sheet_names[kind], keys))
		return;
	load_spelling(&out->spelling, loader, node);
	for (enum wr_cell cell = 0; cell < WR_CELL_COUNT; cell++) {
		const char *key = wr_cell_names[cell];

		out->columns[cell] = wr_load_text(loader, wr_yaml_get(node, key), key);
	}
}

static void load_root(struct wr_settings *out, struct wr_loader *loader, const struct wr_yaml *root)
{
	static const char *const keys[] = {
		"currency", "fees",    "tax",         "tolerance",          "lag",    "holidays",
		"costs",    "units",   "date_order",  "decimal_mark",       "orders", "settlements",
		"credits",  "refunds", "chargebacks", "one_day_per_payout", NULL};
	struct wr_terms *terms = &out->terms;

	if (!wr_load_map(loader, root, "a settings file", keys))
		return;

	const struct wr_yaml *one_day = wr_yaml_get(root, "one_day_per_payout");

	load_currency(terms, loader, wr_yaml_get(root, "currency"));
	load_spelling(&out->spelling, loader, root);
	load_fees(terms, loader, wr_yaml_get(root, "fees"));
	load_rate(&terms->tax_basis_points, loader, wr_yaml_get(root, "tax"), "tax");
	load_money(&terms->tolerance, loader, root, "tolerance", terms->currency);
	if (terms->tolerance > WR_LARGEST_TOLERANCE)
		wr_load_fail(
			loader, wr_yaml_get(root, "tolerance")->line,
			"tolerance is for rounding, in major units such as 0.01, and may be at "
			"most %d minor units",
			WR_LARGEST_TOLERANCE);
	load_lag(terms, loader, wr_yaml_get(root, "lag"));
	load_holidays(out, loader, wr_yaml_get(root, "holidays"));
	if (one_day != NULL)
		terms->one_day_per_payout = wr_load_truth(loader, one_day, "one_day_per_payout");
	load_costs(terms, loader, root);
	for (enum wr_sheet_kind kind = 0; kind < WR_SHEET_KIND_COUNT; kind++)
		load_layout(&out->layouts[kind], loader, wr_yaml_get(root, wr_sheet_names[kind]),
			    kind);
}

int wr_settings_load(struct wr_settings *out, struct wr_arena *arena, const char *path)
{
	struct wr_loader loader = {.arena = arena, .file = path};
	const struct wr_yaml *root = NULL;
	const char *text = NULL;

	*out = (struct wr_settings){wr_default_terms};
	if (path == NULL)
		return WR_OK;
	loader.status = wr_file_read_text(&text, arena, path, LARGEST_FILE);
	if (loader.status == WR_OK)
		loader.status = wr_yaml_parse(&root, arena, path, text);
	if (loader.status == WR_OK)
		load_root(out, &loader, root);
	return loader.status;
}
