/*
 * SQLite's lock has no queue, so a busy server could shut out `key revoke` for ever. A writer
 * therefore holds the turnstile while it waits, and the server cannot start another batch first.
 */
#include <errno.h>
#include <sys/file.h>

#include "base/time.h"
#include "store/sqlite.h"

/* A batch holds the lock for about a millisecond, so SQLite's own pauses are far too long. */
static int pause_briefly(void *context, int attempt)
{
	const struct wr_sqlite *sqlite = context;

	if (wr_time_steady() >= sqlite->gives_up_at)
		return false;
	wr_time_sleep(attempt < 500 ? WR_MILLISECOND / 5 : 2 * WR_MILLISECOND);
	return true;
}

void wr_sqlite_wait_for(struct wr_sqlite *sqlite, int64_t patience)
{
	sqlite->gives_up_at = wr_time_steady() + patience;
	sqlite3_busy_handler(sqlite->database, pause_briefly, sqlite);
}

int wr_sqlite_enter_turnstile(struct wr_sqlite *sqlite)
{
	for (int attempt = 0; flock(sqlite->turnstile, LOCK_EX | LOCK_NB) != 0; attempt++) {
		if (errno != EWOULDBLOCK && errno != EINTR)
			return errno;
		if (!pause_briefly(sqlite, attempt))
			return EWOULDBLOCK;
	}
	return 0;
}

void wr_sqlite_leave_turnstile(struct wr_sqlite *sqlite)
{
	flock(sqlite->turnstile, LOCK_UN);
}
