/*
 * Copying the write-ahead log into the database, which SQLite calls a checkpoint.
 *
 * Before 3.51.3, a commit that restarts the log just as a copy begins makes later copies skip
 * pages, and the database is damaged ("Write-Ahead Logging", section 11, The WAL-Reset Bug). So
 * SQLite is not left to copy by itself, and a copy here runs only while nobody can write.
 */
#include "base/time.h"
#include "store/sqlite.h"

/*
 * A copy holds up the decisions behind it for as long as its distinct pages take, and most of those
 * hold new entries. A log that rewrites the same pages, as budgets do, may grow to 16 MB instead.
 */
#define MOST_NEW_ROWS 1500
#define MOST_PAGES 4000

/* The answers to a commit wait meanwhile, and the next write can make up for a miss. */
#define PATIENCE (20 * WR_MILLISECOND)

/* "WAL-mode File Format", section 2.1, The WAL-Index Header, where the count is nBackfill. */
#define INDEX_REGION 32768
#define COPIED_FRAMES_AT 96

static int note_length(void *context, sqlite3 *database, const char *name, int pages)
{
	(void)database;
	(void)name;
	((struct wr_sqlite *)context)->log_pages = pages;
	return SQLITE_OK;
}

/* This takes the place of SQLite's own hook, which is what would copy. */
void wr_sqlite_watch_log(struct wr_sqlite *sqlite)
{
	sqlite3_wal_hook(sqlite->database, note_length, sqlite);
}

/* No mode of a copy does this: each goes ahead without the write lock if it cannot get it. */
static bool outwait_writer(struct wr_sqlite *sqlite)
{
	int result = sqlite3_exec(sqlite->database, "BEGIN IMMEDIATE", NULL, NULL, NULL);

	wr_sqlite_abandon(sqlite);
	return result == SQLITE_OK;
}

/*
 * A copy that a reader cuts short counts its pages as copied, and leaves them to a later sync. If
 * that fails, the kernel may drop them and let the next sync succeed, so all are copied again.
 */
static void forget_what_was_copied(struct wr_sqlite *sqlite)
{
	sqlite3_file *file = NULL;
	volatile void *index = NULL;

	sqlite3_file_control(sqlite->database, NULL, SQLITE_FCNTL_FILE_POINTER, &file);
	if (file->pMethods->xShmMap(file, 0, INDEX_REGION, false, &index) == SQLITE_OK &&
	    index != NULL)
		((volatile uint32_t *)index)[COPIED_FRAMES_AT / sizeof(uint32_t)] = 0;
}

static bool copy(struct wr_sqlite *sqlite, int mode, int64_t patience)
{
	int result = SQLITE_BUSY;

	wr_sqlite_wait_for(sqlite, patience);
	sqlite->missed_turn = wr_sqlite_enter_turnstile(sqlite) != 0 || !outwait_writer(sqlite);
	if (!sqlite->missed_turn)
		result = sqlite3_wal_checkpoint_v2(sqlite->database, NULL, mode, NULL, NULL);
	if (result == SQLITE_OK) {
		sqlite->log_pages = 0;
		sqlite->new_rows = 0;
	} else if (result != SQLITE_BUSY) {
		forget_what_was_copied(sqlite);
	}
	wr_sqlite_leave_turnstile(sqlite);
	return result == SQLITE_OK;
}

void wr_sqlite_copy_log_if_long(struct wr_sqlite *sqlite)
{
	if (sqlite->log_pages >= MOST_PAGES ||
	    (sqlite->log_pages > 0 && sqlite->new_rows >= MOST_NEW_ROWS))
		copy(sqlite, SQLITE_CHECKPOINT_PASSIVE, PATIENCE);
}

bool wr_sqlite_empty_log(struct wr_sqlite *sqlite, int64_t patience)
{
	/* A cached page has not been scrubbed, and a later change would put it back in the log. */
	sqlite3_db_release_memory(sqlite->database);
	return copy(sqlite, SQLITE_CHECKPOINT_TRUNCATE, patience);
}
