#include "ledger/verify.h"

#include <string.h>

#include "ledger/audit.h"

struct verification {
	struct wr_audit audit;
	struct wr_store *other; /* the side that compare_row() looks in */
	const struct wr_progress *progress;
	int64_t claimed_size;
};

static bool has_right_hashes(const struct wr_row *row, const struct wr_completed *completed)
{
	return row->hash_count == completed->count &&
	       memcmp(row->hashes, completed->hashes, completed->count * WR_HASH_SIZE) == 0;
}

static int check_row(void *context, const struct wr_row *row)
{
	struct verification *verification = context;
	struct wr_audit *audit = &verification->audit;
	int64_t index = audit->tree.size;

	wr_progress_note(verification->progress, index, verification->claimed_size);
	if (row->index != index)
		return wr_audit_blame(audit, index, "it is missing or out of order");

	int status = wr_audit_entry(audit, row->entry, row->payload);

	if (status != WR_OK)
		return status;
	if (!has_right_hashes(row, &audit->completed)) {
		/* The entry before matched its own stored hash, so any doubt falls on this one. */
		if (row->hash_count == 0 ||
		    !wr_hash_equal(&row->hashes[0], &audit->completed.hashes[0]))
			audit->doubt.problem = NULL;
		return wr_audit_blame(audit, index, "it was changed, or its stored hashes were");
	}
	return WR_OK;
}

static int check_rows(struct verification *verification, struct wr_store *store)
{
	struct wr_audit *audit = &verification->audit;
	int status =
		store->backend->row_scan(store, INT64_MIN, WR_FORWARD, check_row, verification);

	if (status == WR_DAMAGED && !audit->blamed)
		return wr_audit_blame(audit, audit->tree.size, wr_error_message());
	return status;
}

static int compare_row(void *context, const char *space, const char *key, const char *value)
{
	struct verification *verification = context;
	struct wr_store *other = verification->other;
	struct wr_arena *arena = &verification->audit.arena;
	const char *counterpart = NULL;

	wr_arena_reset(arena);

	int status = other->backend->state_get(&counterpart, other, arena, space, key);

	if (status == WR_OK && !wr_text_equal(value, counterpart)) {
		return wr_fail(WR_DAMAGED,
			       "the state table does not follow from the entries, at %s/%s", space,
			       key);
	}
	return status;
}

static int compare_state(struct verification *verification, struct wr_store *left,
			 struct wr_store *right)
{
	verification->other = right;
	return left->backend->state_scan(left, NULL, compare_row, verification);
}

static int trust_first_key(struct wr_lineage *lineage, struct wr_ledger *ledger)
{
	struct wr_signer first;
	int status = wr_ledger_signer(&first, ledger, WR_FIRST_KEY);

	if (status != WR_OK)
		return status;
	return wr_verifiers_add(&lineage->trusted, &lineage->arena, &first.verifier,
				WR_NOT_RETIRED);
}

/* Whoever stole a signing key could hand over to a key of their own, but not to the secret's. */
static int check_last_key(const struct wr_lineage *lineage, struct wr_ledger *ledger)
{
	struct wr_signer last;
	int status = wr_ledger_signer(&last, ledger, (int64_t)lineage->named.count);

	if (status == WR_OK && !wr_verifier_equal(&last.verifier, wr_lineage_last(lineage)))
		return wr_fail(WR_DAMAGED, "a rotation names a key that the secret does not give");
	return status;
}

static int check_all(struct verification *verification, struct wr_ledger *ledger, const char *saved)
{
	struct wr_audit *audit = &verification->audit;
	struct wr_checkpoint claimed = {0};
	const char *note = NULL;
	int status = wr_ledger_read_head(&note, ledger);

	if (status != WR_OK)
		return status;

	/* Only for the progress display, so a note that cannot be read does no harm here. */
	wr_checkpoint_read(&claimed, &audit->arena, ledger->keyring.signer.verifier.name, note);
	verification->claimed_size = claimed.size;

	status = trust_first_key(&audit->lineage, ledger);
	if (status == WR_OK && saved != NULL)
		status = wr_audit_expect(audit, saved);
	if (status == WR_OK)
		status = check_rows(verification, ledger->store);
	if (status == WR_OK)
		status = wr_audit_finish(audit, note);
	if (status == WR_OK)
		status = check_last_key(&audit->lineage, ledger);
	if (status == WR_OK)
		status = compare_state(verification, ledger->store, audit->refold.fold.store);
	if (status == WR_OK)
		status = compare_state(verification, audit->refold.fold.store, ledger->store);
	return status;
}

int wr_ledger_verify(struct wr_buffer *report, struct wr_ledger *ledger, const char *saved,
		     const struct wr_progress *progress)
{
	struct verification verification = {
		.audit.refold.fold.source = ledger->store,
		.progress = progress,
	};
	int status = check_all(&verification, ledger, saved);

	return wr_audit_report(report, &verification.audit, status);
}
