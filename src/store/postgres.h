/*
 * Ledgers in PostgreSQL, for any number of processes on any number of machines. A store holds a
 * connection only during a transaction, and the stores of one process share their connections.
 * No message holds any part of a password.
 */
#ifndef WR_STORE_POSTGRES_H
#define WR_STORE_POSTGRES_H

#include "base/texts.h"
#include "store/store.h"

#define WR_POSTGRES_NAME_SIZE 400

struct wr_postgres_address {
	char name[WR_POSTGRES_NAME_SIZE]; /* for people: the URL without its user or password */
	bool has_password;
};

/* WR_INVALID unless it is a postgresql:// URL. */
int wr_postgres_parse_url(struct wr_postgres_address *out, const char *url);

/*
 * Does not connect yet. A tenant's ledger comes to exist with its first commit. An `unhurried`
 * writer may keep the head for as long as it likes; any other loses it after ten silent seconds.
 */
int wr_postgres_open(struct wr_store **out, const char *url, const char *tenant, bool unhurried);

/* These take a store from wr_postgres_open(), outside any transaction. */

/* What identifies the secret of the database's ledgers. WR_NOT_FOUND if it has no tables yet. */
int wr_postgres_fingerprint(struct wr_hash *out, struct wr_store *store);

/* Makes the tables. If another node got there first, its fingerprint stays. */
int wr_postgres_install(struct wr_store *store, const struct wr_hash *fingerprint);

int wr_postgres_has_ledger(bool *out, struct wr_store *store);

/* Adds the name of each tenant that has a ledger, in no order. */
int wr_postgres_tenants(struct wr_texts *out, struct wr_arena *arena, struct wr_store *store);

#endif
