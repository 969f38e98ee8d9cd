/* Putting a backup in service. The copy and its mark share one commit. */
#ifndef WR_LEDGER_RESTORE_H
#define WR_LEDGER_RESTORE_H

#include "ledger/read.h"
#include "store/site.h"

struct wr_restore {
	struct wr_site site;
	const char *tenant;
	const char *file; /* null to mark a ledger that was put back by other means */
	bool replaces;    /* the tenant's ledger, which is first copied into the state folder */
	bool revokes_all_keys;
	bool is_trial; /* check the file and report what would be lost, but change nothing */
	struct wr_progress progress;
};

/* Writes a JSON object that says what was done. docs/backup.md lists its members. */
int wr_restore(struct wr_buffer *report, const struct wr_restore *restore);

#endif
