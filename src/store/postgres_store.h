/* What the parts of the PostgreSQL back end share: a store, and its transaction. */
#ifndef WR_STORE_POSTGRES_STORE_H
#define WR_STORE_POSTGRES_STORE_H

#include "store/folder.h"
#include "store/postgres.h"
#include "store/postgres_pool.h"

/* A scan's pages grow, since most scans end early and a few read everything. */
#define WR_PG_FIRST_PAGE 16
#define WR_PG_LARGEST_PAGE 1024

struct wr_postgres {
	struct wr_store store;
	struct wr_pg_pool *pool;
	char tenant[WR_TENANT_SIZE];
	bool unhurried;

	/* The transaction. */
	struct wr_pg_link *link; /* null outside one */
	enum wr_access access;
	PGresult *head; /* as it was at the start; null once it has been replaced */
	int status;     /* a write was lost, so nothing more can be read or committed */
	char failure[WR_ERROR_SIZE];
};

extern const struct wr_store_backend wr_postgres_backend;

/* postgres_transaction.c */

/* Queues what is to be run first on a link. */
typedef void wr_pg_opening(struct wr_postgres *postgres, struct wr_pg_link *link);

/*
 * Takes a link and runs an opening that is safe to repeat: if the link turns out to be stale, it
 * tries another. Whatever the status, `postgres->link` is then for wr_pg_release().
 */
int wr_pg_acquire(PGresult **out, struct wr_postgres *postgres, wr_pg_opening *open,
		  int64_t patience);
void wr_pg_release(struct wr_postgres *postgres);

/* Starts a statement, with the tenant bound. */
void wr_pg_start(struct wr_pg_statement *out, const struct wr_postgres *postgres,
		 enum wr_pg_query query);

/* WR_OK if there is a transaction that has not failed, and that allows this access. */
int wr_pg_require(const struct wr_postgres *postgres, enum wr_access access);

/* Makes a failure the transaction's. Returns `status`. */
int wr_pg_spoil(struct wr_postgres *postgres, int status);

/* A write is only queued, so its failure may be that of a later read or of the commit. */
int wr_pg_write(struct wr_postgres *postgres, const struct wr_pg_statement *statement);
int wr_pg_read(PGresult **out, struct wr_postgres *postgres,
	       const struct wr_pg_statement *statement);

/* Copies a text that may be null. */
int wr_pg_keep(const char **out, struct wr_arena *arena, const char *text);

int wr_pg_begin(struct wr_store *store, enum wr_access access);
int wr_pg_commit(struct wr_store *store);
void wr_pg_rollback(struct wr_store *store);
void wr_pg_close(struct wr_store *store);

/* postgres_state.c */
int wr_pg_state_get(const char **out, struct wr_store *store, struct wr_arena *arena,
		    const char *space, const char *key);
int wr_pg_state_put(struct wr_store *store, const char *space, const char *key, const char *value);
int wr_pg_state_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *arena,
		     const char *space, const char *from, enum wr_direction direction);
int wr_pg_state_clear(struct wr_store *store, const char *space);
int wr_pg_state_scan(struct wr_store *store, const char *space, wr_state_visitor *visit,
		     void *context);
int wr_pg_state_range(struct wr_store *store, const char *space, const char *from,
		      enum wr_direction direction, wr_state_visitor *visit, void *context);

#endif
