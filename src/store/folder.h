/* The state folder: one secret, and one SQLite file for each tenant. */
#ifndef WR_STORE_FOLDER_H
#define WR_STORE_FOLDER_H

#include "base/texts.h"
#include "store/store.h"

#define WR_DEFAULT_TENANT "default"
#define WR_TENANT_SIZE 64

/* WR_INVALID unless the name is safe in a file name and in a key. */
int wr_tenant_check(const char *name);

/* Makes the folder, its .gitignore and its secret, where they are missing. */
int wr_folder_create(const char *folder);

/* Refuses a secret that other users could read or replace. */
int wr_folder_read_secret(struct wr_hash *out, const char *folder);

/* As wr_sqlite_open(), for a tenant's file. */
int wr_folder_open_store(struct wr_store **out, const char *folder, const char *tenant,
			 bool create);

/* Adds the name of each tenant that has a file, in no order. */
int wr_folder_tenants(struct wr_texts *out, struct wr_arena *arena, const char *folder);

#endif
