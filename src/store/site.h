/* Where ledgers are kept: as files in the state folder, or in a database beside its secret. */
#ifndef WR_STORE_SITE_H
#define WR_STORE_SITE_H

#include "base/texts.h"
#include "store/folder.h"

struct wr_site {
	const char *folder;
	const char *database; /* a PostgreSQL URL, or null for SQLite files in the folder */

	bool unhurried; /* a writer may keep the head for as long as it likes */
	bool migrating; /* the ledger may be in both places */
};

/*
 * Reads the secret and opens a tenant's store. With `create`, it makes what is missing of the
 * folder, the secret and the tables, but never a secret beside ledgers that need another.
 * WR_NOT_FOUND for no such ledger.
 */
int wr_site_open(struct wr_store **out, struct wr_hash *secret, const struct wr_site *site,
		 const char *tenant, bool create);

/* A missing ledger is made if `create` is set, and is WR_NOT_FOUND otherwise. */
int wr_site_open_store(struct wr_store **out, const struct wr_site *site, const char *tenant,
		       bool create);

/* Adds the name of each tenant that has a ledger, sorted. */
int wr_site_tenants(struct wr_texts *out, struct wr_arena *arena, const struct wr_site *site);

/* A folder that serves a database is marked, and then starts no ledger in SQLite. */
void wr_site_mark(const char *folder);

/* Lifts the mark if every ledger has moved out of the site's database. */
void wr_site_unmark_if_vacated(const struct wr_site *site);

#endif
