/* Reading and writing the state in PostgreSQL. */
#include "store/postgres_store.h"

struct state_row {
	const char *space;
	const char *key;
	const char *value;
};

static void start_at(struct wr_pg_statement *out, const struct wr_postgres *postgres,
		     enum wr_pg_query query, const char *space, const char *key)
{
	wr_pg_start(out, postgres, query);
	wr_pg_bind_text(out, space);
	wr_pg_bind_text(out, key);
}

int wr_pg_state_get(const char **out, struct wr_store *store, struct wr_arena *arena,
		    const char *space, const char *key)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;
	PGresult *result = NULL;
	const char *value = NULL;

	*out = NULL;
	start_at(&statement, postgres, WR_PG_STATE_GET, space, key);

	int status = wr_pg_read(&result, postgres, &statement);

	if (status == WR_OK && PQntuples(result) > 0)
		status = wr_pg_read_text(&value, result, 0, 0);
	if (status == WR_OK)
		status = wr_pg_keep(out, arena, value);
	PQclear(result);
	return status;
}

int wr_pg_state_put(struct wr_store *store, const char *space, const char *key, const char *value)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	start_at(&statement, postgres, value != NULL ? WR_PG_STATE_PUT : WR_PG_STATE_DELETE, space,
		 key);
	if (value != NULL)
		wr_pg_bind_text(&statement, value);
	return wr_pg_write(postgres, &statement);
}

int wr_pg_state_clear(struct wr_store *store, const char *space)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, WR_PG_STATE_CLEAR);
	wr_pg_bind_text(&statement, space);
	return wr_pg_write(postgres, &statement);
}

static int fetch_page(PGresult **out, struct wr_postgres *postgres, enum wr_pg_query query,
		      const struct state_row *from, int size)
{
	struct wr_pg_statement statement;

	start_at(&statement, postgres, query, from->space, from->key);
	wr_pg_bind_number(&statement, size);
	return wr_pg_read(out, postgres, &statement);
}

static int read_row(struct state_row *out, const PGresult *page, int row)
{
	int status = wr_pg_read_required_text(&out->space, page, row, 0);

	if (status == WR_OK)
		status = wr_pg_read_required_text(&out->key, page, row, 1);
	return status == WR_OK ? wr_pg_read_required_text(&out->value, page, row, 2) : status;
}

int wr_pg_state_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
		     const char *space, const char *from, enum wr_direction direction)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	enum wr_pg_query query =
		direction == WR_FORWARD ? WR_PG_STATE_FORWARD : WR_PG_STATE_BACKWARD;
	struct state_row found = {0};
	PGresult *page = NULL;
	int status = fetch_page(&page, postgres, query, &(struct state_row){space, from}, 1);

	*out = (struct wr_pair){0};
	if (status == WR_OK && PQntuples(page) > 0)
		status = read_row(&found, page, 0);
	if (status == WR_OK)
		status = wr_pg_keep(&out->key, arena, found.key);
	if (status == WR_OK)
		status = wr_pg_keep(&out->value, arena, found.value);
	PQclear(page);
	return status;
}

struct scan {
	enum wr_pg_query first_page; /* from a key on */
	enum wr_pg_query later_page; /* from beyond one */
	struct state_row place;
	wr_state_visitor *visit;
	void *context;
};

/* WR_STOP once there is no more to read. Otherwise `place` points into the page. */
static int visit_page(struct scan *scan, const PGresult *page, int size)
{
	struct state_row *row = &scan->place;

	for (int i = 0; i < PQntuples(page); i++) {
		int status = read_row(row, page, i);

		if (status == WR_OK)
			status = scan->visit(scan->context, row->space, row->key, row->value);
		if (status != WR_OK)
			return status;
	}
	return PQntuples(page) == size ? WR_OK : WR_STOP;
}

static int run_scan(struct wr_store *store, struct scan *scan)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	PGresult *page = NULL;
	int status = WR_OK;

	for (int size = WR_PG_FIRST_PAGE; status == WR_OK;) {
		PGresult *previous = page;

		page = NULL;
		status = fetch_page(&page, postgres, previous ? scan->later_page : scan->first_page,
				    &scan->place, size);
		PQclear(previous);
		if (status == WR_OK)
			status = visit_page(scan, page, size);
		if (size < WR_PG_LARGEST_PAGE)
			size *= 4;
	}
	PQclear(page);
	return status == WR_STOP ? WR_OK : status;
}

int wr_pg_state_range(struct wr_store *store, const char *space, const char *from,
		      enum wr_direction direction, wr_state_visitor *visit, void *context)
{
	bool forward = direction == WR_FORWARD;
	struct scan scan = {
		.first_page = forward ? WR_PG_STATE_FORWARD : WR_PG_STATE_BACKWARD,
		.later_page = forward ? WR_PG_STATE_AFTER : WR_PG_STATE_BEFORE,
		.place = {space, from},
		.visit = visit,
		.context = context,
	};

	return run_scan(store, &scan);
}

int wr_pg_state_scan(struct wr_store *store, const char *space, wr_state_visitor *visit,
		     void *context)
{
	struct scan all = {WR_PG_STATE_ALL, WR_PG_STATE_ALL_AFTER, {"", ""}, visit, context};

	if (space != NULL)
		return wr_pg_state_range(store, space, "", WR_FORWARD, visit, context);
	return run_scan(store, &all);
}
