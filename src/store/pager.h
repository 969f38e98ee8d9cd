/*
 * Keeps the pages that were used last in memory, and the others in a temporary file, which is made
 * when it is first needed. Start one as `{most_bytes}`.
 */
#ifndef WR_STORE_PAGER_H
#define WR_STORE_PAGER_H

#include <sys/queue.h>

#include "store/page.h"

/* Where one page is. A zeroed struct stands for an empty page. It must not move. */
struct wr_frame {
	struct wr_page *page; /* null while it is not in memory */
	size_t capacity;
	bool is_changed;
	TAILQ_ENTRY(wr_frame) by_use;

	int64_t offset; /* in the file */
	size_t room;    /* that it has there, or 0 */
};

struct wr_pager {
	size_t most_bytes;
	size_t bytes;
	TAILQ_HEAD(, wr_frame) loaded; /* the one that was used longest ago comes first */
	struct sqlite3_file *file;
	int64_t file_size;
};

/* Sets `frame->page`, until the next wr_pager_trim(). */
int wr_pager_load(struct wr_pager *pager, struct wr_frame *frame);

/* Before a change to a loaded page, which may grow by `added` bytes. The page may move. */
int wr_pager_change(struct wr_pager *pager, struct wr_frame *frame, size_t added);

/* Writes pages out until those in memory are within the bound. */
int wr_pager_trim(struct wr_pager *pager);

/* Releases a page's memory without writing it. Every frame needs this before the pager's end. */
void wr_pager_drop(struct wr_pager *pager, struct wr_frame *frame);

void wr_pager_free(struct wr_pager *pager);

#endif
