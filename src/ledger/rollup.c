#include "ledger/rollup.h"

#include "base/time.h"
#include "ledger/reviews.h"

#define SPACE_HOURS "hours"
#define SPACE_DAYS "days"

const struct wr_wait_band wr_wait_bands[WR_WAIT_BANDS] = {
	{"1m", WR_MINUTE}, {"5m", 5 * WR_MINUTE}, {"15m", 15 * WR_MINUTE},
	{"1h", WR_HOUR},   {"4h", 4 * WR_HOUR},   {"longer", INT64_MAX},
};

struct hour {
	int64_t start;
	struct wr_tally tally;
};

struct rollup {
	struct wr_fold *fold;
	struct wr_tables *tables;
	struct hour *hours;
	size_t count;
	struct wr_tally nowhere; /* once memory has run out */
};

/* It lasts until the next call. */
static struct wr_tally *tally_at(struct rollup *rollup, int64_t time)
{
	int64_t start = time - time % WR_HOUR;

	for (size_t i = rollup->count; i > 0; i--) {
		if (rollup->hours[i - 1].start == start)
			return &rollup->hours[i - 1].tally;
	}

	struct hour *hours = wr_arena_extend(rollup->tables->arena, rollup->hours, rollup->count,
					     sizeof(*hours));

	if (hours == NULL) {
		wr_tables_note(rollup->tables, wr_no_memory());
		return &rollup->nowhere;
	}
	rollup->hours = hours;
	hours[rollup->count].start = start;
	return &hours[rollup->count++].tally;
}

static void count(struct rollup *rollup, const struct wr_entry *decision, enum wr_figure figure,
		  const char *name)
{
	wr_tally_count(tally_at(rollup, decision->time), rollup->tables, figure, name, 1);
}

static void add_value(struct rollup *rollup, const struct wr_entry *decision, enum wr_figure figure,
		      const char *amount, bool subtracts)
{
	if (amount == NULL || decision->currency == NULL)
		return;

	struct wr_decimal value = wr_tables_decimal(rollup->tables, "amount", amount);

	if (subtracts)
		value = wr_decimal_negated(value);
	wr_tally_add(tally_at(rollup, decision->time), rollup->tables, figure, decision->currency,
		     &value);
}

static void add_shadow(struct rollup *rollup, const struct wr_entry *decision)
{
	static const enum wr_figure figures[] = {
		[WR_NARROW] = WR_FIGURE_WOULD_NARROW,
		[WR_REVIEW] = WR_FIGURE_WOULD_HOLD,
		[WR_BLOCK] = WR_FIGURE_WOULD_BLOCK,
	};
	const struct wr_outcome *outcome = &decision->outcome;

	count(rollup, decision, WR_FIGURE_SHADOW, wr_verdict_names[outcome->verdict]);
	count(rollup, decision, WR_FIGURE_SHADOW_TOOL, decision->tool);
	for (size_t i = 0; i < outcome->reasons.count; i++)
		count(rollup, decision, WR_FIGURE_SHADOW_REASON, outcome->reasons.items[i]);
	add_value(rollup, decision, figures[outcome->verdict], decision->amount, false);
}

/* A repeat of what is waiting, or was rejected, already counts as held. */
static void add_effect(struct rollup *rollup, const struct wr_entry *decision)
{
	const char *amount = decision->amount;
	const char *granted = decision->granted_amount;

	if (wr_outcome_grants(&decision->outcome)) {
		add_value(rollup, decision, WR_FIGURE_ADMITTED, granted != NULL ? granted : amount,
			  false);
		if (granted != NULL) {
			add_value(rollup, decision, WR_FIGURE_NARROWED, amount, false);
			add_value(rollup, decision, WR_FIGURE_NARROWED, granted, true);
		}
	} else if (decision->review == decision->index) {
		count(rollup, decision, WR_FIGURE_REVIEWS, WR_OPENED);
		add_value(rollup, decision, WR_FIGURE_HELD, amount, false);
	} else if (decision->outcome.effect == WR_BLOCK &&
		   !wr_texts_contain(&decision->outcome.reasons, wr_reasons[WR_REJECTED].code)) {
		add_value(rollup, decision, WR_FIGURE_BLOCKED, amount, false);
	}
}

/* The decision that ends a review stands for its action from then on. */
static void release(struct rollup *rollup, const struct wr_entry *decision, int64_t index)
{
	struct wr_review review;
	struct wr_entry held;

	if (index != 0 && wr_review_get(&review, rollup->tables, index) &&
	    review.use == decision->index &&
	    wr_fold_read_decision(&held, rollup->fold, rollup->tables, index))
		add_value(rollup, &held, WR_FIGURE_HELD, held.amount, true);
}

static void add_decision(struct rollup *rollup, const struct wr_entry *decision)
{
	const struct wr_outcome *outcome = &decision->outcome;

	count(rollup, decision, WR_FIGURE_DECISION, wr_verdict_names[outcome->verdict]);
	count(rollup, decision, WR_FIGURE_EFFECT, wr_verdict_names[outcome->effect]);
	add_effect(rollup, decision);
	if (outcome->effect == WR_ADMIT && outcome->verdict != WR_ADMIT)
		add_shadow(rollup, decision);
	release(rollup, decision, decision->approval);
	if (decision->supersedes != decision->approval)
		release(rollup, decision, decision->supersedes);
}

static void add_verdict(struct rollup *rollup, const struct wr_entry *verdict)
{
	struct wr_entry held;
	size_t band = 0;

	if (!wr_fold_read_decision(&held, rollup->fold, rollup->tables, verdict->subject) ||
	    held.outcome.effect != WR_REVIEW)
		return;

	int64_t wait = verdict->time - held.time;

	while (wait > wr_wait_bands[band].longest)
		band++;
	count(rollup, &held, WR_FIGURE_REVIEWS,
	      verdict->kind == WR_KIND_APPROVAL ? WR_APPROVED : WR_REJECTED_REVIEWS);
	count(rollup, &held, WR_FIGURE_WAITS, wr_wait_bands[band].name);
	wr_tally_count(tally_at(rollup, held.time), rollup->tables, WR_FIGURE_REVIEWS, WR_WAITED,
		       wait / WR_MILLISECOND);
}

bool wr_entry_ends_review(const struct wr_entry *entry)
{
	return entry->kind == WR_KIND_REJECTION ||
	       (entry->kind == WR_KIND_APPROVAL && entry->approvals == 0);
}

static void add_span(struct rollup *rollup, struct wr_span span)
{
	for (size_t i = 0; i < span.count; i++) {
		if (span.entries[i].kind == WR_KIND_DECISION)
			add_decision(rollup, &span.entries[i]);
		else if (wr_entry_ends_review(&span.entries[i]))
			add_verdict(rollup, &span.entries[i]);
	}
}

static void add_to_row(struct wr_tables *tables, const char *space, int64_t start,
		       const struct wr_tally *addition)
{
	const char *key = wr_tables_time_key(tables, start);
	struct wr_tally tally = wr_tally_get(tables, space, key);

	wr_tally_merge(&tally, tables, addition);
	wr_tally_put(tables, space, key, &tally);
}

void wr_rollup_fold(struct wr_fold *fold, struct wr_tables *tables, struct wr_span block)
{
	struct rollup rollup = {fold, tables};

	add_span(&rollup, block);
	for (size_t i = 0; i < rollup.count; i++) {
		const struct hour *hour = &rollup.hours[i];

		add_to_row(tables, SPACE_HOURS, hour->start, &hour->tally);
		add_to_row(tables, SPACE_DAYS, hour->start - hour->start % WR_DAY, &hour->tally);
	}
}

static void add_to_period(const struct wr_periods *periods, struct wr_tables *tables, int64_t time,
			  const struct wr_tally *addition)
{
	size_t place = (size_t)((time - periods->start) / periods->length);

	if (time >= periods->start && place < periods->count)
		wr_tally_merge(&periods->tallies[place], tables, addition);
}

void wr_rollup_read(const struct wr_periods *periods, struct wr_fold *fold,
		    struct wr_tables *tables, struct wr_span tail)
{
	bool by_day = periods->length % WR_DAY == 0;
	int64_t end = periods->start + (int64_t)periods->count * periods->length;
	struct rollup rollup = {fold, tables};

	for (int64_t time = periods->start; time < end; time += by_day ? WR_DAY : WR_HOUR) {
		struct wr_tally row = wr_tally_get(tables, by_day ? SPACE_DAYS : SPACE_HOURS,
						   wr_tables_time_key(tables, time));

		add_to_period(periods, tables, time, &row);
	}
	add_span(&rollup, tail);
	for (size_t i = 0; i < rollup.count; i++)
		add_to_period(periods, tables, rollup.hours[i].start, &rollup.hours[i].tally);
}
