#include "ledger/tally.h"

#include <string.h>

#include "base/currency.h"
#include "base/json_write.h"

#define FULL 400

static const char *const figure_names[] = {
	"decision",    "effect",    "shadow",     "shadowTool", "shadowReason", "reviews",
	"waits",       "lost",      "admitted",   "narrowed",   "held",         "blocked",
	"wouldNarrow", "wouldHold", "wouldBlock", NULL,
};

/* Where the total is, or where it would go. */
static bool find(size_t *place, const struct wr_tally *tally, enum wr_figure figure,
		 const char *name)
{
	size_t end = tally->count;

	for (*place = 0; *place < end;) {
		size_t middle = *place + (end - *place) / 2;
		const struct wr_tally_total *total = tally->totals[middle];
		int order = figure != total->figure ? (int)figure - (int)total->figure
						    : strcmp(name, total->name);

		if (order == 0) {
			*place = middle;
			return true;
		}
		if (order < 0)
			end = middle;
		else
			*place = middle + 1;
	}
	return false;
}

static void insert(struct wr_tally *tally, struct wr_tables *tables, size_t place,
		   struct wr_tally_total total)
{
	struct wr_tally_total *kept = wr_arena_alloc(tables->arena, sizeof(*kept));
	struct wr_tally_total **totals =
		wr_arena_extend(tables->arena, tally->totals, tally->count, sizeof(void *));

	if (kept == NULL || totals == NULL) {
		wr_tables_note(tables, wr_no_memory());
		return;
	}
	*kept = total;
	memmove(totals + place + 1, totals + place, (tally->count - place) * sizeof(void *));
	totals[place] = kept;
	*tally = (struct wr_tally){totals, tally->count + 1};
}

static bool has_room(const struct wr_tally *tally, enum wr_figure figure, const char *name)
{
	if (tally->count < FULL)
		return true;
	return figure >= WR_FIGURE_ADMITTED ? wr_currency_is_listed(name)
					    : figure != WR_FIGURE_SHADOW_TOOL;
}

static bool try_to_add(struct wr_tally *tally, struct wr_tables *tables, enum wr_figure figure,
		       const char *name, const struct wr_decimal *value)
{
	size_t place = 0;

	if (find(&place, tally, figure, name))
		return wr_decimal_add(&tally->totals[place]->value, &tally->totals[place]->value,
				      value);
	if (!has_room(tally, figure, name))
		return false;
	insert(tally, tables, place, (struct wr_tally_total){figure, name, *value});
	return true;
}

/* A sum that overflows is a loss too, since no proposal may make the fold fail. */
void wr_tally_add(struct wr_tally *tally, struct wr_tables *tables, enum wr_figure figure,
		  const char *name, const struct wr_decimal *value)
{
	static const struct wr_decimal one = {.count = 1, .digits = "1"};

	if (!try_to_add(tally, tables, figure, name, value))
		try_to_add(tally, tables, WR_FIGURE_LOST, "", &one);
}

void wr_tally_count(struct wr_tally *tally, struct wr_tables *tables, enum wr_figure figure,
		    const char *name, int64_t count)
{
	struct wr_decimal value;

	wr_decimal_from_integer(&value, count);
	wr_tally_add(tally, tables, figure, name, &value);
}

void wr_tally_merge(struct wr_tally *tally, struct wr_tables *tables, const struct wr_tally *other)
{
	for (size_t i = 0; i < other->count; i++) {
		const struct wr_tally_total *total = other->totals[i];

		wr_tally_add(tally, tables, total->figure, total->name, &total->value);
	}
}

struct wr_decimal wr_tally_value(const struct wr_tally *tally, enum wr_figure figure,
				 const char *name)
{
	size_t place = 0;

	return find(&place, tally, figure, name) ? tally->totals[place]->value
						 : (struct wr_decimal){0};
}

int64_t wr_tally_number(const struct wr_tally *tally, enum wr_figure figure, const char *name)
{
	struct wr_decimal value = wr_tally_value(tally, figure, name);
	int64_t number = 0;

	return wr_decimal_to_integer(&number, &value) ? number : 0;
}

/* A row is one flat list: a figure, a name, a value, and so on. */
struct wr_tally wr_tally_get(struct wr_tables *tables, const char *space, const char *key)
{
	const json_t *row = wr_tables_get_json(tables, space, key);
	struct wr_tally tally = {0};

	for (size_t i = 0; tables->status == WR_OK && i < json_array_size(row); i += 3) {
		const char *word = json_string_value(json_array_get(row, i));
		int figure = word == NULL ? -1 : wr_text_find(figure_names, word);
		struct wr_tally_total total = {(enum wr_figure)figure,
					       json_string_value(json_array_get(row, i + 1))};

		if (figure < 0 || total.name == NULL ||
		    !wr_json_to_decimal(&total.value, json_array_get(row, i + 2)))
			wr_tables_damaged(tables, space);
		else
			insert(&tally, tables, tally.count, total);
	}
	return tally;
}

void wr_tally_put(struct wr_tables *tables, const char *space, const char *key,
		  const struct wr_tally *tally)
{
	struct wr_buffer row = {.arena = tables->arena};

	wr_buffer_char(&row, '[');
	for (size_t i = 0; i < tally->count; i++) {
		wr_json_next(&row);
		wr_json_write_string(&row, figure_names[tally->totals[i]->figure]);
		wr_buffer_char(&row, ',');
		wr_json_write_string(&row, tally->totals[i]->name);
		wr_buffer_text(&row, ",\"");
		wr_decimal_write(&row, &tally->totals[i]->value);
		wr_buffer_char(&row, '"');
	}
	wr_buffer_char(&row, ']');
	wr_tables_note(tables, wr_buffer_finish(NULL, &row));
	wr_tables_put(tables, space, key, row.data);
}
