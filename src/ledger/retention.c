#include "ledger/retention.h"

#include "ledger/cache.h"
#include "ledger/restoration.h"
#include "ledger/reviews.h"
#include "ledger/state.h"
#include "ledger/warrant.h"

#define SPACE "retention"
#define CLEARED "cleared"
#define SWEPT "swept"

int64_t wr_retention_cleared(struct wr_tables *tables)
{
	return wr_tables_get_number(tables, SPACE, CLEARED);
}

void wr_retention_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	wr_tables_put_number(tables, SPACE, CLEARED, entry->cleared);
	wr_tables_put_number(tables, SPACE, SWEPT, entry->swept);
}

static bool has_open_review(struct wr_tables *tables, struct wr_ledger *ledger, int64_t decision)
{
	struct wr_review review;
	int64_t policy = 0;

	if (!wr_review_get(&review, tables, decision))
		return false;
	wr_tables_note(tables, wr_ledger_active_policy(&policy, ledger));

	enum wr_review_status status = wr_review_status_at(&review, ledger->now, policy);

	return status == WR_REVIEW_PENDING || (status == WR_REVIEW_APPROVED && !review.is_sample);
}

static bool has_live_warrant(struct wr_tables *tables, const struct wr_entry *decision, int64_t now)
{
	if (decision->grant == NULL || wr_warrant_has_expired(decision, now))
		return false;

	struct wr_standing standing = wr_standing_get(tables, decision->index);

	return !wr_standing_is_used(&standing) && !wr_standing_is_void(&standing) &&
	       !wr_restoration_voids(tables, decision->index);
}

bool wr_retention_spares(struct wr_tables *tables, struct wr_ledger *ledger,
			 const struct wr_entry *entry)
{
	if (entry->kind == WR_KIND_APPROVAL)
		return has_open_review(tables, ledger, entry->subject);
	return entry->kind == WR_KIND_DECISION && (has_open_review(tables, ledger, entry->index) ||
						   has_live_warrant(tables, entry, ledger->now));
}

struct walk {
	struct wr_sweep *sweep;
	struct wr_ledger *ledger;
	int64_t until;
	int64_t read;
};

/* WR_STOP if the entry is not this batch's to deal with. */
static int consider(bool *spared, struct walk *walk, struct wr_arena *arena,
		    const struct wr_record *record)
{
	struct wr_tables tables = {walk->ledger->store, arena};
	struct wr_sweep *sweep = walk->sweep;

	if (record->entry.time > walk->until)
		return WR_STOP;
	sweep->more = sweep->due_count == WR_SWEEP_MOST_DUE || walk->read >= WR_SWEEP_MOST_READ;
	if (sweep->more)
		return WR_STOP;
	walk->read++;
	if (record->payload == NULL || !wr_entry_is_erasable(&record->entry))
		return WR_OK;

	*spared = wr_retention_spares(&tables, walk->ledger, &record->entry);
	if (!*spared)
		sweep->due[sweep->due_count++] = record->entry.index;
	return tables.status;
}

/* Goes over swept entries a second and last time, up to the first that is still in use. */
static int clear(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct walk *walk = context;
	bool spared = false;

	if (record->entry.index >= walk->sweep->swept)
		return WR_STOP;

	int status = consider(&spared, walk, arena, record);

	if (status != WR_OK || spared)
		return status != WR_OK ? status : WR_STOP;
	walk->sweep->cleared = record->entry.index + 1;
	return WR_OK;
}

static int sweep_on(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct walk *walk = context;
	struct wr_sweep *sweep = walk->sweep;
	bool spared = false;
	int status = consider(&spared, walk, arena, record);

	if (status != WR_OK)
		return status;
	sweep->spared += spared;
	sweep->swept = record->entry.index + 1;
	if (!spared && sweep->cleared == record->entry.index)
		sweep->cleared = sweep->swept;
	return WR_OK;
}

int wr_retention_plan(struct wr_sweep *out, struct wr_ledger *ledger, struct wr_arena *arena,
		      int64_t until)
{
	struct wr_tables tables = {ledger->store, arena};
	struct walk walk = {out, ledger, until};

	*out = (struct wr_sweep){.cleared = wr_retention_cleared(&tables)};
	out->swept = wr_tables_get_number(&tables, SPACE, SWEPT);

	int status = tables.status;

	if (status == WR_OK && out->cleared < out->swept)
		status = wr_ledger_scan(ledger, out->cleared, WR_FORWARD, clear, &walk);
	if (status == WR_OK && !out->more)
		status = wr_ledger_scan(ledger, out->swept, WR_FORWARD, sweep_on, &walk);
	return status;
}
