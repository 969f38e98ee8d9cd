/* What each kind of entry does to a ladder. */
#include "ledger/ladder_reach.h"
#include "ledger/ladder_rows.h"
#include "ledger/state.h"

struct wr_ladder wr_ladders_view(struct wr_tables *tables, const struct wr_autonomy *autonomy,
				 const char *actor, int64_t now)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, actor);

	return wr_ladder_load(&rows, now, false);
}

struct wr_ladder_facts wr_ladders_facts(struct wr_tables *tables,
					const struct wr_autonomy *autonomy,
					const struct wr_entry *decision,
					const struct wr_ladder *view)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, decision->actor);
	struct wr_ladder_facts facts = {.known = true, .level = view->level};

	if (view->level != WR_LEVEL_AUTO)
		return facts;
	facts.earned = view->earned;
	if (facts.earned)
		facts.ceiling = wr_ladder_ceiling(&rows, decision->currency);
	for (size_t i = 0; autonomy->recipient_ceiling && i < decision->recipients.count; i++) {
		const char *key = wr_ladder_recipient_key(&rows, decision->recipients.items[i]);

		if (wr_tables_get(tables, rows.space, key) == NULL)
			facts.new_recipient = true;
	}
	return facts;
}

/* Trust was earned with the tool as it was. Whoever changed the tool must gain nothing by that. */
void wr_ladders_fold_drift(struct wr_tables *tables, const struct wr_plan *plan,
			   const struct wr_entry *entry)
{
	if (entry->kind != WR_KIND_DRIFT)
		return;

	struct wr_reach reach = wr_reach_of_fault(plan, entry);

	for (size_t i = 0; i < reach.count; i++)
		wr_ladder_restart(tables, reach.ladders[i], entry->time, true);
}

/* Saving what has settled spares each later decision from counting it again. */
static void note_decision(struct wr_tables *tables, const struct wr_autonomy *autonomy,
			  const struct wr_entry *decision)
{
	if (!(decision->outcome.routine || autonomy->settle > 0))
		return;

	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, decision->actor);
	struct wr_ladder ladder;
	bool has_moved = wr_ladder_advance(&ladder, &rows, decision->time, true);
	bool is_seen = decision->outcome.routine && ladder.level == WR_LEVEL_REPORT_ONLY;

	if (is_seen)
		ladder.seen++;
	if (has_moved || is_seen)
		wr_ladder_save(&rows, &ladder, decision->time);
}

void wr_ladders_fold_decision(struct wr_tables *tables, const struct wr_plan *plan,
			      const struct wr_entry *decision)
{
	struct wr_reach reach = wr_reach_of_credit(plan, decision);

	for (size_t i = 0; i < reach.count; i++)
		note_decision(tables, reach.ladders[i], decision);
}

static void set_recipients(const struct wr_ladder_rows *rows, const struct wr_entry *decision,
			   bool known)
{
	for (size_t i = 0; i < decision->recipients.count; i++)
		wr_tables_put(rows->tables, rows->space,
			      wr_ladder_recipient_key(rows, decision->recipients.items[i]),
			      known ? "1" : NULL);
}

static void note_approval(struct wr_tables *tables, const struct wr_autonomy *autonomy,
			  const struct wr_entry *decision, const struct wr_review *review)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, decision->actor);

	set_recipients(&rows, decision, true);

	/* A proposal that was cut down, or was already reported as a mistake, earns nothing. */
	if (!decision->outcome.routine || review->amount != NULL || !review->careful ||
	    wr_standing_get(tables, decision->index).fault != 0)
		return;

	struct wr_ladder ladder = wr_ladder_load(&rows, review->judged, true);

	if (decision->amount != NULL)
		wr_tables_put(tables, rows.space,
			      wr_ladder_amount_key(&rows, decision, review->index),
			      decision->amount);
	if (rows.autonomy->settle == 0) {
		wr_ladder_credit(&ladder, rows.autonomy);
	} else {
		wr_tables_put_number(tables, rows.space, wr_ladder_settling_key(&rows, review),
				     review->judged);
		ladder.settling++;
	}
	wr_ladder_save(&rows, &ladder, review->judged);
}

void wr_ladders_fold_approval(struct wr_tables *tables, const struct wr_plan *plan,
			      const struct wr_entry *decision, const struct wr_review *review)
{
	struct wr_reach reach = wr_reach_of_credit(plan, decision);

	for (size_t i = 0; i < reach.count; i++)
		note_approval(tables, reach.ladders[i], decision, review);
}

/* The approvals behind a mistake no longer settle, and no longer hold the ceiling up. */
static void take_back_approvals(struct wr_ladder *ladder, const struct wr_ladder_rows *rows,
				const struct wr_entry *decision)
{
	int64_t index = decision->approval != 0 ? decision->approval : decision->review;
	struct wr_tables *tables = rows->tables;
	struct wr_review review;

	for (; index != 0 && wr_review_get(&review, tables, index); index = review.follows) {
		const char *settling = wr_ladder_settling_key(rows, &review);
		const char *amount = wr_ladder_amount_key(rows, decision, index);

		if (wr_tables_get(tables, rows->space, settling) != NULL)
			ladder->settling--;
		wr_tables_put(tables, rows->space, settling, NULL);
		wr_tables_put(tables, rows->space, amount, NULL);
	}
}

static void note_fault(struct wr_tables *tables, const struct wr_autonomy *autonomy,
		       const struct wr_entry *decision, int64_t now)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, decision->actor);
	struct wr_ladder ladder = wr_ladder_load(&rows, now, true);

	take_back_approvals(&ladder, &rows, decision);
	if (rows.autonomy->auto_after > 0)
		wr_ladder_drop_settling(&rows, &ladder); /* they belong to the run that has ended */
	set_recipients(&rows, decision, false);
	wr_ladder_fault(&ladder, rows.autonomy, now);
	wr_ladder_save(&rows, &ladder, now);
}

void wr_ladders_fold_fault(struct wr_tables *tables, const struct wr_plan *plan,
			   const struct wr_entry *decision, int64_t now)
{
	struct wr_reach reach = wr_reach_of_fault(plan, decision);

	for (size_t i = 0; i < reach.count; i++)
		note_fault(tables, reach.ladders[i], decision, now);
}

static void set_level(struct wr_tables *tables, const struct wr_autonomy *autonomy,
		      const struct wr_entry *entry)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, entry->actor);
	struct wr_ladder ladder = wr_ladder_load(&rows, entry->time, true);

	if (entry->kind == WR_KIND_OVERRIDE) {
		wr_ladder_drop_settling(&rows, &ladder);
		wr_ladder_override(&ladder, entry->to, entry->pinned);
	}
	ladder.recorded = entry->to;
	wr_ladder_save(&rows, &ladder, entry->time);
}

static void lower(struct wr_tables *tables, const struct wr_autonomy *autonomy, const char *actor,
		  const struct wr_entry *override)
{
	struct wr_ladder_rows rows = wr_ladder_rows_of(tables, autonomy, actor);
	struct wr_ladder ladder = wr_ladder_load(&rows, override->time, true);

	if (override->to <= ladder.level && override->to != WR_LEVEL_AUTO) {
		wr_ladder_drop_settling(&rows, &ladder);
		wr_ladder_override(&ladder, override->to, ladder.pinned);
	}
	if (override->pinned && override->to != WR_LEVEL_AUTO)
		ladder.pinned = true;
	wr_ladder_save(&rows, &ladder, override->time);
}

/* So that no step of a rollout, in either direction, undoes a person's restriction. */
static void lower_counterparts(struct wr_tables *tables, const struct wr_plan *plan,
			       const struct wr_autonomy *named, const struct wr_entry *override)
{
	const struct wr_autonomy *others = named->is_aside ? plan->ladders : plan->aside;
	size_t count = named->is_aside ? plan->ladder_count : plan->aside_count;

	for (const struct wr_autonomy *other = others; count > 0; other++, count--) {
		const char *cursor = "";
		const char *actor;

		if (!wr_ladders_overlap(named, other))
			continue;
		if (!other->per_actor || override->actor != NULL) {
			lower(tables, other, override->actor, override);
			continue;
		}
		while ((actor = wr_ladders_next_actor(&cursor, tables, other)) != NULL)
			lower(tables, other, actor, override);
	}
}

void wr_ladders_fold_level(struct wr_tables *tables, const struct wr_plan *plan,
			   const struct wr_entry *entry)
{
	struct wr_reach reach = wr_reach_of_level(plan, entry);

	for (size_t i = 0; i < reach.count; i++)
		set_level(tables, reach.ladders[i], entry);
	if (reach.count > 0 && entry->kind == WR_KIND_OVERRIDE)
		lower_counterparts(tables, plan, reach.ladders[0], entry);
}
