#include "store/page.h"

#include <string.h>

size_t wr_page_size(const struct wr_page *page)
{
	return sizeof(*page) + page->starts[page->count];
}

size_t wr_page_row_size(struct wr_pair row)
{
	return strlen(row.key) + strlen(row.value) + 2;
}

const char *wr_page_key(const struct wr_page *page, size_t place)
{
	return page->text + page->starts[place];
}

struct wr_pair wr_page_row(const struct wr_page *page, size_t place)
{
	const char *key = wr_page_key(page, place);

	return (struct wr_pair){key, key + strlen(key) + 1};
}

/* It tries the last row first, since most keys come in rising order. */
bool wr_page_find(size_t *place, const struct wr_page *page, const char *key)
{
	size_t end = page->count;

	*place = 0;
	for (size_t tried = end - 1; *place < end; tried = *place + (end - *place) / 2) {
		int order = strcmp(key, wr_page_key(page, tried));

		if (order == 0) {
			*place = tried;
			return true;
		}
		if (order < 0)
			end = tried;
		else
			*place = tried + 1;
	}
	return false;
}

void wr_page_insert(struct wr_page *page, size_t place, struct wr_pair row)
{
	size_t key_size = strlen(row.key) + 1;
	size_t size = key_size + strlen(row.value) + 1;
	char *start = page->text + page->starts[place];

	memmove(start + size, start, page->starts[page->count] - page->starts[place]);
	memcpy(start, row.key, key_size);
	memcpy(start + key_size, row.value, size - key_size);
	page->count++;
	for (size_t i = page->count; i > place; i--)
		page->starts[i] = page->starts[i - 1] + (uint32_t)size;
}

void wr_page_remove(struct wr_page *page, size_t place)
{
	uint32_t size = page->starts[place + 1] - page->starts[place];
	char *start = page->text + page->starts[place];

	memmove(start, start + size, page->starts[page->count] - page->starts[place + 1]);
	for (size_t i = place + 1; i < page->count; i++)
		page->starts[i] = page->starts[i + 1] - size;
	page->count--;
}

void wr_page_split(struct wr_page *page, size_t place, struct wr_page *rest)
{
	uint32_t start = page->starts[place];

	memcpy(rest->text, page->text + start, page->starts[page->count] - start);
	for (size_t i = place; i <= page->count; i++)
		rest->starts[i - place] = page->starts[i] - start;
	rest->count = page->count - (uint32_t)place;
	page->count = (uint32_t)place;
}
