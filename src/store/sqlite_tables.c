/* Reading and writing the head, the rows and the state in SQLite. */
#include <string.h>

#include "store/sqlite.h"

/* One run of a statement. Once `status` is not WR_OK, binding and stepping do nothing. */
struct query {
	struct wr_sqlite *sqlite;
	sqlite3_stmt *statement;
	int status;
	int result; /* SQLite's, from the last bind or step */
	int bound;
};

static struct query start(struct wr_store *store, enum wr_query name)
{
	struct query query = {(struct wr_sqlite *)store};

	query.status = wr_sqlite_require_transaction(query.sqlite);
	if (query.status == WR_OK)
		query.status = wr_sqlite_prepare(&query.statement, query.sqlite, name);
	return query;
}

static bool is_sound(const struct query *query)
{
	return query->status == WR_OK &&
	       (query->result == SQLITE_OK || query->result == SQLITE_ROW);
}

static void bind_index(struct query *query, int64_t index)
{
	if (is_sound(query))
		query->result = sqlite3_bind_int64(query->statement, ++query->bound, index);
}

static void bind_text(struct query *query, const char *text)
{
	if (is_sound(query))
		query->result = sqlite3_bind_text(query->statement, ++query->bound, text, -1, NULL);
}

static void bind_hashes(struct query *query, const struct wr_row *row)
{
	int size = (int)(row->hash_count * WR_HASH_SIZE);

	if (is_sound(query))
		query->result = sqlite3_bind_blob(query->statement, ++query->bound, row->hashes,
						  size, NULL);
}

/* Whether there is a row to read. */
static bool step(struct query *query)
{
	if (!is_sound(query))
		return false;
	query->result = sqlite3_step(query->statement);
	return query->result == SQLITE_ROW;
}

static int finish(struct query *query)
{
	int status = wr_sqlite_finish(query->sqlite, query->statement, query->result);

	if (query->status == WR_STOP)
		return WR_OK;
	return query->status != WR_OK ? query->status : status;
}

static int execute(struct query *query)
{
	step(query);
	return finish(query);
}

/* Null for an SQL NULL. Bytes after a NUL would escape the hash, so they are refused. */
static const char *read_text(struct query *query, int column)
{
	if (sqlite3_column_type(query->statement, column) == SQLITE_NULL)
		return NULL;

	const char *text = (const char *)sqlite3_column_text(query->statement, column);

	if (text == NULL)
		query->status = wr_no_memory();
	else if (strlen(text) != (size_t)sqlite3_column_bytes(query->statement, column))
		query->status = wr_fail(WR_DAMAGED, "stored text holds a NUL byte");
	return text;
}

static const char *read_required_text(struct query *query, int column)
{
	const char *text = read_text(query, column);

	return text != NULL ? text : "";
}

static const char *keep(struct query *query, struct wr_arena *arena, const char *text)
{
	const char *copy = text == NULL ? NULL : wr_arena_string(arena, text);

	if (text != NULL && copy == NULL)
		query->status = wr_no_memory();
	return copy;
}

static const struct wr_hash *read_hashes(size_t *count, struct query *query, int column)
{
	const struct wr_hash *hashes = sqlite3_column_blob(query->statement, column);
	size_t size = (size_t)sqlite3_column_bytes(query->statement, column);

	*count = hashes != NULL && size % WR_HASH_SIZE == 0 ? size / WR_HASH_SIZE : 0;
	return hashes;
}

static void read_row(struct wr_row *out, struct query *query)
{
	out->index = sqlite3_column_int64(query->statement, 0);
	out->hashes = read_hashes(&out->hash_count, query, 1);
	out->entry = read_required_text(query, 2);
	out->payload = read_text(query, 3);
}

static int missing(struct query *query, int64_t index)
{
	int status = finish(query);

	if (status != WR_OK)
		return status;
	return wr_fail(WR_DAMAGED, "entry %lld is missing or incomplete", (long long)index);
}

static int head_get(const char **out, struct wr_store *store, struct wr_arena *arena)
{
	struct query query = start(store, WR_HEAD_GET);

	*out = step(&query) ? keep(&query, arena, read_text(&query, 0)) : NULL;
	return finish(&query);
}

static int head_put(struct wr_store *store, const char *note)
{
	struct query query = start(store, WR_HEAD_PUT);

	bind_text(&query, note);
	return execute(&query);
}

static int row_append(struct wr_store *store, const struct wr_row *row)
{
	struct query query = start(store, WR_ROW_APPEND);

	query.sqlite->new_rows++;
	bind_index(&query, row->index);
	bind_hashes(&query, row);
	bind_text(&query, row->entry);
	bind_text(&query, row->payload);
	return execute(&query);
}

static int row_get(struct wr_row *out, struct wr_store *store, struct wr_arena *arena,
		   int64_t index)
{
	struct query query = start(store, WR_ROW_GET);
	struct wr_row row;

	bind_index(&query, index);
	if (!step(&query))
		return missing(&query, index);
	read_row(&row, &query);
	*out = (struct wr_row){index};
	out->entry = keep(&query, arena, row.entry);
	out->payload = keep(&query, arena, row.payload);
	return finish(&query);
}

static int node_get(struct wr_hash *out, struct wr_store *store, int64_t index, int level)
{
	struct query query = start(store, WR_NODE_GET);
	size_t count = 0;

	bind_index(&query, index);

	const struct wr_hash *hashes = step(&query) ? read_hashes(&count, &query, 0) : NULL;

	if (hashes == NULL || (size_t)level >= count)
		return missing(&query, index);
	*out = hashes[level];
	return finish(&query);
}

static int row_scan(struct wr_store *store, int64_t first, enum wr_direction direction,
		    wr_row_visitor *visit, void *context)
{
	struct query query =
		start(store, direction == WR_FORWARD ? WR_SCAN_FORWARD : WR_SCAN_BACKWARD);

	bind_index(&query, first);
	while (step(&query)) {
		struct wr_row row;

		read_row(&row, &query);
		if (query.status == WR_OK)
			query.status = visit(context, &row);
	}
	return finish(&query);
}

static int payload_erase(struct wr_store *store, int64_t index)
{
	struct query query = start(store, WR_PAYLOAD_ERASE);

	query.sqlite->erased = true;
	bind_index(&query, index);
	return execute(&query);
}

static int state_get(const char **out, struct wr_store *store, struct wr_arena *arena,
		     const char *space, const char *key)
{
	struct query query = start(store, WR_STATE_GET);

	bind_text(&query, space);
	bind_text(&query, key);
	*out = step(&query) ? keep(&query, arena, read_text(&query, 0)) : NULL;
	return finish(&query);
}

static int state_put(struct wr_store *store, const char *space, const char *key, const char *value)
{
	struct query query = start(store, value != NULL ? WR_STATE_PUT : WR_STATE_DELETE);

	bind_text(&query, space);
	bind_text(&query, key);
	if (value != NULL)
		bind_text(&query, value);
	return execute(&query);
}

static int state_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
		      const char *space, const char *from, enum wr_direction direction)
{
	struct query query = start(store, direction == WR_FORWARD ? WR_STATE_SEEK_FORWARD
								  : WR_STATE_SEEK_BACKWARD);

	*out = (struct wr_pair){0};
	bind_text(&query, space);
	bind_text(&query, from);
	if (step(&query)) {
		out->key = keep(&query, arena, read_required_text(&query, 0));
		out->value = keep(&query, arena, read_required_text(&query, 1));
	}
	return finish(&query);
}

static int state_clear(struct wr_store *store, const char *space)
{
	struct query query = start(store, WR_STATE_CLEAR);

	bind_text(&query, space);
	return execute(&query);
}

static int state_scan(struct wr_store *store, const char *space, wr_state_visitor *visit,
		      void *context)
{
	struct query query = start(store, space != NULL ? WR_STATE_SCAN : WR_STATE_SCAN_ALL);

	if (space != NULL)
		bind_text(&query, space);
	while (step(&query)) {
		const char *found_space = read_required_text(&query, 0);
		const char *key = read_required_text(&query, 1);
		const char *value = read_required_text(&query, 2);

		if (query.status == WR_OK)
			query.status = visit(context, found_space, key, value);
	}
	return finish(&query);
}

static int state_range(struct wr_store *store, const char *space, const char *from,
		       enum wr_direction direction, wr_state_visitor *visit, void *context)
{
	struct query query = start(store, direction == WR_FORWARD ? WR_STATE_RANGE_FORWARD
								  : WR_STATE_RANGE_BACKWARD);

	bind_text(&query, space);
	bind_text(&query, from);
	while (step(&query)) {
		const char *key = read_required_text(&query, 0);
		const char *value = read_required_text(&query, 1);

		if (query.status == WR_OK)
			query.status = visit(context, space, key, value);
	}
	return finish(&query);
}

const struct wr_store_backend wr_sqlite_backend = {
	.begin = wr_sqlite_begin,
	.commit = wr_sqlite_commit,
	.rollback = wr_sqlite_rollback,
	.close = wr_sqlite_close,
	.clear = wr_sqlite_clear,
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
