#include "store/sqlite_gather.h"

#include <string.h>

#define MOST_BYTES (64 * 1024)

/* Stands in for the log's methods, from the start of a commit until its frames are synced. */
struct gatherer {
	sqlite3_io_methods methods;
	const sqlite3_io_methods *plain;
	sqlite3_int64 offset;
	int length;
	unsigned char bytes[MOST_BYTES];
};

static struct gatherer *gatherer_of(const sqlite3_file *log)
{
	return (struct gatherer *)log->pMethods;
}

static int write_gathered(struct gatherer *gatherer, sqlite3_file *log)
{
	int length = gatherer->length;

	gatherer->length = 0;
	return length > 0 ? gatherer->plain->xWrite(log, gatherer->bytes, length, gatherer->offset)
			  : SQLITE_OK;
}

/* The log's header, at the start, has a sync of its own before the frames. */
static int gather(sqlite3_file *log, const void *bytes, int length, sqlite3_int64 offset)
{
	struct gatherer *gatherer = gatherer_of(log);
	int result = SQLITE_OK;

	if (offset != gatherer->offset + gatherer->length || length > MOST_BYTES - gatherer->length)
		result = write_gathered(gatherer, log);
	if (result != SQLITE_OK)
		return result;
	if (offset == 0 || length > MOST_BYTES)
		return gatherer->plain->xWrite(log, bytes, length, offset);

	if (gatherer->length == 0)
		gatherer->offset = offset;
	memcpy(gatherer->bytes + gatherer->length, bytes, (size_t)length);
	gatherer->length += length;
	return SQLITE_OK;
}

static int read_back(sqlite3_file *log, void *bytes, int length, sqlite3_int64 offset)
{
	struct gatherer *gatherer = gatherer_of(log);
	int result = write_gathered(gatherer, log);

	return result == SQLITE_OK ? gatherer->plain->xRead(log, bytes, length, offset) : result;
}

/* Padding may follow the frames' sync, and has none of its own, so the gathering ends here. */
static int sync_gathered(sqlite3_file *log, int flags)
{
	struct gatherer *gatherer = gatherer_of(log);
	int result = write_gathered(gatherer, log);

	if (gatherer->offset != 0)
		log->pMethods = gatherer->plain;
	return result == SQLITE_OK ? gatherer->plain->xSync(log, flags) : result;
}

int wr_sqlite_step_gathering(sqlite3_stmt *commit)
{
	struct gatherer gatherer;
	sqlite3_file *log = NULL;

	sqlite3_file_control(sqlite3_db_handle(commit), NULL, SQLITE_FCNTL_JOURNAL_POINTER, &log);
	if (log == NULL || log->pMethods == NULL)
		return sqlite3_step(commit);

	gatherer.plain = log->pMethods;
	gatherer.methods = *log->pMethods;
	gatherer.methods.xWrite = gather;
	gatherer.methods.xRead = read_back;
	gatherer.methods.xSync = sync_gathered;
	gatherer.offset = 0;
	gatherer.length = 0;
	log->pMethods = &gatherer.methods;

	int result = sqlite3_step(commit);

	/* Whatever is still gathered belongs to a commit that failed. */
	if (log->pMethods == &gatherer.methods)
		log->pMethods = gatherer.plain;
	return result;
}
