/*
 * `secure_delete` leaves one kind of copy. When SQLite rebuilds a page to share rows out among its
 * neighbours, the unused middle of the page keeps bytes of rows that have moved, and erasing such a
 * row later misses them. So that space is zeroed whenever a page is written to the database file.
 * The layout is that of "Database File Format", section 1.6, B-tree Pages.
 */
#include <stddef.h>
#include <string.h>

#include "store/sqlite.h"

#define PAGE_BYTES 4096
#define TABLE_LEAF 0x0d
#define HEADER_BYTES 8
#define CELL_COUNT_AT 3
#define CONTENT_START_AT 5

/* Other pages start with a page's number, whose first byte is TABLE_LEAF only from 832 GiB on. */
#define LARGEST_FILE ((sqlite3_int64)512 << 30)

static size_t read_two_bytes(const unsigned char *bytes)
{
	return (size_t)bytes[0] << 8 | bytes[1];
}

static bool is_small_enough(sqlite3_file *file)
{
	sqlite3_int64 size = 0;

	return file->pMethods->xFileSize(file, &size) == SQLITE_OK && size < LARGEST_FILE;
}

static int write_scrubbed(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset)
{
	static const unsigned char zeros[PAGE_BYTES];
	const struct wr_sqlite_scrubber *scrubber = (const void *)file->pMethods;
	const unsigned char *page = bytes;
	unsigned char copy[PAGE_BYTES];

	if (length != PAGE_BYTES || page[0] != TABLE_LEAF)
		return scrubber->plain->xWrite(file, bytes, length, offset);

	size_t start = HEADER_BYTES + 2 * read_two_bytes(page + CELL_COUNT_AT);
	size_t end = read_two_bytes(page + CONTENT_START_AT);

	if (start >= end || end > PAGE_BYTES || memcmp(page + start, zeros, end - start) == 0 ||
	    !is_small_enough(file))
		return scrubber->plain->xWrite(file, bytes, length, offset);
	memcpy(copy, page, PAGE_BYTES);
	memset(copy + start, 0, end - start);
	return scrubber->plain->xWrite(file, copy, length, offset);
}

void wr_sqlite_scrub_writes(struct wr_sqlite *sqlite)
{
	sqlite3_file *file = NULL;

	sqlite3_file_control(sqlite->database, NULL, SQLITE_FCNTL_FILE_POINTER, &file);
	sqlite->scrubber = (struct wr_sqlite_scrubber){*file->pMethods, file->pMethods};
	sqlite->scrubber.methods.xWrite = write_scrubbed;
	file->pMethods = &sqlite->scrubber.methods;
}
