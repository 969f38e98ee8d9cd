/* Transactions on PostgreSQL: getting a live connection, taking the head, and committing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/postgres_store.h"

#define MOST_QUEUED_BYTES (1024 * 1024)

void wr_pg_start(struct wr_pg_statement *out, const struct wr_postgres *postgres,
		 enum wr_pg_query query)
{
	*out = (struct wr_pg_statement){query};
	wr_pg_bind_text(out, postgres->tenant);
}

static void send_plain(struct wr_pg_link *link, enum wr_pg_query query)
{
	wr_pg_send(link, &(struct wr_pg_statement){query});
}

static void send_for_tenant(const struct wr_postgres *postgres, struct wr_pg_link *link,
			    enum wr_pg_query query)
{
	struct wr_pg_statement statement;

	wr_pg_start(&statement, postgres, query);
	wr_pg_send(link, &statement);
}

static bool ran_out_of_time_to_lock(const struct wr_pg_link *link)
{
	return link != NULL && strcmp(link->sqlstate, WR_PG_LOCK_NOT_AVAILABLE) == 0;
}

int wr_pg_acquire(PGresult **out, struct wr_postgres *postgres, wr_pg_opening *open,
		  int64_t patience)
{
	for (int attempt = 0;; attempt++) {
		int status = wr_pg_pool_take(&postgres->link, postgres->pool);

		if (status != WR_OK)
			return status;
		open(postgres, postgres->link);
		status = wr_pg_await(out, postgres->link, patience);
		if (status != WR_UNAVAILABLE || postgres->link->idle_since == 0 ||
		    ran_out_of_time_to_lock(postgres->link) || attempt == WR_PG_MOST_LINKS)
			return status;
		wr_pg_release(postgres);
	}
}

void wr_pg_release(struct wr_postgres *postgres)
{
	if (postgres->link != NULL)
		wr_pg_pool_give(postgres->pool, postgres->link);
	PQclear(postgres->head);
	postgres->link = NULL;
	postgres->head = NULL;
	postgres->status = WR_OK;
}

int wr_pg_require(const struct wr_postgres *postgres, enum wr_access access)
{
	if (postgres->link == NULL || (access == WR_WRITE && postgres->access != WR_WRITE))
		return wr_fail(WR_UNAVAILABLE,
			       "the ledger cannot be used: the transaction was lost");
	if (postgres->status != WR_OK)
		return wr_fail(postgres->status, "%s", postgres->failure);
	return WR_OK;
}

int wr_pg_spoil(struct wr_postgres *postgres, int status)
{
	if (status != WR_OK && postgres->status == WR_OK) {
		postgres->status = status;
		snprintf(postgres->failure, sizeof(postgres->failure), "%s", wr_error_message());
	}
	return status;
}

int wr_pg_write(struct wr_postgres *postgres, const struct wr_pg_statement *statement)
{
	struct wr_pg_link *link = postgres->link;
	int status = wr_pg_require(postgres, WR_WRITE);

	if (status != WR_OK)
		return status;
	wr_pg_send(link, statement);
	if (link->queued_bytes > MOST_QUEUED_BYTES)
		wr_pg_await(NULL, link, WR_PG_SLOW);
	return wr_pg_spoil(postgres, link->status);
}

int wr_pg_read(PGresult **out, struct wr_postgres *postgres,
	       const struct wr_pg_statement *statement)
{
	int status = wr_pg_require(postgres, WR_READ);

	if (status != WR_OK)
		return status;
	wr_pg_send(postgres->link, statement);
	return wr_pg_spoil(postgres, wr_pg_await(out, postgres->link, WR_PG_SLOW));
}

int wr_pg_keep(const char **out, struct wr_arena *arena, const char *text)
{
	*out = text != NULL ? wr_arena_string(arena, text) : NULL;
	return text != NULL && *out == NULL ? wr_no_memory() : WR_OK;
}

static void open_read(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	send_plain(link, WR_PG_BEGIN_READ);
	send_for_tenant(postgres, link, WR_PG_HEAD_GET);
}

static void open_write(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	send_plain(link, WR_PG_BEGIN_WRITE);
	if (!postgres->unhurried)
		send_plain(link, WR_PG_LIMIT_SILENCE);
	send_for_tenant(postgres, link, WR_PG_LOCK_HEAD);
	send_for_tenant(postgres, link, WR_PG_HEAD_GET);
}

static void evict_frozen_writer(struct wr_postgres *postgres, struct wr_pg_link *link)
{
	send_for_tenant(postgres, link, WR_PG_EVICT);
}

int wr_pg_begin(struct wr_store *store, enum wr_access access)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	bool writes = access == WR_WRITE;

	if (postgres->link != NULL)
		return wr_fail(WR_UNAVAILABLE, "the ledger cannot be used: a transaction is open");
	postgres->access = access;

	int status = wr_pg_acquire(&postgres->head, postgres, writes ? open_write : open_read,
				   writes ? WR_PG_SLOW : WR_PG_QUICK);
	bool is_locked_out = ran_out_of_time_to_lock(postgres->link);

	if (status != WR_OK)
		wr_pg_release(postgres);
	if (!is_locked_out)
		return status;
	wr_pg_acquire(NULL, postgres, evict_frozen_writer, WR_PG_QUICK);
	wr_pg_release(postgres);
	return wr_fail(WR_UNAVAILABLE, "another process has held the ledger's lock for 15 seconds");
}

/* Without the server's own word against it, a commit that was sent may have happened. */
static int explain_failed_commit(const struct wr_pg_link *link, int status)
{
	if (status != WR_UNAVAILABLE || link->status == WR_OK)
		return status;
	return wr_fail(status,
		       "%s; the request may have been recorded, and repeating it with its "
		       "idempotency key will tell",
		       wr_error_message());
}

int wr_pg_commit(struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;
	PGresult *result = NULL;
	int status = wr_pg_require(postgres, WR_READ);

	if (status != WR_OK)
		return status;
	status = wr_pg_read(&result, postgres, &(struct wr_pg_statement){WR_PG_COMMIT});
	if (status != WR_OK)
		return explain_failed_commit(postgres->link, status);

	/* The COMMIT of a transaction that has failed succeeds too, as a ROLLBACK. */
	if (strcmp(PQcmdStatus(result), "COMMIT") != 0)
		status = wr_fail(WR_UNAVAILABLE, "the database rolled the transaction back");
	PQclear(result);
	wr_pg_release(postgres);
	return status;
}

/* Keeps the thread's message, because the caller is reporting the failure that led here. */
void wr_pg_rollback(struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;

	if (postgres->link != NULL && postgres->link->status == WR_OK) {
		snprintf(postgres->failure, sizeof(postgres->failure), "%s", wr_error_message());
		send_plain(postgres->link, WR_PG_ROLLBACK);
		if (wr_pg_await(NULL, postgres->link, WR_PG_QUICK) != WR_OK)
			wr_error_set("%s", postgres->failure);
	}
	wr_pg_release(postgres);
}

void wr_pg_close(struct wr_store *store)
{
	struct wr_postgres *postgres = (struct wr_postgres *)store;

	wr_pg_rollback(store);
	wr_pg_pool_leave(postgres->pool);
	free(postgres);
}

int wr_postgres_open(struct wr_store **out, const char *url, const char *tenant, bool unhurried)
{
	struct wr_postgres_address address;
	int status = wr_postgres_parse_url(&address, url);

	if (status == WR_OK)
		status = wr_tenant_check(tenant);
	if (status != WR_OK)
		return status;

	struct wr_postgres *postgres = calloc(1, sizeof(*postgres));

	status = postgres != NULL ? wr_pg_pool_join(&postgres->pool, url) : wr_no_memory();
	if (status != WR_OK) {
		free(postgres);
		return status;
	}
	postgres->store.backend = &wr_postgres_backend;
	postgres->unhurried = unhurried;
	snprintf(postgres->tenant, sizeof(postgres->tenant), "%s", tenant);
	*out = &postgres->store;
	return WR_OK;
}
