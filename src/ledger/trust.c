#include "ledger/trust.h"

#include "ledger/ladder_reach.h"
#include "ledger/ladder_rows.h"
#include "ledger/trails.h"

static const char *space_of(struct wr_tables *tables, const struct wr_autonomy *autonomy)
{
	return wr_ladder_part_space(tables, autonomy, WR_LADDER_TRUST);
}

/* Of the entries of one commit, the last counts. */
static void add_point(struct wr_tables *tables, const struct wr_autonomy *autonomy,
		      const char *actor, int64_t time)
{
	struct wr_ladder ladder = wr_ladders_view(tables, autonomy, actor, time);
	const char *owner = wr_ladder_rows_of(tables, autonomy, actor).owner;

	wr_tables_put_json(tables, space_of(tables, autonomy),
			   wr_tables_key(tables, "%s%s", owner, wr_tables_time_key(tables, time)),
			   json_pack("{s:I, s:f, s:s}", "time", (json_int_t)time, "trust",
				     ladder.trust, "level", wr_level_names[ladder.level]));
}

static void fold_change(struct wr_tables *tables, const struct wr_plan *plan,
			const struct wr_entry *change)
{
	struct wr_reach reach = wr_reach_of_level(plan, change);

	for (size_t i = 0; i < reach.count; i++) {
		add_point(tables, reach.ladders[i], change->actor, change->time);
		wr_trail_add(tables, wr_trail_of_levels(tables, reach.ladders[i], change->actor),
			     change->index);
	}
}

static void fold_judgement(struct wr_fold *fold, struct wr_tables *tables,
			   const struct wr_entry *entry)
{
	const struct wr_plan *plan = wr_fold_plan(fold, tables);
	struct wr_entry decision;

	if (plan->ladder_count + plan->aside_count == 0 ||
	    !wr_fold_read_decision(&decision, fold, tables, entry->subject))
		return;

	struct wr_reach reach = entry->kind == WR_KIND_APPROVAL
					? wr_reach_of_credit(plan, &decision)
					: wr_reach_of_fault(plan, &decision);

	for (size_t i = 0; i < reach.count; i++)
		add_point(tables, reach.ladders[i], decision.actor, entry->time);
}

void wr_trust_fold(struct wr_fold *fold, struct wr_tables *tables, const struct wr_entry *entry)
{
	enum wr_kind kind = entry->kind;

	if (kind == WR_KIND_PROMOTION || kind == WR_KIND_DEMOTION || kind == WR_KIND_OVERRIDE)
		fold_change(tables, wr_fold_plan(fold, tables), entry);
	else if (kind == WR_KIND_APPROVAL || kind == WR_KIND_REJECTION ||
		 (kind == WR_KIND_RECEIPT && entry->status == WR_REVERSED))
		fold_judgement(fold, tables, entry);
}

/* False if there is none at or beyond that time. */
static bool seek_point(struct wr_trust_point *out, const struct wr_ladder_rows *rows, int64_t time,
		       enum wr_direction direction)
{
	struct wr_tables *tables = rows->tables;
	struct wr_pair pair = wr_tables_seek(tables, rows->space, rows->owner,
					     wr_tables_time_key(tables, time), direction);
	const json_t *row = wr_tables_parse(tables, rows->space, pair.value);
	int level = wr_json_position(row, "level", wr_level_names);

	if (row != NULL && level < 0)
		wr_tables_damaged(tables, rows->space);
	if (level < 0)
		return false;
	*out = (struct wr_trust_point){
		wr_json_integer(row, "time", 0),
		json_number_value(wr_json_get(row, "trust")),
		(enum wr_level)level,
	};
	return true;
}

/* Keeps the first point, and takes the one in force at each of evenly spaced times after it. */
static void thin_out(struct wr_trust_history *history, const struct wr_ladder_rows *rows,
		     int64_t last)
{
	int64_t first = history->points[0].time;
	int64_t step = (last - first) / (WR_TRUST_POINTS - 1) + 1;
	struct wr_trust_point point;

	history->thinned = true;
	history->count = 1;
	for (int64_t i = 1; i < WR_TRUST_POINTS; i++) {
		if (seek_point(&point, rows, first + i * step, WR_BACKWARD) &&
		    point.time > history->points[history->count - 1].time)
			history->points[history->count++] = point;
	}
}

void wr_trust_read(struct wr_trust_history *out, struct wr_tables *tables,
		   const struct wr_autonomy *autonomy, const char *actor)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, actor);
	struct wr_trust_point last;
	int64_t from = 0;

	rows.space = space_of(tables, autonomy);
	out->count = 0;
	out->thinned = false;
	while (out->count < WR_TRUST_POINTS &&
	       seek_point(&out->points[out->count], &rows, from, WR_FORWARD))
		from = out->points[out->count++].time + 1;
	if (out->count == WR_TRUST_POINTS && seek_point(&last, &rows, INT64_MAX, WR_BACKWARD) &&
	    last.time >= from)
		thin_out(out, &rows, last.time);
}
