/* Keys and values in order, in one run of bytes that can be written to a file as it is. */
#ifndef WR_STORE_PAGE_H
#define WR_STORE_PAGE_H

#include <stdint.h>

#include "store/store.h"

#define WR_PAGE_SIZE ((size_t)8192)
#define WR_PAGE_ROWS 160

/* Each row is a key and a value, with a NUL after each. A zeroed page is empty. */
struct wr_page {
	uint32_t count;
	uint32_t starts[WR_PAGE_ROWS + 1]; /* in `text`; the one after the last is its end */
	char text[];
};

/* The bytes that a page takes, and that a row adds. */
size_t wr_page_size(const struct wr_page *page);
size_t wr_page_row_size(struct wr_pair row);

const char *wr_page_key(const struct wr_page *page, size_t place);
struct wr_pair wr_page_row(const struct wr_page *page, size_t place);

/* Whether the key is there. `place` is where it is, or where it would go. */
bool wr_page_find(size_t *place, const struct wr_page *page, const char *key);

/* There must be room, in rows and in bytes. */
void wr_page_insert(struct wr_page *page, size_t place, struct wr_pair row);
void wr_page_remove(struct wr_page *page, size_t place);

/* Moves the rows from `place` on to an empty page that has room for them. */
void wr_page_split(struct wr_page *page, size_t place, struct wr_page *rest);

#endif
