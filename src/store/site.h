/* Where ledgers are kept: as files in the state folder, or in a database beside its secret. */
#ifndef WR_STORE_SITE_H
#define WR_STORE_SITE_H

#include "base/texts.h"
#include "store/folder.h"

struct wr_site {
	const char *folder;
	const char *database; /* a PostgreSQL URL, or null for SQLite files in the folder */
};

/* A missing ledger is made if `create` is set, and is WR_NOT_FOUND otherwise. */
int wr_site_open_store(struct wr_store **out, const struct wr_site *site, const char *tenant,
		       bool create);

/* Adds the name of each tenant that has a ledger, sorted. */
int wr_site_tenants(struct wr_texts *out, struct wr_arena *arena, const struct wr_site *site);

#endif
