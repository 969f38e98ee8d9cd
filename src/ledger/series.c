#include "ledger/series.h"

#include <stdlib.h>
#include <string.h>

static const char *charges_of(struct wr_tables *tables, struct wr_series series)
{
	return wr_tables_join(tables, series.name, "+");
}

static const char *charge_key(struct wr_tables *tables, struct wr_series series,
			      const struct wr_entry *entry)
{
	return wr_tables_join(tables, series.name, "+", wr_tables_time_key(tables, entry->time),
			      "/", wr_tables_index_key(tables, entry->index));
}

static const char *node_key(struct wr_tables *tables, struct wr_series series, int64_t node)
{
	return wr_tables_join(tables, series.name, "-/", wr_tables_index_key(tables, node));
}

/* Both kinds of key end with an index. */
static int64_t index_in(const char *key)
{
	const char *slash = key == NULL ? NULL : strrchr(key, '/');

	return slash == NULL ? 0 : strtoll(slash + 1, NULL, 10);
}

static void add(struct wr_decimal *total, struct wr_tables *tables, struct wr_decimal amount)
{
	if (!wr_decimal_add(total, total, &amount) && tables->status == WR_OK)
		tables->status = wr_fail(WR_UNAVAILABLE, "a budget's running total overflowed");
}

static void put_sum(struct wr_tables *tables, struct wr_series series, const char *key,
		    const char *before, const struct wr_decimal *amount)
{
	struct wr_decimal total = wr_tables_decimal(tables, series.space, before);
	char usual[WR_DECIMAL_DIGITS];
	struct wr_buffer text = {tables->arena, usual, .capacity = sizeof(usual)};

	add(&total, tables, *amount);
	wr_decimal_write(&text, &total);
	wr_tables_note(tables, wr_buffer_finish(NULL, &text));
	wr_tables_put(tables, series.space, key, text.data);
}

/* Nodes sort after charges, so for a series that has none, this one seek is all that either needs.
 */
static struct wr_pair last_charge(int64_t *last_node, struct wr_tables *tables,
				  struct wr_series series)
{
	struct wr_pair last =
		wr_tables_seek(tables, series.space, series.name, WR_KEY_END, WR_BACKWARD);

	*last_node = 0;
	if (last.key == NULL || last.key[strlen(series.name)] == '+')
		return last;
	*last_node = index_in(last.key);
	return wr_tables_seek(tables, series.space, charges_of(tables, series), WR_KEY_END,
			      WR_BACKWARD);
}

void wr_series_charge(struct wr_tables *tables, struct wr_series series,
		      const struct wr_entry *entry, const struct wr_decimal *amount)
{
	int64_t unused;
	struct wr_pair last = last_charge(&unused, tables, series);

	put_sum(tables, series, charge_key(tables, series, entry), last.value, amount);
}

/* Node N holds the returns of the entries from N up to N plus its lowest bit. */
void wr_series_return(struct wr_tables *tables, struct wr_series series,
		      const struct wr_entry *entry, const struct wr_decimal *amount)
{
	if (wr_tables_get(tables, series.space, charge_key(tables, series, entry)) == NULL)
		return;
	for (int64_t node = entry->index; node > 0; node &= node - 1) {
		const char *key = node_key(tables, series, node);

		put_sum(tables, series, key, wr_tables_get(tables, series.space, key), amount);
	}
}

static struct wr_decimal returned_after(struct wr_tables *tables, struct wr_series series,
					int64_t index, int64_t last)
{
	struct wr_decimal total = {0};

	for (int64_t node = index + 1; node > 0 && node <= last && node < INT64_MAX / 2;
	     node += node & -node) {
		const char *value =
			wr_tables_get(tables, series.space, node_key(tables, series, node));

		if (value != NULL)
			add(&total, tables, wr_tables_decimal(tables, series.space, value));
	}
	return total;
}

struct wr_series_sum wr_series_since(struct wr_tables *tables, struct wr_series series,
				     int64_t time)
{
	int64_t last_node;
	struct wr_pair last = last_charge(&last_node, tables, series);
	struct wr_series_sum sum = {.latest = index_in(last.key)};

	if (last.key == NULL)
		return sum;

	const char *edge =
		wr_tables_join(tables, wr_tables_time_key(tables, time < 0 ? 0 : time), WR_KEY_END);
	struct wr_pair before =
		wr_tables_seek(tables, series.space, charges_of(tables, series), edge, WR_BACKWARD);

	sum.charged = wr_tables_decimal(tables, series.space, last.value);
	add(&sum.charged, tables,
	    wr_decimal_negated(wr_tables_decimal(tables, series.space, before.value)));
	sum.kept = sum.charged;
	if (last_node > 0)
		add(&sum.kept, tables,
		    wr_decimal_negated(
			    returned_after(tables, series, index_in(before.key), last_node)));
	return sum;
}

int64_t wr_series_first(struct wr_tables *tables, struct wr_series series)
{
	const char *charges = charges_of(tables, series);
	struct wr_pair first = wr_tables_seek(tables, series.space, charges, "", WR_FORWARD);

	return first.key == NULL ? 0 : strtoll(first.key + strlen(charges), NULL, 10);
}
