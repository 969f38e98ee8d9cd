/*
 * A process's connections to one database, shared by all its tenants, so that what it takes of
 * `max_connections` follows its load and not their number. Safe to call from any thread.
 */
#ifndef WR_STORE_POSTGRES_POOL_H
#define WR_STORE_POSTGRES_POOL_H

#include "store/postgres_link.h"

/* More than one tenant's threads can use at once, and four such nodes fit the default of 100. */
#define WR_PG_MOST_LINKS 20

struct wr_pg_pool;

/* The pool and its connections last until each that joined has left. */
int wr_pg_pool_join(struct wr_pg_pool **out, const char *url);
void wr_pg_pool_leave(struct wr_pg_pool *pool);

/* An idle link, which may have gone stale, or else a new one. */
int wr_pg_pool_take(struct wr_pg_link **out, struct wr_pg_pool *pool);

/* A link that has failed is closed. This leaves the thread's error message alone. */
void wr_pg_pool_give(struct wr_pg_pool *pool, struct wr_pg_link *link);

#endif
