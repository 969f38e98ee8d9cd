/* Reading and writing the head and the rows in PostgreSQL. */
#include <string.h>

#include "store/postgres_store.h"

static int head_get(const char **out, struct wr_store *store, struct wr_arena *arena)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;
	const char *note = NULL;
	int status = wr_pg_require(postgres, WR_READ);

	*out = NULL;
	wr_pg_start(&statement, postgres, WR_PG_HEAD_GET);
	if (status == WR_OK && postgres->head == NULL)
		status = wr_pg_read(&postgres->head, postgres, &statement);
	if (status == WR_OK && PQntuples(postgres->head) > 0)
		status = wr_pg_read_text(&note, postgres->head, 0, 0);
	return status == WR_OK ? wr_pg_keep(out, arena, note) : status;
}

static int head_put(struct wr_store *store, const char *note)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	PQclear(postgres->head);
	postgres->head = NULL;
	wr_pg_start(&statement, postgres, WR_PG_HEAD_PUT);
	wr_pg_bind_text(&statement, note);
	return wr_pg_write(postgres, &statement);
}

/* Other tenants are not held up. One statement may remove millions of rows, and takes its time. */
static int clear(struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;
	int status = wr_pg_write(postgres, &(struct wr_pg_statement){WR_PG_ALLOW_CLEAR});

	if (status != WR_OK)
		return status;
	PQclear(postgres->head);
	postgres->head = NULL;
	wr_pg_start(&statement, postgres, WR_PG_CLEAR);
	wr_pg_send(postgres->link, &statement);
	return wr_pg_spoil(postgres, wr_pg_await(NULL, postgres->link, WR_HOUR));
}

static int row_append(struct wr_store *store, const struct wr_row *row)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, WR_PG_ROW_APPEND);
	wr_pg_bind_number(&statement, row->index);
	wr_pg_bind_bytes(&statement, row->hashes, row->hash_count * WR_HASH_SIZE);
	wr_pg_bind_text(&statement, row->entry);
	wr_pg_bind_text(&statement, row->payload);
	return wr_pg_write(postgres, &statement);
}

static int payload_erase(struct wr_store *store, int64_t index)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, WR_PG_PAYLOAD_ERASE);
	wr_pg_bind_number(&statement, index);
	return wr_pg_write(postgres, &statement);
}

static const struct wr_hash *read_hashes(size_t *count, const PGresult *result, int row, int column)
{
	size_t size = (size_t)PQgetlength(result, row, column);

	*count = size % WR_HASH_SIZE == 0 ? size / WR_HASH_SIZE : 0;
	return (const struct wr_hash *)PQgetvalue(result, row, column);
}

static int read_row(struct wr_row *out, const PGresult *result, int row)
{
	int status = wr_pg_read_number(&out->index, result, row, 0);

	out->hashes = read_hashes(&out->hash_count, result, row, 1);
	if (status == WR_OK)
		status = wr_pg_read_required_text(&out->entry, result, row, 2);
	return status == WR_OK ? wr_pg_read_text(&out->payload, result, row, 3) : status;
}

static int missing(int64_t index)
{
	return wr_fail(WR_DAMAGED, "entry %lld is missing or incomplete", (long long)index);
}

static int fetch(PGresult **out, struct wr_store *store, enum wr_pg_query query, int64_t index)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, query);
	wr_pg_bind_number(&statement, index);

	int status = wr_pg_read(out, postgres, &statement);

	return status == WR_OK && PQntuples(*out) == 0 ? missing(index) : status;
}

static int row_get(struct wr_row *out, struct wr_store *store, struct wr_arena *arena,
		   int64_t index)
{
	PGresult *result = NULL;
	struct wr_row row;
	int status = fetch(&result, store, WR_PG_ROW_GET, index);

	*out = (struct wr_row){index};
	if (status == WR_OK)
		status = read_row(&row, result, 0);
	if (status == WR_OK)
		status = wr_pg_keep(&out->entry, arena, row.entry);
	if (status == WR_OK)
		status = wr_pg_keep(&out->payload, arena, row.payload);
	PQclear(result);
	return status;
}

static int node_get(struct wr_hash *out, struct wr_store *store, int64_t index, int level)
{
	PGresult *result = NULL;
	int status = fetch(&result, store, WR_PG_NODE_GET, index);

	if (status == WR_OK) {
		size_t count = 0;
		const struct wr_hash *hashes = read_hashes(&count, result, 0, 0);

		if ((size_t)level < count)
			*out = hashes[level];
		else
			status = missing(index);
	}
	PQclear(result);
	return status;
}

struct scan {
	int64_t next;
	enum wr_direction direction;
	wr_row_visitor *visit;
	void *context;
};

/* WR_STOP once there is no more to read. */
static int visit_page(struct scan *scan, const PGresult *page)
{
	bool forward = scan->direction == WR_FORWARD;

	for (int i = 0; i < PQntuples(page); i++) {
		struct wr_row row;
		int status = read_row(&row, page, i);

		if (status == WR_OK)
			status = scan->visit(scan->context, &row);
		if (status != WR_OK)
			return status;
		if (row.index == (forward ? INT64_MAX : INT64_MIN))
			return WR_STOP;
		scan->next = row.index + (forward ? 1 : -1);
	}
	return PQntuples(page) > 0 ? WR_OK : WR_STOP;
}

/* Each page is a statement of its own, which leaves the connection free for the visitor. */
static int row_scan(struct wr_store *store, int64_t first, enum wr_direction direction,
		    wr_row_visitor *visit, void *context)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct scan scan = {first, direction, visit, context};
	int status = WR_OK;

	for (int size = WR_PG_FIRST_PAGE; status == WR_OK;) {
		struct wr_pg_statement statement;
		PGresult *page = NULL;

		wr_pg_start(&statement, postgres,
			    direction == WR_FORWARD ? WR_PG_SCAN_FORWARD : WR_PG_SCAN_BACKWARD);
		wr_pg_bind_number(&statement, scan.next);
		wr_pg_bind_number(&statement, size);
		status = wr_pg_read(&page, postgres, &statement);
		if (status == WR_OK)
			status = visit_page(&scan, page);
		PQclear(page);
		if (size < WR_PG_LARGEST_PAGE)
			size *= 4;
	}
	return status == WR_STOP ? WR_OK : status;
}

const struct wr_store_backend wr_postgres_backend = {
	.begin = wr_pg_begin,
	.commit = wr_pg_commit,
	.rollback = wr_pg_rollback,
	.close = wr_pg_close,
	.clear = clear,
	.head_get = head_get,
	.head_put = head_put,
	.row_append = row_append,
	.row_get = row_get,
	.node_get = node_get,
	.row_scan = row_scan,
	.payload_erase = payload_erase,
	.state_get = wr_pg_state_get,
	.state_put = wr_pg_state_put,
	.state_seek = wr_pg_state_seek,
	.state_clear = wr_pg_state_clear,
	.state_scan = wr_pg_state_scan,
	.state_range = wr_pg_state_range,
};
