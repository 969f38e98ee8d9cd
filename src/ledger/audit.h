/*
 * Checks a ledger's entries as they stream past, from a store or an export. It needs only the
 * verifier key. Start one as `{0}`, put what is trusted in its `lineage`, and call
 * wr_audit_report() whatever happens.
 *
 * A fault is WR_DAMAGED, and the audit remembers the first entry that it concerns.
 */
#ifndef WR_LEDGER_AUDIT_H
#define WR_LEDGER_AUDIT_H

#include "ledger/lineage.h"
#include "ledger/marks.h"
#include "ledger/refold.h"

/*
 * The last two entries disagree, so one of them is bad. The audit tries a mend, and what comes
 * next tells which: it either agrees with the mended tree or does not.
 */
struct wr_doubt {
	const char *problem; /* null while there is no doubt */
	struct wr_frontier mended;
	struct wr_hash mended_leaf;
	int64_t culprit_if_mended;
	int64_t culprit_otherwise;
};

struct wr_audit {
	struct wr_lineage lineage;
	struct wr_arena arena; /* reset for each entry */

	struct wr_frontier tree;
	struct wr_frontier earlier_tree; /* without the last entry */
	struct wr_completed completed;   /* for the last entry */
	struct wr_marks marks;
	int64_t erased;
	struct wr_refold refold;

	const char *saved_note; /* null if there is none */
	struct wr_checkpoint saved;
	bool forked;

	struct wr_doubt doubt;

	bool blamed;
	int64_t culprit;
};

/*
 * Requires the ledger to extend a checkpoint that was kept elsewhere. `saved` is a note, or a
 * proof or warrant, which each hold one. Call it before the first entry.
 */
int wr_audit_expect(struct wr_audit *audit, const char *saved);

/* What can be told of one entry alone, and so on any thread. */
struct wr_examined {
	const char *text;
	int status; /* of decoding it. What follows `problem` is set only after WR_OK */
	const char *problem;
	struct wr_entry entry;
	struct wr_hash leaf;
	bool has_payload;
	bool payload_matches;
};

/* Borrows `entry`. `payload` is null if it is missing. */
void wr_audit_examine(struct wr_examined *out, struct wr_arena *arena, const char *entry,
		      const char *payload);

/* Checks the ledger's next entry. */
int wr_audit_take(struct wr_audit *audit, const struct wr_examined *examined);

/* Both together. */
int wr_audit_entry(struct wr_audit *audit, const char *entry, const char *payload);

/* After the last entry, with the ledger's own checkpoint. */
int wr_audit_finish(struct wr_audit *audit, const char *note);

/* Reports a fault that the caller found in entry `index`. `problem` follows "entry N: ". */
int wr_audit_blame(struct wr_audit *audit, int64_t index, const char *problem);

/*
 * Releases the audit. If `status` is WR_OK or WR_DAMAGED it writes the report, with `ok`, and
 * returns WR_OK. Any other status means that the audit did not finish, and is passed on.
 */
int wr_audit_report(struct wr_buffer *out, struct wr_audit *audit, int status);

#endif
