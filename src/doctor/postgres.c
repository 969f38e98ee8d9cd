/* What "recorded first" needs of a PostgreSQL server. */
#include <string.h>

#include "doctor/checkup.h"
#include "net/http_client.h"
#include "store/postgres.h"
#include "store/postgres_link.h"

extern const char wr_doctor_postgres_query[];

/* The columns of postgres_health.sql. Each is a text, or null. */
enum column {
	SAFEGUARDS_OFF,
	STANDBY_NAMES,
	REPLICAS,
	TABLES,
	MISSING_TRIGGERS,
};

static const char *value_of(const PGresult *row, enum column column)
{
	return PQgetisnull(row, 0, (int)column) ? NULL : PQgetvalue(row, 0, (int)column);
}

static void check_connection(struct wr_checkup *checkup, PGconn *connection)
{
	const char *address = PQhostaddr(connection); /* empty for a Unix socket */

	if (PQsslInUse(connection))
		wr_checkup_note(checkup, "database", WR_HEALTHY, NULL, "it answers over TLS");
	else if (address[0] == '\0' || strcmp(address, "::1") == 0 || wr_host_is_loopback(address))
		wr_checkup_note(checkup, "database", WR_HEALTHY, NULL, "it is on this machine");
	else
		wr_checkup_note(checkup, "database", WR_WORRYING,
				"Turn on TLS there, and add sslmode=verify-full to the URL",
				"payloads travel to %s without TLS", address);
}

static void check_durability(struct wr_checkup *checkup, const char *off)
{
	if (off == NULL)
		wr_checkup_note(checkup, "durability", WR_HEALTHY, NULL,
				"fsync and full_page_writes are on");
	else
		wr_checkup_note(checkup, "durability", WR_FAILING,
				"Turn them on, or a power cut can undo a redemption",
				"these settings are off: %s", off);
}

static void check_replication(struct wr_checkup *checkup, bool waits, bool has_replicas)
{
	if (waits == has_replicas)
		wr_checkup_note(checkup, "replication", WR_HEALTHY, NULL, "%s",
				waits ? "commits wait for a standby" : "there is no replica");
	else if (waits)
		wr_checkup_note(checkup, "replication", WR_FAILING,
				"Start the standby: until then nothing is granted",
				"commits wait for a standby, and none is connected");
	else
		wr_checkup_note(
			checkup, "replication", WR_WORRYING,
			"Set synchronous_standby_names, or never fail over to one",
			"commits wait for no replica, so one may lack the last redemptions");
}

bool wr_checkup_postgres(struct wr_checkup *checkup, const char *url)
{
	struct wr_pg_link *link = NULL;
	PGresult *row = NULL;
	struct wr_postgres_address address;
	int status = wr_postgres_parse_url(&address, url);

	if (status == WR_OK)
		status = wr_pg_link_open(&link, url);
	if (status == WR_OK) {
		wr_pg_send_text(link, wr_doctor_postgres_query);
		status = wr_pg_await(&row, link, WR_PG_QUICK);
	}
	if (status == WR_OK) {
		check_connection(checkup, link->connection);
		check_durability(checkup, value_of(row, SAFEGUARDS_OFF));
		check_replication(checkup, value_of(row, STANDBY_NAMES) != NULL,
				  value_of(row, REPLICAS) != NULL);
		if (value_of(row, TABLES) != NULL)
			wr_checkup_triggers(checkup, value_of(row, MISSING_TRIGGERS));
	} else {
		wr_checkup_note(checkup, "database", WR_FAILING,
				"Check the URL, the password, and that PostgreSQL is running", "%s",
				wr_error_message());
	}
	PQclear(row);
	if (link != NULL)
		wr_pg_link_close(link);
	return status == WR_OK;
}
