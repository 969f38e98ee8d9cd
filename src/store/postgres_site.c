/* A database as a whole: its tables, whose secret they are under, and its tenants. */
#include <string.h>

#include "store/postgres_store.h"

#define SCHEMA_VERSION 1

extern const char wr_postgres_schema[];

static void ask_for_site(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	(void)postgres;
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_SITE_GET});
}

static int read_site(struct wr_hash *out, const PGresult *result)
{
	int64_t version = 0;

	if (PQntuples(result) != 1 || PQgetlength(result, 0, 1) != WR_HASH_SIZE)
		return wr_fail(WR_DAMAGED, "the table warrant_site has lost its row");

	int status = wr_pg_read_number(&version, result, 0, 0);

	if (status == WR_OK && version != SCHEMA_VERSION) {
		return wr_fail(WR_UNAVAILABLE,
			       "the database's tables have version %lld and this warrant reads "
			       "version %d",
			       (long long)version, SCHEMA_VERSION);
	}
	memcpy(out, PQgetvalue(result, 0, 1), WR_HASH_SIZE);
	return status;
}

int wr_postgres_fingerprint(struct wr_hash *out, struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	PGresult *result = NULL;
	int status = wr_pg_acquire(&result, postgres, ask_for_site, WR_PG_QUICK);

	if (status == WR_OK)
		status = read_site(out, result);
	else if (postgres->link && strcmp(postgres->link->sqlstate, WR_PG_UNDEFINED_TABLE) == 0)
		status = wr_fail(WR_NOT_FOUND, "there is no ledger");
	PQclear(result);
	wr_pg_release(postgres);
	return status;
}

static void make_tables(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	(void)postgres;
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_BEGIN_WRITE});
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_LIMIT_SILENCE});
	wr_pg_send_text(link, wr_postgres_schema);
}

int wr_postgres_install(struct wr_store *store, const struct wr_hash *fingerprint)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	struct wr_pg_statement claim = {WR_PG_SITE_PUT};
	int status = wr_pg_acquire(NULL, postgres, make_tables, WR_PG_SLOW);

	wr_pg_bind_number(&claim, SCHEMA_VERSION);
	wr_pg_bind_bytes(&claim, fingerprint, sizeof(*fingerprint));
	if (status == WR_OK) {
		wr_pg_send(postgres->link, &claim);
		wr_pg_send(postgres->link, &(struct wr_pg_statement){WR_PG_COMMIT});
		status = wr_pg_await(NULL, postgres->link, WR_PG_SLOW);
	}
	wr_pg_release(postgres);
	return status == WR_OK ? WR_OK : wr_fail_within(status, "making warrant's tables");
}

static void ask_for_ledger(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, WR_PG_HAS_LEDGER);
	wr_pg_send(link, &statement);
}

int wr_postgres_has_ledger(bool *out, struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	PGresult *result = NULL;
	int status = wr_pg_acquire(&result, postgres, ask_for_ledger, WR_PG_QUICK);

	*out = PQntuples(result) > 0;
	PQclear(result);
	wr_pg_release(postgres);
	return status;
}

static void ask_for_tenants(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	(void)postgres;
	wr_pg_send(link, &(struct wr_pg_statement){WR_PG_TENANTS});
}

int wr_postgres_tenants(struct wr_texts *out, struct wr_arena *arena, struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	PGresult *result = NULL;
	int status = wr_pg_acquire(&result, postgres, ask_for_tenants, WR_PG_QUICK);

	for (int row = 0; status == WR_OK && row < PQntuples(result); row++) {
		const char *name = PQgetvalue(result, row, 0);

		if (wr_tenant_check(name) == WR_OK)
			status = wr_texts_add(out, arena, wr_arena_string(arena, name));
	}
	PQclear(result);
	wr_pg_release(postgres);
	return status;
}
