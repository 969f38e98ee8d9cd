/* A ledger as one file, whichever store it came from. The file never holds the secret. */
#ifndef WR_LEDGER_BACKUP_H
#define WR_LEDGER_BACKUP_H

#include "ledger/read.h"

/* Copies the head, the rows and the state into an empty store. Each is in a transaction. */
int wr_backup_copy(struct wr_store *to, struct wr_store *from);

/* WR_INVALID if `path` is in the state folder, where whoever took it would have the secret too. */
int wr_backup_check_place(struct wr_arena *arena, const char *path, const char *state_folder);

/* Copies a store that is in a transaction to a new file beside `path`, which only its owner reads.
 */
int wr_backup_draft(const char **draft, struct wr_arena *arena, struct wr_store *from,
		    const char *path);

/* Puts a draft in place, durably. */
int wr_backup_publish(const char *draft, const char *path);

/* Opens a backup and verifies all of it. The ledger is left in a read, with its head loaded. */
int wr_backup_open(struct wr_ledger **out, const char *path, const struct wr_hash *secret,
		   const struct wr_progress *progress);

#endif
