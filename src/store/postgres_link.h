/*
 * One connection to PostgreSQL, in pipeline mode: statements are queued, and cost a round trip only
 * when someone awaits them. A link that has failed in any way is good only for closing.
 */
#ifndef WR_STORE_POSTGRES_LINK_H
#define WR_STORE_POSTGRES_LINK_H

#include <libpq-fe.h>

#include "base/time.h"
#include "store/store.h"

/* How long the server may be silent: over what needs no lock and no disk, and over anything. */
#define WR_PG_QUICK (5 * WR_SECOND)
#define WR_PG_SLOW (25 * WR_SECOND)

#define WR_PG_MOST_PARAMETERS 5

/* From the appendix "PostgreSQL Error Codes" of its manual. */
#define WR_PG_LOCK_NOT_AVAILABLE "55P03"
#define WR_PG_UNDEFINED_TABLE "42P01"

/* The statements in postgres_queries.sql. */
enum wr_pg_query {
	WR_PG_BEGIN_READ,
	WR_PG_BEGIN_WRITE,
	WR_PG_LIMIT_SILENCE,
	WR_PG_LOCK_HEAD,
	WR_PG_EVICT,
	WR_PG_COMMIT,
	WR_PG_ROLLBACK,
	WR_PG_SITE_GET,
	WR_PG_SITE_PUT,
	WR_PG_TENANTS,
	WR_PG_HAS_LEDGER,
	WR_PG_ALLOW_CLEAR,
	WR_PG_CLEAR,
	WR_PG_HEAD_GET,
	WR_PG_HEAD_PUT,
	WR_PG_ROW_APPEND,
	WR_PG_ROW_GET,
	WR_PG_NODE_GET,
	WR_PG_SCAN_FORWARD,
	WR_PG_SCAN_BACKWARD,
	WR_PG_PAYLOAD_ERASE,
	WR_PG_STATE_GET,
	WR_PG_STATE_PUT,
	WR_PG_STATE_DELETE,
	WR_PG_STATE_CLEAR,
	WR_PG_STATE_FORWARD,
	WR_PG_STATE_AFTER,
	WR_PG_STATE_BACKWARD,
	WR_PG_STATE_BEFORE,
	WR_PG_STATE_ALL,
	WR_PG_STATE_ALL_AFTER,
	WR_PG_PASS_PUT,
	WR_PG_PASS_TRIM,
	WR_PG_PASS_GET,
	WR_PG_PASS_TAKE,
	WR_PG_QUERY_COUNT,
};

/* A query with its parameters, all in binary. It points into itself, so it is never copied. */
struct wr_pg_statement {
	enum wr_pg_query query;
	int count;
	const char *values[WR_PG_MOST_PARAMETERS];
	int lengths[WR_PG_MOST_PARAMETERS];
	uint64_t numbers[WR_PG_MOST_PARAMETERS];
};

void wr_pg_bind_bytes(struct wr_pg_statement *statement, const void *bytes, size_t length);
void wr_pg_bind_text(struct wr_pg_statement *statement, const char *text);
void wr_pg_bind_number(struct wr_pg_statement *statement, int64_t number);

struct wr_pg_link {
	PGconn *connection;
	bool prepared[WR_PG_QUERY_COUNT];
	size_t queued_bytes; /* since the last wait, roughly */

	int status;       /* of the first failure, after which nothing more is sent */
	char sqlstate[6]; /* the server's code for it, if it gave one */
	bool timed_out;

	/* For the pool. */
	struct wr_pg_link *next;
	int64_t idle_since; /* 0 until it has been in the pool */
};

int wr_pg_link_open(struct wr_pg_link **out, const char *url);
void wr_pg_link_close(struct wr_pg_link *link);

/* These queue a statement. wr_pg_await() reports any failure. */
void wr_pg_send(struct wr_pg_link *link, const struct wr_pg_statement *statement);
void wr_pg_send_text(struct wr_pg_link *link, const char *sql);

/* Runs all that is queued. Unless `out` is null, it gets the last result, for PQclear(). */
int wr_pg_await(PGresult **out, struct wr_pg_link *link, int64_t patience);

/* A null text is an SQL NULL. Bytes after a NUL would escape the hash, so they are damage. */
int wr_pg_read_text(const char **out, const PGresult *result, int row, int column);
int wr_pg_read_required_text(const char **out, const PGresult *result, int row, int column);
int wr_pg_read_number(int64_t *out, const PGresult *result, int row, int column);

#endif
