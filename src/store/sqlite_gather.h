/*
 * SQLite writes each page to its log with two system calls, and a batch that charges many scopes
 * changes a page or two for each. So a commit's writes are gathered into a few long ones.
 *
 * This rests on `synchronous=FULL`: the log is synced, which writes what was gathered, before any
 * other connection is told of the commit.
 */
#ifndef WR_STORE_SQLITE_GATHER_H
#define WR_STORE_SQLITE_GATHER_H

#include <sqlite3.h>

/* As sqlite3_step(), for a COMMIT. */
int wr_sqlite_step_gathering(sqlite3_stmt *commit);

#endif
