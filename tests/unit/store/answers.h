/* A store's answers about its state, as texts that a test can compare. */
#ifndef WR_TESTS_STORE_ANSWERS_H
#define WR_TESTS_STORE_ANSWERS_H

#include "unit.h"

#include "base/buffer.h"
#include "store/store.h"

static struct wr_arena arena;

static inline const char *or_none(const char *text)
{
	return text != NULL ? text : "none";
}

static inline const char *get(struct wr_store *store, const char *space, const char *key)
{
	const char *value = NULL;

	assert_ok(store->backend->state_get(&value, store, &arena, space, key));
	return or_none(value);
}

static inline const char *seek(struct wr_store *store, const char *space, const char *from,
			       enum wr_direction direction)
{
	struct wr_pair pair;

	assert_ok(store->backend->state_seek(&pair, store, &arena, space, from, direction));
	return wr_arena_printf(&arena, "%s=%s", or_none(pair.key), or_none(pair.value));
}

static inline int list_row(void *list, const char *space, const char *key, const char *value)
{
	wr_buffer_printf(list, "%s/%s=%s ", space, key, value);
	return WR_OK;
}

static inline const char *listed(struct wr_store *store, const char *from)
{
	struct wr_buffer list = {.arena = &arena};

	if (from != NULL)
		assert_ok(
			store->backend->state_range(store, "s", from, WR_FORWARD, list_row, &list));
	else
		assert_ok(store->backend->state_scan(store, NULL, list_row, &list));
	assert_ok(wr_buffer_finish(NULL, &list));
	return list.data;
}

#endif
