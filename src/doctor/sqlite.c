/* What the store's interface does not show of a SQLite file. */
#include <sqlite3.h>

#include "doctor/checkup.h"

#define BUSY_MILLISECONDS 5000

extern const char wr_doctor_sqlite_triggers[];

static void check_triggers(struct wr_checkup *checkup, sqlite3 *database)
{
	sqlite3_stmt *statement = NULL;

	sqlite3_busy_timeout(database, BUSY_MILLISECONDS);
	if (sqlite3_prepare_v2(database, wr_doctor_sqlite_triggers, -1, &statement, NULL) !=
		    SQLITE_OK ||
	    sqlite3_step(statement) != SQLITE_ROW)
		wr_checkup_note(checkup, "triggers", WR_UNCHECKED, NULL, "%s",
				sqlite3_errmsg(database));
	else
		wr_checkup_triggers(checkup, (const char *)sqlite3_column_text(statement, 0));
	sqlite3_finalize(statement);
}

void wr_checkup_sqlite(struct wr_checkup *checkup, const char *folder)
{
	/* "./" keeps SQLite from reading a name as a URI. */
	const char *path = wr_arena_printf(checkup->arena, "%s%s/%s.db",
					   folder[0] == '/' ? "" : "./", folder, checkup->tenant);
	sqlite3 *database = NULL;

	if (path == NULL)
		checkup->status = wr_no_memory();
	else if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
		wr_checkup_note(checkup, "triggers", WR_UNCHECKED, NULL, "%s",
				sqlite3_errmsg(database));
	else
		check_triggers(checkup, database);
	sqlite3_close(database);
}
