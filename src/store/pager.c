#include "store/pager.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

static int file_status(int result)
{
	if (result == SQLITE_OK)
		return WR_OK;
	return wr_fail(WR_UNAVAILABLE,
		       "a temporary file cannot be used: %s; set TMPDIR to a folder with room",
		       sqlite3_errstr(result));
}

/* SQLite makes it, so that it lies where the scratch stores do, and vanishes as they do. */
static int open_file(struct wr_pager *pager)
{
	const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_EXCLUSIVE |
			  SQLITE_OPEN_DELETEONCLOSE | SQLITE_OPEN_TEMP_DB;
	sqlite3_vfs *system = sqlite3_vfs_find(NULL);
	sqlite3_file *file = system != NULL ? calloc(1, (size_t)system->szOsFile) : NULL;

	if (file == NULL)
		return wr_no_memory();

	int status = file_status(system->xOpen(system, NULL, file, flags, NULL));

	if (status == WR_OK)
		pager->file = file;
	else
		free(file);
	return status;
}

static int write_page(struct wr_pager *pager, struct wr_frame *frame)
{
	int status = pager->file != NULL ? WR_OK : open_file(pager);

	if (frame->room < frame->capacity) {
		frame->offset = pager->file_size;
		frame->room = frame->capacity;
		pager->file_size += (int64_t)frame->room;
	}

	/* SQLite's calls take no more than a database's page at once. */
	for (size_t done = 0; status == WR_OK && done < frame->capacity; done += WR_PAGE_SIZE)
		status = file_status(
			pager->file->pMethods->xWrite(pager->file, (char *)frame->page + done,
						      WR_PAGE_SIZE, frame->offset + (int64_t)done));
	return status;
}

static int read_page(struct wr_page *out, struct wr_pager *pager, const struct wr_frame *frame)
{
	int status = WR_OK;

	for (size_t done = 0; status == WR_OK && done < frame->room; done += WR_PAGE_SIZE)
		status = file_status(pager->file->pMethods->xRead(pager->file, (char *)out + done,
								  WR_PAGE_SIZE,
								  frame->offset + (int64_t)done));
	return status;
}

static int bring_in(struct wr_pager *pager, struct wr_frame *frame)
{
	size_t capacity = frame->room > 0 ? frame->room : WR_PAGE_SIZE;
	struct wr_page *page = frame->room > 0 ? malloc(capacity) : calloc(1, capacity);
	int status = page != NULL ? read_page(page, pager, frame) : wr_no_memory();

	if (status != WR_OK) {
		free(page);
		return status;
	}
	if (pager->bytes == 0)
		TAILQ_INIT(&pager->loaded);
	TAILQ_INSERT_TAIL(&pager->loaded, frame, by_use);
	pager->bytes += capacity;
	frame->page = page;
	frame->capacity = capacity;
	frame->is_changed = false;
	return WR_OK;
}

int wr_pager_load(struct wr_pager *pager, struct wr_frame *frame)
{
	if (frame->page == NULL)
		return bring_in(pager, frame);
	TAILQ_REMOVE(&pager->loaded, frame, by_use);
	TAILQ_INSERT_TAIL(&pager->loaded, frame, by_use);
	return WR_OK;
}

int wr_pager_change(struct wr_pager *pager, struct wr_frame *frame, size_t added)
{
	size_t needed = wr_page_size(frame->page) + added;

	frame->is_changed = true;
	if (needed <= frame->capacity)
		return WR_OK;

	size_t capacity = (needed + WR_PAGE_SIZE - 1) / WR_PAGE_SIZE * WR_PAGE_SIZE;
	struct wr_page *page = capacity <= UINT32_MAX ? realloc(frame->page, capacity) : NULL;

	if (page == NULL)
		return wr_no_memory();
	memset((char *)page + frame->capacity, 0, capacity - frame->capacity);
	pager->bytes += capacity - frame->capacity;
	frame->page = page;
	frame->capacity = capacity;
	return WR_OK;
}

int wr_pager_trim(struct wr_pager *pager)
{
	while (pager->bytes > pager->most_bytes) {
		struct wr_frame *oldest = TAILQ_FIRST(&pager->loaded);
		int status = oldest->is_changed ? write_page(pager, oldest) : WR_OK;

		if (status != WR_OK)
			return status;
		wr_pager_drop(pager, oldest);
	}
	return WR_OK;
}

void wr_pager_drop(struct wr_pager *pager, struct wr_frame *frame)
{
	if (frame->page == NULL)
		return;
	TAILQ_REMOVE(&pager->loaded, frame, by_use);
	pager->bytes -= frame->capacity;
	free(frame->page);
	frame->page = NULL;
}

void wr_pager_free(struct wr_pager *pager)
{
	if (pager->file != NULL)
		pager->file->pMethods->xClose(pager->file);
	free(pager->file);
	pager->file = NULL;
}
