/*
 * The keys that a ledger's own entries name, from entry 0 through each rotation, beside the keys
 * that the auditor trusts. Start one as `{0}`, and add to `trusted` from `arena`.
 */
#ifndef WR_LEDGER_LINEAGE_H
#define WR_LEDGER_LINEAGE_H

#include "ledger/entry.h"
#include "tlog/verifiers.h"

struct wr_lineage {
	struct wr_arena arena;
	struct wr_verifiers trusted; /* grows by the handovers that its keys signed */
	struct wr_verifiers named;   /* worthless until a trusted key has signed the entries */

	/* The first entry that does not carry the line on. */
	bool is_broken;
	int64_t culprit;
};

/* A break is not an error, because the entries are not yet known to be the signed ones. */
int wr_lineage_entry(struct wr_lineage *lineage, struct wr_arena *scratch,
		     const struct wr_entry *entry);

/* The key that the entries leave in force. There is one once entry 0 has passed unbroken. */
const struct wr_verifier *wr_lineage_last(const struct wr_lineage *lineage);

#endif
