#include "ledger/usage.h"

#include <stdlib.h>
#include <string.h>

#include "base/month.h"
#include "ledger/rollup.h"
#include "ledger/selection.h"

#define MOST_DAYS 31

int64_t wr_counts_total(const struct wr_counts *counts)
{
	int64_t total = 0;

	for (size_t i = 0; i < WR_COUNT(counts->effects); i++)
		total += counts->effects[i];
	return total;
}

/* How many entries are earlier than `time`. Time never runs backwards in a ledger. */
static int add_up_days(struct wr_month_usage *usage, struct wr_ledger *ledger, struct wr_span tail)
{
	struct wr_arena arena = {0};
	struct wr_tables tables = {ledger->store, &arena};
	struct wr_tally days[MOST_DAYS] = {0};
	int64_t start = wr_month_start(usage->month);
	size_t length = (size_t)((wr_month_start(usage->month + 1) - start) / WR_DAY);

	wr_rollup_read(&(struct wr_periods){start, WR_DAY, days, length}, &ledger->fold, &tables,
		       tail);
	for (size_t day = 0; day < length; day++) {
		for (size_t i = 0; i < WR_COUNT(usage->counts.effects); i++)
			usage->counts.effects[i] +=
				wr_tally_number(&days[day], WR_FIGURE_EFFECT, wr_verdict_names[i]);
	}
	wr_arena_free(&arena);
	return tables.status;
}

int wr_usage_read(struct wr_month_usage *out, struct wr_ledger *ledger, struct wr_arena *arena,
		  int first, size_t count)
{
	struct wr_tables tables = {ledger->store, arena};
	struct wr_span tail = wr_block_tail(&tables, ledger->head.tree.size);
	int64_t start = 0;
	int status = tables.status;

	if (status == WR_OK)
		status = wr_ledger_count_until(&start, ledger, wr_month_start(first) - 1);
	for (size_t i = 0; status == WR_OK && i < count; i++) {
		struct wr_month_usage *usage = &out[i];

		*usage = (struct wr_month_usage){.month = first + (int)i, .first = start};
		status = wr_ledger_count_until(&usage->end, ledger,
					       wr_month_start(usage->month + 1) - 1);
		if (status == WR_OK)
			status = wr_tenancy_read(&usage->tenancy, ledger, usage->end);
		if (status == WR_OK && usage->end > usage->first)
			status = add_up_days(usage, ledger, tail);
		start = usage->end;
	}
	return status;
}

struct census {
	struct wr_arena *arena;
	int64_t end;
	json_t *places; /* in `keys`, by name */
	struct wr_key_usage *keys;
	size_t count;
};

/* No key's name is empty, so that can stand for the operator. */
static const char *label(const char *name)
{
	return name != NULL ? name : "";
}

static struct wr_key_usage *find_or_add(struct census *census, const char *name)
{
	const json_t *place = json_object_get(census->places, label(name));

	if (place != NULL)
		return &census->keys[json_integer_value(place)];

	const char *copy = wr_arena_string(census->arena, label(name));
	struct wr_key_usage *keys =
		wr_arena_extend(census->arena, census->keys, census->count, sizeof(*keys));

	if (copy == NULL || keys == NULL ||
	    json_object_set_new(census->places, copy, json_integer((json_int_t)census->count)) != 0)
		return NULL;
	census->keys = keys;
	keys[census->count] = (struct wr_key_usage){name != NULL ? copy : NULL};
	return &keys[census->count++];
}

static int count_entry(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct census *census = context;
	const struct wr_entry *entry = &record->entry;

	(void)arena;
	if (entry->index >= census->end)
		return WR_STOP;
	if (entry->kind != WR_KIND_DECISION)
		return WR_OK;

	struct wr_key_usage *key = find_or_add(census, entry->by);

	if (key == NULL)
		return wr_no_memory();
	key->counts.effects[entry->outcome.effect]++;
	return WR_OK;
}

static int by_name(const void *left, const void *right)
{
	return strcmp(label(((const struct wr_key_usage *)left)->name),
		      label(((const struct wr_key_usage *)right)->name));
}

int wr_usage_by_key(struct wr_key_usage **out, size_t *count, struct wr_ledger *ledger,
		    struct wr_arena *arena, const struct wr_month_usage *usage)
{
	struct census census = {arena, usage->end, wr_json_keep(arena, json_object())};
	int status = census.places == NULL ? wr_no_memory()
					   : wr_ledger_scan(ledger, usage->first, WR_FORWARD,
							    count_entry, &census);

	if (census.count > 0)
		qsort(census.keys, census.count, sizeof(*census.keys), by_name);
	*out = census.keys;
	*count = census.count;
	return status;
}
