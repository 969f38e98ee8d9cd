/* An outbox kept in a file, so that a receiver that cannot drop repeats gets none on a restart. */
#ifndef WR_NOTIFY_BOOKMARK_H
#define WR_NOTIFY_BOOKMARK_H

#include "base/arena.h"
#include "notify/outbox.h"

/* The file for one ledger and one receiver. Its name does not give the URL away. */
int wr_bookmark_path(const char **out, struct wr_arena *arena, const char *folder,
		     const char *ledger, const char *url);

/* Fills an empty outbox. It stays empty if there is no file yet, and on failure. */
int wr_bookmark_load(struct wr_outbox *out, const char *path);

/* Replaces the file in one step. Its folder is not synced: losing it can only cause repeats. */
int wr_bookmark_save(const struct wr_outbox *outbox, const char *path);

#endif
