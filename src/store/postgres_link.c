#include "store/postgres_link.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define BINARY 1
#define STATEMENT_OVERHEAD 128

extern const char wr_postgres_queries[];
extern const char wr_postgres_settings[];

static const char *const query_names[WR_PG_QUERY_COUNT] = {
	[WR_PG_BEGIN_READ] = "begin_read",
	[WR_PG_BEGIN_WRITE] = "begin_write",
	[WR_PG_LIMIT_SILENCE] = "limit_silence",
	[WR_PG_LOCK_HEAD] = "lock_head",
	[WR_PG_EVICT] = "evict",
	[WR_PG_COMMIT] = "commit",
	[WR_PG_ROLLBACK] = "rollback",
	[WR_PG_SITE_GET] = "site_get",
	[WR_PG_SITE_PUT] = "site_put",
	[WR_PG_TENANTS] = "tenants",
	[WR_PG_HAS_LEDGER] = "has_ledger",
	[WR_PG_ALLOW_CLEAR] = "allow_clear",
	[WR_PG_CLEAR] = "clear",
	[WR_PG_HEAD_GET] = "head_get",
	[WR_PG_HEAD_PUT] = "head_put",
	[WR_PG_ROW_APPEND] = "row_append",
	[WR_PG_ROW_GET] = "row_get",
	[WR_PG_NODE_GET] = "node_get",
	[WR_PG_SCAN_FORWARD] = "scan_forward",
	[WR_PG_SCAN_BACKWARD] = "scan_backward",
	[WR_PG_PAYLOAD_ERASE] = "payload_erase",
	[WR_PG_STATE_GET] = "state_get",
	[WR_PG_STATE_PUT] = "state_put",
	[WR_PG_STATE_DELETE] = "state_delete",
	[WR_PG_STATE_CLEAR] = "state_clear",
	[WR_PG_STATE_FORWARD] = "state_forward",
	[WR_PG_STATE_AFTER] = "state_after",
	[WR_PG_STATE_BACKWARD] = "state_backward",
	[WR_PG_STATE_BEFORE] = "state_before",
	[WR_PG_STATE_ALL] = "state_all",
	[WR_PG_STATE_ALL_AFTER] = "state_all_after",
	[WR_PG_PASS_PUT] = "pass_put",
	[WR_PG_PASS_TRIM] = "pass_trim",
	[WR_PG_PASS_GET] = "pass_get",
	[WR_PG_PASS_TAKE] = "pass_take",
};

void wr_pg_bind_bytes(struct wr_pg_statement *statement, const void *bytes, size_t length)
{
	statement->values[statement->count] = bytes;
	statement->lengths[statement->count++] = (int)length;
}

void wr_pg_bind_text(struct wr_pg_statement *statement, const char *text)
{
	wr_pg_bind_bytes(statement, text, text != NULL ? strlen(text) : 0);
}

void wr_pg_bind_number(struct wr_pg_statement *statement, int64_t number)
{
	uint64_t *place = &statement->numbers[statement->count];

	*place = htobe64((uint64_t)number);
	wr_pg_bind_bytes(statement, place, sizeof(*place));
}

/* libpq's later lines are advice, and the server's may quote what was stored. */
static void fail(struct wr_pg_link *link, int status, const char *what, const char *reason)
{
	if (link->status == WR_OK)
		link->status =
			wr_fail(status, "%s: %.*s", what, (int)strcspn(reason, "\n"), reason);
}

static void lose(struct wr_pg_link *link)
{
	fail(link, WR_UNAVAILABLE, "the database cannot be reached",
	     PQerrorMessage(link->connection));
}

/* A broken constraint, corrupt data, or a table or column that is not there. */
static bool means_damage(const char *sqlstate)
{
	return wr_text_after(sqlstate, "23") != NULL || wr_text_after(sqlstate, "XX") != NULL ||
	       wr_text_equal(sqlstate, WR_PG_UNDEFINED_TABLE) || wr_text_equal(sqlstate, "42703");
}

static void fail_with(struct wr_pg_link *link, const PGresult *result)
{
	const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
	const char *reason = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);

	if (sqlstate == NULL || reason == NULL) {
		lose(link);
		return;
	}
	snprintf(link->sqlstate, sizeof(link->sqlstate), "%s", sqlstate);
	if (means_damage(sqlstate))
		fail(link, WR_DAMAGED, "the ledger's database is damaged", reason);
	else
		fail(link, WR_UNAVAILABLE, "the database cannot be used", reason);
}

static void prepare(struct wr_pg_link *link, enum wr_pg_query query)
{
	char label[64];

	snprintf(label, sizeof(label), "-- name: %s\n", query_names[query]);

	const char *start = strstr(wr_postgres_queries, label) + strlen(label);
	char *sql = strndup(start, strcspn(start, ";"));

	if (sql == NULL)
		link->status = wr_no_memory();
	else if (!PQsendPrepare(link->connection, query_names[query], sql, 0, NULL))
		lose(link);
	link->prepared[query] = true;
	free(sql);
}

void wr_pg_send(struct wr_pg_link *link, const struct wr_pg_statement *statement)
{
	static const int formats[WR_PG_MOST_PARAMETERS] = {BINARY, BINARY, BINARY, BINARY, BINARY};

	if (link->status == WR_OK && !link->prepared[statement->query])
		prepare(link, statement->query);
	if (link->status == WR_OK &&
	    !PQsendQueryPrepared(link->connection, query_names[statement->query], statement->count,
				 statement->values, statement->lengths, formats, BINARY))
		lose(link);

	link->queued_bytes += STATEMENT_OVERHEAD;
	for (int i = 0; i < statement->count; i++)
		link->queued_bytes += (size_t)statement->lengths[i];
}

void wr_pg_send_text(struct wr_pg_link *link, const char *sql)
{
	if (link->status == WR_OK &&
	    !PQsendQueryParams(link->connection, sql, 0, NULL, NULL, NULL, NULL, BINARY))
		lose(link);
}

/* Sends what it can, and waits until there is more to send or to read. */
static void exchange(struct wr_pg_link *link, int64_t patience)
{
	int unsent = PQflush(link->connection);
	struct pollfd socket = {PQsocket(link->connection), unsent ? POLLIN | POLLOUT : POLLIN};

	if (unsent < 0 || socket.fd < 0) {
		lose(link);
		return;
	}

	/* Sending may have read the answer already. */
	if (!PQisBusy(link->connection))
		return;

	int ready = poll(&socket, 1, (int)(patience / WR_MILLISECOND));

	if (ready == 0) {
		link->timed_out = true;
		link->status =
			wr_fail(WR_UNAVAILABLE, "the database has been silent for %d seconds",
				(int)(patience / WR_SECOND));
	} else if (ready < 0 && errno != EINTR) {
		fail(link, WR_UNAVAILABLE, "the database cannot be reached", strerror(errno));
	} else if (!PQconsumeInput(link->connection)) {
		lose(link);
	}
}

/* One null ends each statement's results. A second means that libpq expects no more. */
static PGresult *next_result(struct wr_pg_link *link, int64_t patience)
{
	for (int nulls = 0; nulls < 2; nulls++) {
		while (link->status == WR_OK && PQisBusy(link->connection))
			exchange(link, patience);
		if (link->status != WR_OK)
			return NULL;

		PGresult *result = PQgetResult(link->connection);

		if (result != NULL)
			return result;
	}
	lose(link);
	return NULL;
}

int wr_pg_await(PGresult **out, struct wr_pg_link *link, int64_t patience)
{
	PGresult *last = NULL;

	link->queued_bytes = 0;
	if (link->status == WR_OK && !PQpipelineSync(link->connection))
		lose(link);
	for (PGresult *result; (result = next_result(link, patience)) != NULL;) {
		ExecStatusType outcome = PQresultStatus(result);

		if (outcome == PGRES_PIPELINE_SYNC) {
			PQclear(result);
			break;
		}
		if (outcome != PGRES_COMMAND_OK && outcome != PGRES_TUPLES_OK)
			fail_with(link, result);
		PQclear(last);
		last = result;
	}
	if (link->status == WR_OK && out != NULL)
		*out = last;
	else
		PQclear(last);
	return link->status;
}

static void ignore_notice(void *context, const char *message)
{
	(void)context;
	(void)message;
}

/* The URL comes last, so that its own parameters replace these. */
static PGconn *connect_to(const char *url)
{
	const char *const keywords[] = {"connect_timeout", "target_session_attrs",
					"fallback_application_name", "dbname", NULL};
	const char *const values[] = {"5", "read-write", "warrant", url, NULL};

	return PQconnectdbParams(keywords, values, true);
}

int wr_pg_link_open(struct wr_pg_link **out, const char *url)
{
	struct wr_pg_link *link = calloc(1, sizeof(*link));

	if (link == NULL)
		return wr_no_memory();
	link->connection = connect_to(url);
	PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
	if (PQstatus(link->connection) != CONNECTION_OK ||
	    PQsetnonblocking(link->connection, true) != 0 || !PQenterPipelineMode(link->connection))
		lose(link);
	wr_pg_send_text(link, wr_postgres_settings);

	int status = wr_pg_await(NULL, link, WR_PG_QUICK);

	if (status != WR_OK) {
		wr_pg_link_close(link);
		return status;
	}
	*out = link;
	return WR_OK;
}

void wr_pg_link_close(struct wr_pg_link *link)
{
	PQfinish(link->connection);
	free(link);
}

int wr_pg_read_text(const char **out, const PGresult *result, int row, int column)
{
	*out = PQgetisnull(result, row, column) ? NULL : PQgetvalue(result, row, column);
	if (*out != NULL && strlen(*out) != (size_t)PQgetlength(result, row, column))
		return wr_fail(WR_DAMAGED, "stored text holds a NUL byte");
	return WR_OK;
}

int wr_pg_read_required_text(const char **out, const PGresult *result, int row, int column)
{
	int status = wr_pg_read_text(out, result, row, column);

	if (*out == NULL)
		*out = "";
	return status;
}

int wr_pg_read_number(int64_t *out, const PGresult *result, int row, int column)
{
	uint64_t number;

	if (PQgetlength(result, row, column) != sizeof(number))
		return wr_fail(WR_DAMAGED, "a stored number is missing or of the wrong type");
	memcpy(&number, PQgetvalue(result, row, column), sizeof(number));
	*out = (int64_t)be64toh(number);
	return WR_OK;
}
