#include "ledger/verify.h"

#include <string.h>

#include "ledger/readahead.h"

struct verification {
	struct wr_audit audit;
	const struct wr_progress *progress;
	int64_t claimed_size;
	struct wr_state_digest stored_state;
};

static bool has_right_hashes(const struct wr_row *row, const struct wr_completed *completed)
{
	return row->hash_count == completed->count &&
	       memcmp(row->hashes, completed->hashes, completed->count * WR_HASH_SIZE) == 0;
}

static int check_row(struct verification *verification, const struct wr_examined_row *next)
{
	const struct wr_row *row = &next->row;
	struct wr_audit *audit = &verification->audit;
	int64_t index = audit->tree.size;

	wr_progress_note(verification->progress, index, verification->claimed_size);
	if (row->index != index)
		return wr_audit_blame(audit, index, "it is missing or out of order");

	int status = wr_audit_take(audit, &next->examined);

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
	struct wr_readahead *readahead = NULL;
	const struct wr_examined_row *next = NULL;
	int status = wr_readahead_start(&readahead, store);

	if (status != WR_OK)
		return status;
	audit->refold.fold.source = wr_readahead_source(readahead);
	do {
		status = wr_readahead_next(&next, readahead);
		if (next != NULL)
			status = check_row(verification, next);
	} while (status == WR_OK && next != NULL);
	audit->refold.fold.source = NULL;
	wr_readahead_end(status == WR_OK ? &verification->stored_state : NULL, readahead);

	if (status == WR_DAMAGED && !audit->blamed)
		return wr_audit_blame(audit, audit->tree.size, wr_error_message());
	return status;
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
		status = wr_state_compare(ledger->store, &verification->stored_state,
					  audit->refold.fold.store);
	return status;
}

int wr_ledger_verify(struct wr_buffer *report, struct wr_ledger *ledger, const char *saved,
		     const struct wr_progress *progress)
{
	struct verification verification = {.progress = progress};
	int status = check_all(&verification, ledger, saved);

	return wr_audit_report(report, &verification.audit, status);
}
