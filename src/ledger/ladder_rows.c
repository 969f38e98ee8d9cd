#include "ledger/ladder_rows.h"

#include <string.h>

#include "base/json_row.h"

/* Makes every amount's magnitude positive, so that it sorts as text. */
#define MAGNITUDE_BIAS 500

#define AT(member) offsetof(struct wr_ladder, member)

static const struct wr_field members[] = {
	{"approvals", WR_FIELD_INTEGER, AT(approvals), 0, WR_ALL_KINDS},
	{"cooldownEnds", WR_FIELD_INTEGER, AT(cooldown_ends), 0, WR_ALL_KINDS},
	{"earned", WR_FIELD_FLAG, AT(earned), 0, WR_ALL_KINDS},
	{"faults", WR_FIELD_INTEGER, AT(faults), 0, WR_ALL_KINDS},
	{"level", WR_FIELD_WORD, AT(level), WR_ALL_KINDS, 0, wr_level_names},
	{"pinned", WR_FIELD_FLAG, AT(pinned), 0, WR_ALL_KINDS},
	{"recorded", WR_FIELD_WORD, AT(recorded), WR_ALL_KINDS, 0, wr_level_names},
	{"seen", WR_FIELD_INTEGER, AT(seen), 0, WR_ALL_KINDS},
	{"settling", WR_FIELD_INTEGER, AT(settling), 0, WR_ALL_KINDS},
	{"streak", WR_FIELD_INTEGER, AT(streak), 0, WR_ALL_KINDS},
	{"trust", WR_FIELD_REAL, AT(trust), WR_ALL_KINDS},
};

static const struct wr_field_table fields = {members, WR_COUNT(members), sizeof(struct wr_ladder)};

const char *wr_ladder_part_space(struct wr_tables *tables, const struct wr_autonomy *autonomy,
				 enum wr_ladder_part part)
{
	static const char *const names[WR_LADDER_PARTS] = {"ladder", "trust", "levels"};

	return wr_tables_join(tables, names[part], autonomy->is_aside ? "-aside:" : ":",
			      autonomy->category);
}

const char *wr_ladder_space(struct wr_tables *tables, const struct wr_autonomy *autonomy)
{
	return wr_ladder_part_space(tables, autonomy, WR_LADDER_STANDING);
}

struct wr_ladder_rows wr_ladder_rows_of(struct wr_tables *tables,
					const struct wr_autonomy *autonomy, const char *actor)
{
	return (struct wr_ladder_rows){
		.tables = tables,
		.autonomy = autonomy,
		.space = wr_ladder_space(tables, autonomy),
		.owner = wr_tables_quote(tables, autonomy->per_actor ? actor : NULL),
	};
}

static const char *settling_queue(const struct wr_ladder_rows *rows)
{
	return wr_tables_join(rows->tables, rows->owner, "s");
}

static void settle(struct wr_ladder *ladder, const struct wr_ladder_rows *rows, int64_t now,
		   bool consume)
{
	struct wr_tables *tables = rows->tables;
	const char *queue = settling_queue(rows);

	for (struct wr_pair pair = {queue}; ladder->settling > 0; ladder->settling--) {
		pair = wr_tables_next(tables, rows->space, queue, pair.key);
		if (pair.key == NULL || wr_tables_number(tables, rows->space, pair.value) >
						now - rows->autonomy->settle)
			break;
		wr_ladder_credit(ladder, rows->autonomy);
		if (consume)
			wr_tables_put(tables, rows->space, pair.key, NULL);
	}
}

bool wr_ladder_advance(struct wr_ladder *out, const struct wr_ladder_rows *rows, int64_t now,
		       bool consume)
{
	bool has_row = wr_tables_get_fields(out, rows->tables, rows->space, rows->owner, &fields);

	if (!has_row)
		*out = wr_ladder_start(rows->autonomy);

	const struct wr_ladder before = *out;

	if (out->settling > 0)
		settle(out, rows, now, consume);
	wr_ladder_climb(out, rows->autonomy, now);
	return !has_row || out->settling != before.settling || out->level != before.level;
}

struct wr_ladder wr_ladder_load(const struct wr_ladder_rows *rows, int64_t now, bool consume)
{
	struct wr_ladder ladder;

	wr_ladder_advance(&ladder, rows, now, consume);
	return ladder;
}

void wr_ladder_drop_settling(const struct wr_ladder_rows *rows, struct wr_ladder *ladder)
{
	const char *queue = settling_queue(rows);
	struct wr_pair pair = {queue};

	while ((pair = wr_tables_next(rows->tables, rows->space, queue, pair.key)).key != NULL)
		wr_tables_put(rows->tables, rows->space, pair.key, NULL);
	ladder->settling = 0;
}

void wr_ladder_save(const struct wr_ladder_rows *rows, struct wr_ladder *ladder, int64_t now)
{
	wr_ladder_climb(ladder, rows->autonomy, now);
	wr_tables_put_fields(rows->tables, rows->space, rows->owner, &fields, ladder);
}

const char *wr_ladder_settling_key(const struct wr_ladder_rows *rows,
				   const struct wr_review *review)
{
	return wr_tables_key(rows->tables, "%s" WR_KEY_TIME "/" WR_KEY_INDEX, settling_queue(rows),
			     (long long)review->judged, (long long)review->index);
}

static const char *amounts_in(const struct wr_ladder_rows *rows, const char *currency)
{
	return wr_tables_join(rows->tables, rows->owner, "a", currency != NULL ? currency : "",
			      " ");
}

/* In the order of the amounts, so that the ceiling is the last key. */
const char *wr_ladder_amount_key(const struct wr_ladder_rows *rows, const struct wr_entry *decision,
				 int64_t review)
{
	struct wr_decimal amount = wr_tables_decimal(rows->tables, "amount", decision->amount);
	int size = wr_decimal_is_zero(&amount) ? 0 : wr_decimal_magnitude(&amount) + MAGNITUDE_BIAS;

	return wr_tables_key(rows->tables, "%s%03d%.*s/" WR_KEY_INDEX,
			     amounts_in(rows, decision->currency), size, amount.count,
			     amount.digits, (long long)review);
}

struct wr_decimal wr_ladder_ceiling(const struct wr_ladder_rows *rows, const char *currency)
{
	struct wr_pair largest = wr_tables_seek(
		rows->tables, rows->space, amounts_in(rows, currency), WR_KEY_END, WR_BACKWARD);

	return wr_tables_decimal(rows->tables, rows->space, largest.value);
}

const char *wr_ladder_recipient_key(const struct wr_ladder_rows *rows, const char *recipient)
{
	return wr_tables_join(rows->tables, rows->owner, "r", recipient);
}

json_t *wr_ladders_ceilings(struct wr_tables *tables, const struct wr_autonomy *autonomy,
			    const char *actor)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, actor);
	const char *amounts = wr_tables_key(tables, "%sa", rows.owner);
	struct wr_json_row ceilings = {json_object()};
	const char *key = wr_tables_seek(tables, rows.space, amounts, "", WR_FORWARD).key;

	while (key != NULL) {
		const char *rest = key + strlen(amounts);
		const char *currency = wr_tables_key(tables, "%.*s", (int)strcspn(rest, " "), rest);
		struct wr_decimal ceiling = wr_ladder_ceiling(&rows, currency);

		wr_json_row_text(&ceilings, currency, wr_decimal_text(tables->arena, &ceiling));
		key = wr_tables_seek(tables, rows.space, amounts,
				     wr_tables_key(tables, "%s!", currency), WR_FORWARD)
			      .key;
	}
	return wr_json_keep(tables->arena, ceilings.json);
}

const char *wr_ladders_next_actor(const char **cursor, struct wr_tables *tables,
				  const struct wr_autonomy *autonomy)
{
	const char *space = wr_ladder_space(tables, autonomy);
	const char *key = wr_tables_seek(tables, space, "", *cursor, WR_FORWARD).key;
	size_t length = 0;

	if (key == NULL)
		return NULL;

	const char *actor = wr_tables_unquote(&length, tables, key);

	*cursor = wr_tables_key(tables, "%.*s" WR_KEY_END, (int)length, key);
	return tables->status == WR_OK ? actor : NULL;
}
