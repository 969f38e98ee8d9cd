/*
 * An erased payload stays in the files until the log has been copied into the database and
 * emptied, which no reader of an earlier snapshot allows. An erasure that meets such a reader
 * leaves a marker file, and each transaction that ends, in any process, then tries again.
 */
#include <sys/stat.h>
#include <unistd.h>

#include "base/time.h"
#include "store/sqlite.h"
#include "store/sqlite_files.h"

/* Writers wait for as long as one attempt does. */
#define ATTEMPT (WR_SECOND / 4)
#define SHORT_ATTEMPT (20 * WR_MILLISECOND)
#define PATIENCE (10 * WR_SECOND)

/* The marker goes first, so that one which another process leaves meanwhile is not lost. */
static bool purge(struct wr_sqlite *sqlite, int64_t patience)
{
	if (sqlite->purge_marker[0] == '\0')
		return true;
	unlink(sqlite->purge_marker);
	if (wr_sqlite_empty_log(sqlite, patience))
		return true;
	mknod(sqlite->purge_marker, S_IFREG | 0600, 0);
	return false;
}

static bool is_owed(const struct wr_sqlite *sqlite)
{
	return sqlite->purge_marker[0] != '\0' && access(sqlite->purge_marker, F_OK) == 0;
}

/* A reader that outlasted one attempt is a long one, and is not waited for again. */
void wr_sqlite_purge_after_erasure(struct wr_sqlite *sqlite)
{
	purge(sqlite, is_owed(sqlite) ? 0 : ATTEMPT);
}

void wr_sqlite_purge_if_owed(struct wr_sqlite *sqlite)
{
	if (is_owed(sqlite))
		purge(sqlite, 0);
}

int wr_sqlite_purge(struct wr_store *store)
{
	int64_t deadline = wr_time_steady() + PATIENCE;

	while (!purge((struct wr_sqlite *)store, SHORT_ATTEMPT)) {
		if (wr_time_steady() > deadline)
			return wr_fail(
				WR_UNAVAILABLE,
				"the erasure is recorded, but a long read, such as a backup, "
				"keeps the bytes in the files until it ends; run the "
				"command again to make sure");
		wr_time_sleep(5 * SHORT_ATTEMPT);
	}
	return WR_OK;
}
