/* Opening a SQLite file, checking its format, and its transactions. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/time.h"
#include "store/sqlite.h"
#include "store/sqlite_files.h"
#include "store/sqlite_gather.h"

#define APPLICATION_ID 1465011796
#define BACKUP_APPLICATION_ID 1465011778
#define LOCK_TIMEOUT (15 * WR_SECOND)

extern const char wr_sqlite_backup[];
extern const char wr_sqlite_drop[];
extern const char wr_sqlite_queries[];
extern const char wr_sqlite_schema[];
extern const char wr_sqlite_settings[];

static const char *const query_names[WR_QUERY_COUNT] = {
	[WR_BEGIN_READ] = "begin_read",
	[WR_BEGIN_WRITE] = "begin_write",
	[WR_COMMIT] = "commit",
	[WR_ROLLBACK] = "rollback",
	[WR_FORMAT] = "format",
	[WR_HEAD_GET] = "head_get",
	[WR_HEAD_PUT] = "head_put",
	[WR_ROW_APPEND] = "row_append",
	[WR_ROW_GET] = "row_get",
	[WR_NODE_GET] = "node_get",
	[WR_SCAN_FORWARD] = "scan_forward",
	[WR_SCAN_BACKWARD] = "scan_backward",
	[WR_PAYLOAD_ERASE] = "payload_erase",
	[WR_STATE_GET] = "state_get",
	[WR_STATE_PUT] = "state_put",
	[WR_STATE_DELETE] = "state_delete",
	[WR_STATE_SEEK_FORWARD] = "state_seek_forward",
	[WR_STATE_SEEK_BACKWARD] = "state_seek_backward",
	[WR_STATE_CLEAR] = "state_clear",
	[WR_STATE_SCAN] = "state_scan",
	[WR_STATE_SCAN_ALL] = "state_scan_all",
	[WR_STATE_RANGE_FORWARD] = "state_range_forward",
	[WR_STATE_RANGE_BACKWARD] = "state_range_backward",
};

static int locked_out(void)
{
	return wr_fail(WR_UNAVAILABLE, "another process has held the ledger's lock for %d seconds",
		       (int)(LOCK_TIMEOUT / WR_SECOND));
}

int wr_sqlite_cannot_lock(int error)
{
	return wr_fail(WR_UNAVAILABLE, "the ledger cannot be locked: %s", strerror(error));
}

static int to_status(struct wr_sqlite *sqlite, int result)
{
	switch (result) {
	case SQLITE_OK:
	case SQLITE_ROW:
	case SQLITE_DONE:
		return WR_OK;
	case SQLITE_NOMEM:
		return wr_no_memory();
	case SQLITE_BUSY:
		return locked_out();
	case SQLITE_NOTADB:
		return wr_fail(WR_DAMAGED, "the file is damaged, or is no ledger or backup");
	case SQLITE_CORRUPT:
	case SQLITE_CONSTRAINT:
	case SQLITE_ERROR:
		return wr_fail(WR_DAMAGED, "the ledger's database is damaged: %s",
			       sqlite3_errmsg(sqlite->database));
	default:
		return wr_fail(WR_UNAVAILABLE, "the ledger cannot be used: %s",
			       sqlite3_errstr(result));
	}
}

int wr_sqlite_prepare(sqlite3_stmt **out, struct wr_sqlite *sqlite, enum wr_query query)
{
	int result = SQLITE_OK;

	if (sqlite->statements[query] == NULL) {
		char label[64];

		snprintf(label, sizeof(label), "-- name: %s\n", query_names[query]);
		result = sqlite3_prepare_v3(sqlite->database, strstr(wr_sqlite_queries, label), -1,
					    SQLITE_PREPARE_PERSISTENT, &sqlite->statements[query],
					    NULL);
	}
	*out = sqlite->statements[query];
	return to_status(sqlite, result);
}

int wr_sqlite_finish(struct wr_sqlite *sqlite, sqlite3_stmt *statement, int result)
{
	int status = to_status(sqlite, result);

	sqlite3_reset(statement);
	return status;
}

static int run(struct wr_sqlite *sqlite, enum wr_query query)
{
	sqlite3_stmt *statement;
	int status = wr_sqlite_prepare(&statement, sqlite, query);

	return status == WR_OK ? wr_sqlite_finish(sqlite, statement, sqlite3_step(statement))
			       : status;
}

static int run_script(struct wr_sqlite *sqlite, const char *script)
{
	return to_status(sqlite, sqlite3_exec(sqlite->database, script, NULL, NULL, NULL));
}

static int enter_turnstile(struct wr_sqlite *sqlite)
{
	int error = wr_sqlite_enter_turnstile(sqlite);

	if (error == EWOULDBLOCK)
		return locked_out();
	return error == 0 ? WR_OK : wr_sqlite_cannot_lock(error);
}

void wr_sqlite_abandon(struct wr_sqlite *sqlite)
{
	if (sqlite3_get_autocommit(sqlite->database))
		return;
	sqlite->is_stuck = sqlite3_step(sqlite->statements[WR_ROLLBACK]) != SQLITE_DONE;
	sqlite3_reset(sqlite->statements[WR_ROLLBACK]);
}

/* The caller leaves the turnstile, whatever this gives. */
static int take_write_lock(struct wr_sqlite *sqlite)
{
	wr_sqlite_wait_for(sqlite, LOCK_TIMEOUT);

	int status = enter_turnstile(sqlite);

	return status == WR_OK ? run(sqlite, WR_BEGIN_WRITE) : status;
}

/* Among busy writers no copy wins a turn by itself, so one that missed takes this writer's. */
static int begin_write(struct wr_sqlite *sqlite)
{
	int status = take_write_lock(sqlite);

	if (status == WR_OK && sqlite->missed_turn) {
		sqlite->missed_turn = false;
		wr_sqlite_abandon(sqlite);
		wr_sqlite_purge_if_owed(sqlite);
		wr_sqlite_copy_log_if_long(sqlite);
		status = take_write_lock(sqlite);
	}
	sqlite->log_pages = 0;
	wr_sqlite_leave_turnstile(sqlite);
	return status;
}

int wr_sqlite_begin(struct wr_store *store, enum wr_access access)
{
	struct wr_sqlite *sqlite = (struct wr_sqlite *)store;
	int moved = 0;

	/* SQLite would go on writing to a deleted file, and those entries would be lost. */
	sqlite3_file_control(sqlite->database, NULL, SQLITE_FCNTL_HAS_MOVED, &moved);
	if (moved)
		return wr_fail(WR_UNAVAILABLE,
			       "the ledger's file was moved or deleted while in use");

	if (sqlite->is_stuck)
		wr_sqlite_abandon(sqlite);
	if (sqlite->is_stuck && !sqlite3_get_autocommit(sqlite->database))
		return wr_fail(WR_UNAVAILABLE, "the ledger cannot be used: a rollback failed");

	sqlite->is_stuck = false;
	sqlite->erased = false;
	if (access == WR_WRITE && sqlite->turnstile >= 0)
		return begin_write(sqlite);
	wr_sqlite_wait_for(sqlite, LOCK_TIMEOUT);
	return run(sqlite, WR_BEGIN_READ);
}

int wr_sqlite_require_transaction(const struct wr_sqlite *sqlite)
{
	if (sqlite3_get_autocommit(sqlite->database))
		return wr_fail(WR_UNAVAILABLE,
			       "the ledger cannot be used: the transaction was lost");
	return WR_OK;
}

int wr_sqlite_clear(struct wr_store *store)
{
	struct wr_sqlite *sqlite = (struct wr_sqlite *)store;
	int status = wr_sqlite_require_transaction(sqlite);

	sqlite->erased = true;
	if (status == WR_OK)
		status = run_script(sqlite, wr_sqlite_drop);
	return status == WR_OK ? run_script(sqlite, wr_sqlite_schema) : status;
}

int wr_sqlite_commit(struct wr_store *store)
{
	struct wr_sqlite *sqlite = (struct wr_sqlite *)store;
	sqlite3_stmt *commit = NULL;
	int status = wr_sqlite_require_transaction(sqlite);

	if (status == WR_OK)
		status = wr_sqlite_prepare(&commit, sqlite, WR_COMMIT);
	if (status == WR_OK)
		status = wr_sqlite_finish(sqlite, commit,
					  sqlite->turnstile >= 0 ? wr_sqlite_step_gathering(commit)
								 : sqlite3_step(commit));
	if (status == WR_OK && sqlite->erased)
		wr_sqlite_purge_after_erasure(sqlite);
	else if (status == WR_OK)
		wr_sqlite_copy_log_if_long(sqlite);
	return status;
}

void wr_sqlite_rollback(struct wr_store *store)
{
	struct wr_sqlite *sqlite = (struct wr_sqlite *)store;

	wr_sqlite_abandon(sqlite);
	wr_sqlite_purge_if_owed(sqlite);
}

void wr_sqlite_close(struct wr_store *store)
{
	struct wr_sqlite *sqlite = (struct wr_sqlite *)store;

	for (size_t i = 0; i < WR_QUERY_COUNT; i++)
		sqlite3_finalize(sqlite->statements[i]);
	wr_sqlite_leave_pin(sqlite);
	sqlite3_close(sqlite->database);
	wr_sqlite_sweep_pins();
	if (sqlite->turnstile >= 0)
		close(sqlite->turnstile);
	free(sqlite);
}

static int check_format(bool *empty, struct wr_sqlite *sqlite)
{
	sqlite3_stmt *statement;
	int status = wr_sqlite_prepare(&statement, sqlite, WR_FORMAT);

	if (status != WR_OK)
		return status;

	int result = sqlite3_step(statement);
	int application = sqlite3_column_int(statement, 0);
	int version = sqlite3_column_int(statement, 1);

	*empty = sqlite3_column_int(statement, 2) == 0;
	status = wr_sqlite_finish(sqlite, statement, result);
	if (status != WR_OK || *empty)
		return status;
	if (application == BACKUP_APPLICATION_ID && sqlite->turnstile >= 0)
		return wr_fail(WR_UNAVAILABLE,
			       "this is a backup, in which spent warrants look new; "
			       "move it out and run `warrant restore` on it");
	if (application != APPLICATION_ID && application != BACKUP_APPLICATION_ID)
		return wr_fail(WR_DAMAGED, "this database is not a warrant ledger");
	if (version != WR_FORMAT_VERSION) {
		return wr_fail(WR_UNAVAILABLE,
			       "the ledger has format %d and this warrant reads format %d", version,
			       WR_FORMAT_VERSION);
	}
	return WR_OK;
}

static int create_tables(struct wr_sqlite *sqlite)
{
	int status = run_script(sqlite, "PRAGMA journal_mode = WAL");

	if (status == WR_OK)
		status = run(sqlite, WR_BEGIN_WRITE);
	if (status == WR_OK)
		status = run_script(sqlite, wr_sqlite_schema);
	return status == WR_OK ? run(sqlite, WR_COMMIT) : status;
}

/* Inside the turnstile, so that of several processes only one makes the tables. */
static int create_if_empty(struct wr_sqlite *sqlite)
{
	bool empty = false;
	int status = enter_turnstile(sqlite);

	if (status == WR_OK)
		status = check_format(&empty, sqlite);
	if (status == WR_OK && empty)
		status = create_tables(sqlite);
	wr_sqlite_leave_turnstile(sqlite);
	return status;
}

static int connect_to(struct wr_sqlite *sqlite, const char *path, bool writes)
{
	const int flags = SQLITE_OPEN_NOMUTEX | (writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
							: SQLITE_OPEN_READONLY);
	sqlite3_stmt *rollback;
	int status = to_status(sqlite, sqlite3_open_v2(path, &sqlite->database, flags, NULL));

	if (status != WR_OK)
		return status;
	wr_sqlite_wait_for(sqlite, LOCK_TIMEOUT);
	wr_sqlite_watch_log(sqlite);

	/* The triggers stop other tools. No statement here can set one off, and each costs time. */
	sqlite3_db_config(sqlite->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);

	/* Prepared now, so that a rollback needs no memory. */
	return wr_sqlite_prepare(&rollback, sqlite, WR_ROLLBACK);
}

static int open_file(struct wr_sqlite *sqlite, const char *path, bool create)
{
	char lock_path[PATH_MAX];
	bool empty = false;

	if (!create && access(path, F_OK) != 0 && errno == ENOENT)
		return wr_fail(WR_NOT_FOUND, "there is no ledger");

	snprintf(sqlite->purge_marker, sizeof(sqlite->purge_marker), "%s-purge", path);
	snprintf(lock_path, sizeof(lock_path), "%s-lock", path);
	sqlite->turnstile = open(lock_path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	if (sqlite->turnstile < 0)
		return wr_sqlite_cannot_lock(errno);

	/*
	 * SQLite would make the file readable by all; its log takes the file's mode. This is not
	 * open(), because closing a descriptor drops the locks of the process's other connections.
	 * If it fails, the file exists or SQLite will report why it cannot.
	 */
	if (create)
		mknod(path, S_IFREG | 0600, 0);

	int status = connect_to(sqlite, path, true);

	if (status == WR_OK)
		status = wr_sqlite_join_pin(sqlite);
	if (status == WR_OK)
		wr_sqlite_scrub_writes(sqlite);
	if (status == WR_OK && create)
		status = create_if_empty(sqlite);
	if (status == WR_OK)
		status = check_format(&empty, sqlite);
	if (status == WR_OK && empty)
		status = wr_fail(WR_NOT_FOUND, "there is no ledger");
	if (status == WR_OK)
		status = wr_sqlite_hold_pin(sqlite);
	return status == WR_OK ? run_script(sqlite, wr_sqlite_settings) : status;
}

static int open_scratch(struct wr_sqlite *sqlite, const char *path, bool create)
{
	int status = connect_to(sqlite, path, create);

	return status == WR_OK ? run_script(sqlite, wr_sqlite_schema) : status;
}

static int open_backup(struct wr_sqlite *sqlite, const char *path, bool create)
{
	bool empty = false;
	int status = connect_to(sqlite, path, create);

	if (status == WR_OK && create)
		status = run_script(sqlite, wr_sqlite_schema);
	if (status == WR_OK && create)
		status = run_script(sqlite, wr_sqlite_backup);
	if (status == WR_OK)
		status = check_format(&empty, sqlite);
	if (status == WR_OK && empty)
		status = wr_fail(WR_DAMAGED, "it is empty");
	return status == WR_OK ? run_script(sqlite, wr_sqlite_settings) : status;
}

typedef int opener(struct wr_sqlite *sqlite, const char *path, bool create);

static int open_store(struct wr_store **out, opener *open_as, const char *path, bool create)
{
	struct wr_sqlite *sqlite = calloc(1, sizeof(*sqlite));

	if (sqlite == NULL)
		return wr_no_memory();
	sqlite->store.backend = &wr_sqlite_backend;
	sqlite->turnstile = -1;

	int status = open_as(sqlite, path, create);

	if (status != WR_OK) {
		wr_sqlite_close(&sqlite->store);
		return status;
	}
	*out = &sqlite->store;
	return WR_OK;
}

void wr_sqlite_skip_accounting(void)
{
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

int wr_sqlite_open(struct wr_store **out, const char *path, bool create)
{
	return open_store(out, open_file, path, create);
}

int wr_sqlite_open_scratch(struct wr_store **out)
{
	return open_store(out, open_scratch, "", true);
}

int wr_sqlite_open_backup(struct wr_store **out, const char *path, bool create)
{
	return open_store(out, open_backup, path, create);
}
