/* What the parts of the SQLite back end share: the connection, its tables, and its log. */
#ifndef WR_STORE_SQLITE_H
#define WR_STORE_SQLITE_H

#include <limits.h>
#include <sqlite3.h>

#include "store/store.h"

/* The statements in sqlite_queries.sql. */
enum wr_query {
	WR_BEGIN_READ,
	WR_BEGIN_WRITE,
	WR_COMMIT,
	WR_ROLLBACK,
	WR_FORMAT,
	WR_HEAD_GET,
	WR_HEAD_PUT,
	WR_ROW_APPEND,
	WR_ROW_GET,
	WR_NODE_GET,
	WR_SCAN_FORWARD,
	WR_SCAN_BACKWARD,
	WR_PAYLOAD_ERASE,
	WR_STATE_GET,
	WR_STATE_PUT,
	WR_STATE_DELETE,
	WR_STATE_SEEK_FORWARD,
	WR_STATE_SEEK_BACKWARD,
	WR_STATE_CLEAR,
	WR_STATE_SCAN,
	WR_STATE_SCAN_ALL,
	WR_STATE_RANGE_FORWARD,
	WR_STATE_RANGE_BACKWARD,
	WR_QUERY_COUNT,
};

/* The database file's methods, with another way to write. */
struct wr_sqlite_scrubber {
	sqlite3_io_methods methods;
	const sqlite3_io_methods *plain;
};

struct wr_sqlite {
	struct wr_store store;
	sqlite3 *database;
	int turnstile;               /* the lock file, or -1 for a scratch store or a backup */
	struct wr_sqlite_pin *pin;   /* null for those too */
	int64_t gives_up_at;         /* on a lock, by the steady clock */
	int log_pages;               /* after this connection's last commit */
	int64_t new_rows;            /* that it has appended since it last copied the log */
	bool missed_turn;            /* other writers kept the last copy of the log out */
	bool is_stuck;               /* a rollback failed, and is owed */
	bool erased;                 /* this transaction erased a payload */
	char purge_marker[PATH_MAX]; /* see sqlite_purge.c; empty where there is no log */
	struct wr_sqlite_scrubber scrubber;
	sqlite3_stmt *statements[WR_QUERY_COUNT];
};

extern const struct wr_store_backend wr_sqlite_backend;

/* The prepared statement. Every use ends with wr_sqlite_finish(). */
int wr_sqlite_prepare(sqlite3_stmt **out, struct wr_sqlite *sqlite, enum wr_query query);

/*
 * SQLite rolls back by itself after some faults. Later statements would then each commit alone,
 * leaving entries that no checkpoint covers, so they must fail instead.
 */
int wr_sqlite_require_transaction(const struct wr_sqlite *sqlite);

/* Resets the statement, and turns the result of its last step into a status. */
int wr_sqlite_finish(struct wr_sqlite *sqlite, sqlite3_stmt *statement, int result);

int wr_sqlite_begin(struct wr_store *store, enum wr_access access);
int wr_sqlite_commit(struct wr_store *store);
void wr_sqlite_rollback(struct wr_store *store);
void wr_sqlite_close(struct wr_store *store);
int wr_sqlite_clear(struct wr_store *store);

/* WR_UNAVAILABLE, with the message for an errno. */
int wr_sqlite_cannot_lock(int error);

/* Rolls back. It sets no message, because the caller may be reporting a failure. */
void wr_sqlite_abandon(struct wr_sqlite *sqlite);

/* sqlite_turns.c: from now, all waits for locks may last this long between them. */
void wr_sqlite_wait_for(struct wr_sqlite *sqlite, int64_t patience);

/* Gives 0 or an errno, which is EWOULDBLOCK if time ran out. */
int wr_sqlite_enter_turnstile(struct wr_sqlite *sqlite);
void wr_sqlite_leave_turnstile(struct wr_sqlite *sqlite);

/* sqlite_log.c: once, for a new connection. */
void wr_sqlite_watch_log(struct wr_sqlite *sqlite);

/* Outside a transaction, and with no message. The second is false if others are in the way. */
void wr_sqlite_copy_log_if_long(struct wr_sqlite *sqlite);
bool wr_sqlite_empty_log(struct wr_sqlite *sqlite, int64_t patience);

/* sqlite_pins.c: a connection joins before its first read, and holds the pin after it. */
int wr_sqlite_join_pin(struct wr_sqlite *sqlite);
int wr_sqlite_hold_pin(struct wr_sqlite *sqlite);

/* It leaves before it closes, so that the last can remove the log, and sweeps afterwards. */
void wr_sqlite_leave_pin(struct wr_sqlite *sqlite);
void wr_sqlite_sweep_pins(void);

/* sqlite_scrub.c: once, for a database whose file is open. */
void wr_sqlite_scrub_writes(struct wr_sqlite *sqlite);

/* sqlite_purge.c: outside a transaction. Neither sets a message. */
void wr_sqlite_purge_after_erasure(struct wr_sqlite *sqlite);
void wr_sqlite_purge_if_owed(struct wr_sqlite *sqlite);

#endif
