/* What only SQLite's files can do, beside the interface in store.h. */
#ifndef WR_STORE_SQLITE_FILES_H
#define WR_STORE_SQLITE_FILES_H

#include "store/store.h"

/*
 * Stops SQLite from counting its memory, for which every allocation takes one lock. It affects the
 * whole process, so it is for a program to call, before anything else, and not for the library.
 */
void wr_sqlite_skip_accounting(void);

/*
 * A backup: one file, which wr_sqlite_open() refuses. With `create` the file must be empty.
 * Otherwise it is only read, and may also be a copy of a ledger's own file.
 */
int wr_sqlite_open_backup(struct wr_store **out, const char *path, bool create);

/*
 * Sees to it that the files hold no erased payload, outside a transaction of a store that
 * wr_sqlite_open() gave. WR_UNAVAILABLE if a reader still needs the old pages after a wait.
 */
int wr_sqlite_purge(struct wr_store *store);

#endif
