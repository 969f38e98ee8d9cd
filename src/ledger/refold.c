#include "ledger/refold.h"

#include "ledger/keys.h"
#include "ledger/postings.h"
#include "ledger/restoration.h"
#include "ledger/reviews.h"
#include "ledger/signers.h"
#include "ledger/state.h"
#include "store/paged.h"

/* Beyond this, the state goes to a temporary file. */
#define MOST_STATE_BYTES ((size_t)28 * 1024 * 1024)

static void note_breach(struct wr_refold *refold, const struct wr_entry *entry, const char *breach)
{
	if (refold->breach != NULL)
		return;
	refold->culprit = entry->index;
	refold->breach = breach;
}

static int check_key(struct wr_refold *refold, struct wr_arena *arena, const struct wr_entry *entry)
{
	struct wr_tables tables = {refold->fold.store, arena};
	const char *breach = wr_keys_breach(&tables, entry);

	if (breach != NULL && tables.status == WR_OK)
		note_breach(refold, entry, breach);
	return tables.status;
}

static int check_decision(struct wr_refold *refold, struct wr_arena *arena,
			  const struct wr_entry *decision)
{
	struct wr_tables tables = {refold->fold.store, arena};
	const struct wr_rollout *rollout = &wr_fold_plan(&refold->fold, &tables)->rollout;
	struct wr_review review;

	if (decision->policy != wr_rollout_decider(rollout, decision->actor))
		note_breach(refold, decision, "it was decided under a policy that was not active");
	if (decision->approval != 0 &&
	    (!wr_review_get(&review, &tables, decision->approval) ||
	     wr_review_status_at(&review, decision->time, rollout->active) != WR_REVIEW_APPROVED))
		note_breach(refold, decision, "it used an approval that was not there to use");
	return tables.status;
}

static int check_signature(struct wr_refold *refold, struct wr_arena *arena,
			   const struct wr_entry *entry)
{
	struct wr_tables tables = {refold->fold.store, arena};
	const char *objection = wr_signers_objection(&tables, entry);

	if (objection != NULL)
		note_breach(refold, entry, objection);
	return tables.status;
}

static int check_unspent(struct wr_refold *refold, struct wr_arena *arena,
			 const struct wr_entry *entry)
{
	struct wr_tables tables = {refold->fold.store, arena};
	struct wr_standing standing = wr_standing_get(&tables, entry->subject);

	if (wr_standing_is_used(&standing) || wr_standing_is_void(&standing) ||
	    wr_restoration_voids(&tables, entry->subject))
		note_breach(refold, entry, "its warrant was already used or void");
	return tables.status;
}

static int check_posting(struct wr_refold *refold, struct wr_arena *arena,
			 const struct wr_entry *posting)
{
	struct wr_tables tables = {refold->fold.store, arena};
	const char *breach = wr_postings_breach(&tables, posting);

	if (breach != NULL)
		note_breach(refold, posting, breach);
	return tables.status;
}

int wr_refold_entry(struct wr_refold *refold, struct wr_arena *arena, const struct wr_entry *entry)
{
	bool ends_warrant =
		entry->kind == WR_KIND_REDEMPTION || entry->kind == WR_KIND_CANCELLATION;
	int status = refold->fold.store == NULL
			     ? wr_paged_open(&refold->fold.store, MOST_STATE_BYTES)
			     : WR_OK;
	const char *overrun = wr_tenancy_breach(&refold->tenancy, entry);

	if (overrun != NULL)
		note_breach(refold, entry, overrun);
	if (status == WR_OK && entry->role != WR_ROLE_OPERATOR)
		status = check_key(refold, arena, entry);
	if (status == WR_OK && entry->kind == WR_KIND_DECISION)
		status = check_decision(refold, arena, entry);
	if (status == WR_OK)
		status = check_signature(refold, arena, entry);
	if (status == WR_OK && entry->kind == WR_KIND_POSTING)
		status = check_posting(refold, arena, entry);
	if (status == WR_OK && ends_warrant)
		status = check_unspent(refold, arena, entry);
	return status == WR_OK ? wr_fold_entry(&refold->fold, arena, entry) : status;
}

void wr_refold_free(struct wr_refold *refold)
{
	if (refold->fold.store != NULL)
		refold->fold.store->backend->close(refold->fold.store);
	wr_fold_free(&refold->fold);
	*refold = (struct wr_refold){0};
}
