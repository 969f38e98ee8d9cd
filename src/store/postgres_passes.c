#include "store/postgres_passes.h"

#include <string.h>

#include "store/postgres_store.h"

static void begin(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	(void)postgres;
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_BEGIN_WRITE});
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_LIMIT_SILENCE});
}

/* Runs statements in one transaction. `out` gets the last one's result, for PQclear(). */
static int run(PGresult **out, const char *url, const struct wr_pg_statement *statements,
	       size_t count)
{
	struct wr_store *store = NULL;
	int status = wr_postgres_open(&store, url, WR_DEFAULT_TENANT, false);

	if (status != WR_OK)
		return status;

	struct wr_postgres *postgres = (struct wr_postgres *)store;

	status = wr_pg_acquire(NULL, postgres, begin, WR_PG_QUICK);
	for (size_t i = 0; status == WR_OK && i < count; i++)
		wr_pg_send(postgres->link, &statements[i]);
	if (status == WR_OK)
		status = wr_pg_await(out, postgres->link, WR_PG_QUICK);
	if (status == WR_OK) {
		wr_pg_send(postgres->link, &(struct wr_pg_statement){WR_PG_COMMIT});
		status = wr_pg_await(NULL, postgres->link, WR_PG_SLOW);
	}
	wr_pg_release(postgres);
	store->backend->close(store);
	return status;
}

int wr_postgres_pass_put(const char *url, const struct wr_pass_row *row, int most,
			 int most_of_holder)
{
	struct wr_pg_statement statements[] = {{WR_PG_PASS_PUT}, {WR_PG_PASS_TRIM}};
	struct wr_pg_statement *put = &statements[0];
	struct wr_pg_statement *trim = &statements[1];

	wr_pg_bind_bytes(put, &row->id, sizeof(row->id));
	wr_pg_bind_bytes(put, &row->holder, sizeof(row->holder));
	wr_pg_bind_number(put, row->ends);
	wr_pg_bind_bytes(put, row->content, row->size);
	wr_pg_bind_bytes(trim, &row->holder, sizeof(row->holder));
	wr_pg_bind_number(trim, wr_time_now());
	wr_pg_bind_number(trim, most_of_holder);
	wr_pg_bind_number(trim, most);
	return run(NULL, url, statements, WR_COUNT(statements));
}

int wr_postgres_pass_get(void *out, size_t size, const char *url, const struct wr_hash *id,
			 bool take)
{
	struct wr_pg_statement statement = {take ? WR_PG_PASS_TAKE : WR_PG_PASS_GET};
	PGresult *result = NULL;

	wr_pg_bind_bytes(&statement, id, sizeof(*id));

	int status = run(&result, url, &statement, 1);

	if (status == WR_OK &&
	    (PQntuples(result) != 1 || (size_t)PQgetlength(result, 0, 0) != size))
		status = wr_fail(WR_NOT_FOUND, "there is no such pass");
	if (status == WR_OK)
		memcpy(out, PQgetvalue(result, 0, 0), size);
	PQclear(result);
	return status;
}
