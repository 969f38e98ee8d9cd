#include "store/paged.h"

#include <stdlib.h>
#include <string.h>

#include "store/pager.h"

/* Things in the order of their names. Spaces are kept so, and each space's leaves. */
struct directory {
	struct item {
		const char *name;
		void *thing;
	} * items;
	size_t count;
	size_t recent; /* where the last search ended */
};

/*
 * A space is a directory of frames, each named by the lowest key that it may hold. Both kinds of
 * directory start with the name "", so every name has a place in one.
 */
struct paged {
	struct wr_store store;
	struct wr_pager pager;
	struct wr_arena arena; /* for all but the pages */
	struct directory spaces;
};

static bool is_before(const char *name, const struct directory *directory, size_t place)
{
	return place == directory->count || strcmp(name, directory->items[place].name) < 0;
}

/* The last item whose name is at or before this one. Most often that is the same as last time. */
static size_t place_of(struct directory *directory, const char *name)
{
	size_t low = directory->recent;
	size_t end = directory->count;

	if (low >= end || is_before(name, directory, low))
		low = 0;
	else if (is_before(name, directory, low + 1))
		return low;

	while (end - low > 1) {
		size_t middle = low + (end - low) / 2;

		if (is_before(name, directory, middle))
			end = middle;
		else
			low = middle;
	}
	directory->recent = low;
	return low;
}

/* Gives the new thing, zeroed, or null if memory runs out. */
static void *add_item(struct directory *directory, struct wr_arena *arena, size_t place,
		      const char *name, size_t size)
{
	struct item item = {wr_arena_string(arena, name), wr_arena_alloc(arena, size)};
	struct item *items = reallocarray(directory->items, directory->count + 1, sizeof(item));

	if (items != NULL)
		directory->items = items;
	if (item.name == NULL || item.thing == NULL || items == NULL)
		return NULL;
	memmove(items + place + 1, items + place, (directory->count++ - place) * sizeof(item));
	items[place] = item;
	return item.thing;
}

static struct wr_frame *frame_at(const struct directory *space, size_t leaf)
{
	return space->items[leaf].thing;
}

static void remove_leaf(struct paged *paged, struct directory *space, size_t leaf)
{
	wr_pager_drop(&paged->pager, frame_at(space, leaf));
	memmove(space->items + leaf, space->items + leaf + 1,
		(--space->count - leaf) * sizeof(*space->items));
}

static void remove_leaves(struct paged *paged, struct directory *space)
{
	while (space->count > 0)
		remove_leaf(paged, space, space->count - 1);
}

/* Makes what is missing of it. Null if memory runs out. */
static struct directory *space_named(struct paged *paged, const char *name)
{
	size_t place = place_of(&paged->spaces, name);
	struct directory *space = paged->spaces.items[place].thing;

	if (strcmp(paged->spaces.items[place].name, name) != 0)
		space = add_item(&paged->spaces, &paged->arena, place + 1, name, sizeof(*space));
	if (space != NULL && space->count == 0 &&
	    add_item(space, &paged->arena, 0, "", sizeof(struct wr_frame)) == NULL)
		return NULL;
	return space;
}

/* Where a key is, or would go. */
struct cursor {
	struct paged *paged;
	struct directory *space;
	size_t leaf;
	struct wr_frame *frame;
	size_t place;
	bool is_exact;
};

static int enter_leaf(struct cursor *cursor, size_t leaf)
{
	cursor->leaf = leaf;
	cursor->frame = frame_at(cursor->space, leaf);
	return wr_pager_load(&cursor->paged->pager, cursor->frame);
}

static int find_in_space(struct cursor *cursor, const char *key)
{
	int status = enter_leaf(cursor, place_of(cursor->space, key));

	if (status == WR_OK)
		cursor->is_exact = wr_page_find(&cursor->place, cursor->frame->page, key);
	return status;
}

static int find(struct cursor *out, struct wr_store *store, const char *space, const char *key)
{
	struct paged *paged = (struct paged *)store;

	*out = (struct cursor){paged, space_named(paged, space)};

	int status = out->space != NULL ? wr_pager_trim(&paged->pager) : wr_no_memory();

	return status == WR_OK ? find_in_space(out, key) : status;
}

static int keep(const char **out, struct wr_arena *arena, const char *text)
{
	*out = wr_arena_string(arena, text);
	return *out != NULL ? WR_OK : wr_no_memory();
}

static int state_get(const char **out, struct wr_store *store, struct wr_arena *arena,
		     const char *space, const char *key)
{
	struct cursor cursor;
	int status = find(&cursor, store, space, key);

	*out = NULL;
	if (status != WR_OK || !cursor.is_exact)
		return status;
	return keep(out, arena, wr_page_row(cursor.frame->page, cursor.place).value);
}

static bool is_full(const struct wr_page *page, size_t added)
{
	return page->count == WR_PAGE_ROWS ||
	       (page->count > 0 && wr_page_size(page) + added > WR_PAGE_SIZE);
}

/* A key that comes last is likely one of a rising run, so the old leaf is left nearly full. */
static int split(struct cursor *cursor, const char *key)
{
	struct wr_pager *pager = &cursor->paged->pager;
	struct wr_page *page = cursor->frame->page;
	size_t place =
		cursor->place == page->count ? page->count - page->count / 8 : page->count / 2;
	struct wr_frame *rest =
		add_item(cursor->space, &cursor->paged->arena, cursor->leaf + 1,
			 place < page->count ? wr_page_key(page, place) : key, sizeof(*rest));
	int status = rest != NULL ? wr_pager_load(pager, rest) : wr_no_memory();

	if (status == WR_OK)
		status = wr_pager_change(pager, rest, wr_page_size(page) - sizeof(*page));
	if (status != WR_OK)
		return status;
	wr_page_split(page, place, rest->page);
	cursor->frame->is_changed = true;
	return find_in_space(cursor, key);
}

static int state_put(struct wr_store *store, const char *space, const char *key, const char *value)
{
	struct wr_pair row = {key, value};
	struct cursor cursor;
	int status = find(&cursor, store, space, key);

	if (status != WR_OK)
		return status;
	if (cursor.is_exact) {
		wr_page_remove(cursor.frame->page, cursor.place);
		cursor.frame->is_changed = true;
	}
	if (value == NULL) {
		if (cursor.frame->page->count == 0 && cursor.leaf > 0)
			remove_leaf(cursor.paged, cursor.space, cursor.leaf);
		return WR_OK;
	}

	size_t size = wr_page_row_size(row);

	while (status == WR_OK && is_full(cursor.frame->page, size))
		status = split(&cursor, key);
	if (status == WR_OK)
		status = wr_pager_change(&cursor.paged->pager, cursor.frame, size);
	if (status == WR_OK)
		wr_page_insert(cursor.frame->page, cursor.place, row);
	return status;
}

/* These two leave `is_exact` set if they came to a row. */
static int step_forward(struct cursor *cursor)
{
	while (cursor->place == cursor->frame->page->count) {
		if (cursor->leaf + 1 == cursor->space->count)
			return WR_OK;

		int status = enter_leaf(cursor, cursor->leaf + 1);

		if (status != WR_OK)
			return status;
		cursor->place = 0;
	}
	cursor->is_exact = true;
	return WR_OK;
}

static int step_backward(struct cursor *cursor)
{
	while (cursor->place == 0) {
		if (cursor->leaf == 0)
			return WR_OK;

		int status = enter_leaf(cursor, cursor->leaf - 1);

		if (status != WR_OK)
			return status;
		cursor->place = cursor->frame->page->count;
	}
	cursor->place--;
	cursor->is_exact = true;
	return WR_OK;
}

static int state_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
		      const char *space, const char *from, enum wr_direction direction)
{
	struct cursor cursor;
	int status = find(&cursor, store, space, from);

	*out = (struct wr_pair){0};
	if (status == WR_OK && !cursor.is_exact)
		status = direction == WR_FORWARD ? step_forward(&cursor) : step_backward(&cursor);
	if (status != WR_OK || !cursor.is_exact)
		return status;

	struct wr_pair row = wr_page_row(cursor.frame->page, cursor.place);

	status = keep(&out->key, arena, row.key);
	return status == WR_OK ? keep(&out->value, arena, row.value) : status;
}

static int state_clear(struct wr_store *store, const char *space)
{
	struct paged *paged = (struct paged *)store;
	struct directory *leaves = space_named(paged, space);

	if (leaves == NULL)
		return wr_no_memory();
	remove_leaves(paged, leaves);
	return WR_OK;
}

static int scan_space(struct paged *paged, const struct item *named, wr_state_visitor *visit,
		      void *context)
{
	const struct directory *space = named->thing;
	int status = WR_OK;

	for (size_t leaf = 0; status == WR_OK && leaf < space->count; leaf++) {
		struct wr_frame *frame = frame_at(space, leaf);

		status = wr_pager_trim(&paged->pager);
		if (status == WR_OK)
			status = wr_pager_load(&paged->pager, frame);
		for (size_t i = 0; status == WR_OK && i < frame->page->count; i++) {
			struct wr_pair row = wr_page_row(frame->page, i);

			status = visit(context, named->name, row.key, row.value);
		}
	}
	return status;
}

static int state_scan(struct wr_store *store, const char *space, wr_state_visitor *visit,
		      void *context)
{
	struct paged *paged = (struct paged *)store;
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < paged->spaces.count; i++) {
		const struct item *named = &paged->spaces.items[i];

		if (space == NULL || strcmp(space, named->name) == 0)
			status = scan_space(paged, named, visit, context);
	}
	return status == WR_STOP ? WR_OK : status;
}

static void close_store(struct wr_store *store)
{
	struct paged *paged = (struct paged *)store;

	for (size_t i = 0; i < paged->spaces.count; i++) {
		struct directory *space = paged->spaces.items[i].thing;

		remove_leaves(paged, space);
		free(space->items);
	}
	free(paged->spaces.items);
	wr_pager_free(&paged->pager);
	wr_arena_free(&paged->arena);
	free(paged);
}

int wr_paged_open(struct wr_store **out, size_t most_bytes)
{
	static const struct wr_store_backend backend = {
		.close = close_store,
		.state_get = state_get,
		.state_put = state_put,
		.state_seek = state_seek,
		.state_clear = state_clear,
		.state_scan = state_scan,
	};
	struct paged *paged = malloc(sizeof(*paged));

	if (paged == NULL)
		return wr_no_memory();
	*paged = (struct paged){{&backend}, {most_bytes}};
	if (add_item(&paged->spaces, &paged->arena, 0, "", sizeof(struct directory)) == NULL) {
		close_store(&paged->store);
		return wr_no_memory();
	}
	*out = &paged->store;
	return WR_OK;
}
