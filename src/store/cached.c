#include "store/cached.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/mirror.h"

struct cached {
	struct wr_store store;
	struct wr_store *behind;
	struct wr_mirror mirror;
	size_t most_bytes;

	char *head;      /* under which the mirror holds, or null */
	bool writes;     /* in a write transaction */
	bool is_current; /* the mirror is known to hold for this transaction */
	bool is_ahead;   /* it holds changes that are not committed */
};

static struct cached *cached_of(struct wr_store *store)
{
	return (struct cached *)store;
}

static struct wr_store *behind_of(struct wr_store *store)
{
	return cached_of(store)->behind;
}

/* If the copy fails there is no head, which costs the next transaction only its mirror. */
static void note_head(struct cached *cached, const char *note)
{
	free(cached->head);
	cached->head = note != NULL ? strdup(note) : NULL;
}

static void forget(struct cached *cached)
{
	wr_mirror_forget(&cached->mirror);
	note_head(cached, NULL);
}

static void drop_uncommitted(struct cached *cached)
{
	if (cached->is_ahead)
		forget(cached);
	cached->is_ahead = false;
}

static int begin(struct wr_store *store, enum wr_access access)
{
	struct cached *cached = cached_of(store);
	int status = cached->behind->backend->begin(cached->behind, access);

	if (status != WR_OK)
		return status;
	drop_uncommitted(cached);
	cached->writes = access == WR_WRITE;
	cached->is_current = false;
	return WR_OK;
}

static int commit(struct wr_store *store)
{
	struct cached *cached = cached_of(store);
	int status = wr_mirror_send(&cached->mirror);

	if (status == WR_OK)
		status = cached->behind->backend->commit(cached->behind);
	if (status == WR_OK)
		cached->is_ahead = false;
	cached->writes = false;
	return status;
}

static void rollback(struct wr_store *store)
{
	struct cached *cached = cached_of(store);

	drop_uncommitted(cached);
	cached->writes = false;
	cached->behind->backend->rollback(cached->behind);
}

static void close_store(struct wr_store *store)
{
	struct cached *cached = cached_of(store);

	cached->behind->backend->close(cached->behind);
	forget(cached);
	free(cached);
}

static int clear(struct wr_store *store)
{
	struct cached *cached = cached_of(store);

	forget(cached);
	cached->is_ahead = true;
	return cached->behind->backend->clear(cached->behind);
}

/* Before the mirror is first used in a transaction. `head` is null if it has not been read. */
static void make_current(struct cached *cached, const char *head)
{
	if (!cached->is_current && (head == NULL || !wr_text_equal(head, cached->head))) {
		wr_mirror_forget(&cached->mirror);
		note_head(cached, head);
	}
	cached->is_current = true;
}

static int head_get(const char **out, struct wr_store *store, struct wr_arena *arena)
{
	struct cached *cached = cached_of(store);
	int status = cached->behind->backend->head_get(out, cached->behind, arena);

	if (status == WR_OK && cached->writes)
		make_current(cached, *out);
	return status;
}

static int head_put(struct wr_store *store, const char *note)
{
	struct cached *cached = cached_of(store);

	make_current(cached, NULL);
	cached->is_ahead = true;
	note_head(cached, note);
	return cached->behind->backend->head_put(cached->behind, note);
}

static int row_append(struct wr_store *store, const struct wr_row *row)
{
	return behind_of(store)->backend->row_append(behind_of(store), row);
}

static int row_get(struct wr_row *out, struct wr_store *store, struct wr_arena *arena,
		   int64_t index)
{
	return behind_of(store)->backend->row_get(out, behind_of(store), arena, index);
}

static int node_get(struct wr_hash *out, struct wr_store *store, int64_t index, int level)
{
	return behind_of(store)->backend->node_get(out, behind_of(store), index, level);
}

static int row_scan(struct wr_store *store, int64_t first, enum wr_direction direction,
		    wr_row_visitor *visit, void *context)
{
	return behind_of(store)->backend->row_scan(behind_of(store), first, direction, visit,
						   context);
}

static int payload_erase(struct wr_store *store, int64_t index)
{
	return behind_of(store)->backend->payload_erase(behind_of(store), index);
}

static int make_ready(struct cached *cached)
{
	make_current(cached, NULL);
	return cached->mirror.bytes > cached->most_bytes ? wr_mirror_empty(&cached->mirror) : WR_OK;
}

static int keep(const char **out, struct wr_arena *arena, const char *text)
{
	*out = text != NULL ? wr_arena_string(arena, text) : NULL;
	return text != NULL && *out == NULL ? wr_no_memory() : WR_OK;
}

static int state_get(const char **out, struct wr_store *store, struct wr_arena *arena,
		     const char *space, const char *key)
{
	struct cached *cached = cached_of(store);
	const char *value = NULL;

	if (!cached->writes)
		return cached->behind->backend->state_get(out, cached->behind, arena, space, key);

	int status = make_ready(cached);

	*out = NULL;
	if (status == WR_OK)
		status = wr_mirror_get(&value, &cached->mirror, space, key);
	return status == WR_OK ? keep(out, arena, value) : status;
}

static int state_put(struct wr_store *store, const char *space, const char *key, const char *value)
{
	struct cached *cached = cached_of(store);

	if (!cached->writes) {
		forget(cached);
		return cached->behind->backend->state_put(cached->behind, space, key, value);
	}

	int status = make_ready(cached);

	cached->is_ahead = true;
	return status == WR_OK ? wr_mirror_put(&cached->mirror, space, key, value) : status;
}

static int state_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
		      const char *space, const char *from, enum wr_direction direction)
{
	struct cached *cached = cached_of(store);
	struct wr_pair found = {0};

	if (!cached->writes)
		return cached->behind->backend->state_seek(out, cached->behind, arena, space, from,
							   direction);

	int status = make_ready(cached);

	*out = found;
	if (status == WR_OK)
		status = wr_mirror_seek(&found, &cached->mirror, space, from, direction);
	if (status == WR_OK)
		status = keep(&out->key, arena, found.key);
	return status == WR_OK ? keep(&out->value, arena, found.value) : status;
}

static int state_clear(struct wr_store *store, const char *space)
{
	struct cached *cached = cached_of(store);
	int status = wr_mirror_empty(&cached->mirror);

	cached->is_ahead = true;
	return status == WR_OK ? cached->behind->backend->state_clear(cached->behind, space)
			       : status;
}

static int state_scan(struct wr_store *store, const char *space, wr_state_visitor *visit,
		      void *context)
{
	struct wr_store *behind = behind_of(store);
	int status = wr_mirror_send(&cached_of(store)->mirror);

	return status == WR_OK ? behind->backend->state_scan(behind, space, visit, context)
			       : status;
}

static int state_range(struct wr_store *store, const char *space, const char *from,
		       enum wr_direction direction, wr_state_visitor *visit, void *context)
{
	struct wr_store *behind = behind_of(store);
	int status = wr_mirror_send(&cached_of(store)->mirror);

	if (status != WR_OK)
		return status;
	return behind->backend->state_range(behind, space, from, direction, visit, context);
}

static const struct wr_store_backend backend = {
	.begin = begin,
	.commit = commit,
	.rollback = rollback,
	.close = close_store,
	.clear = clear,
	.head_get = head_get,
	.head_put = head_put,
	.row_append = row_append,
	.row_get = row_get,
	.node_get = node_get,
	.row_scan = row_scan,
	.payload_erase = payload_erase,
	.state_get = state_get,
	.state_put = state_put,
	.state_seek = state_seek,
	.state_clear = state_clear,
	.state_scan = state_scan,
	.state_range = state_range,
};

int wr_cached_open(struct wr_store **out, struct wr_store *behind, size_t most_bytes)
{
	struct cached *cached = malloc(sizeof(*cached));

	if (cached == NULL) {
		behind->backend->close(behind);
		return wr_no_memory();
	}
	*cached = (struct cached){{&backend}, behind, {behind}, most_bytes};
	*out = &cached->store;
	return WR_OK;
}
