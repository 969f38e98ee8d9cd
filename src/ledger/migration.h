/*
 * Moving a ledger to another store under the same secret. At no moment can both copies be written:
 *
 *   1. With both heads held, the copy is made and verified, but not committed.
 *   2. The source is retired as leaving.
 *   3. The copy is committed.
 *   4. The source is retired as left.
 *
 * An interruption before 2 changes nothing. After it, running the same migration again finishes it.
 */
#ifndef WR_LEDGER_MIGRATION_H
#define WR_LEDGER_MIGRATION_H

#include "ledger/read.h"
#include "store/site.h"

struct wr_migration {
	struct wr_site from;
	struct wr_site to;
	const char *tenant;
	struct wr_progress progress;
};

struct wr_migrated {
	bool earlier;            /* it had left already, and nothing was done */
	const char *destination; /* for people */
	const char *origin;
	struct wr_checkpoint checkpoint;
};

/*
 * WR_REFUSED if the destination has a ledger, unless that is the copy which this one left behind
 * there. A source that does not verify is WR_DAMAGED.
 */
int wr_migrate(struct wr_migrated *out, struct wr_arena *arena,
	       const struct wr_migration *migration);

/*
 * Brings a retired copy back into use, for when the newer one is lost. It does not know what was
 * spent there, so it is marked as restored. Adds what wr_restore_mark() does to an open object.
 */
int wr_migration_revive(struct wr_buffer *report, const struct wr_site *site, const char *tenant);

#endif
