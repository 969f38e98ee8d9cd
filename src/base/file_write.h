/* Writing a whole file. Problems are WR_UNAVAILABLE and name the file. */
#ifndef WR_BASE_FILE_WRITE_H
#define WR_BASE_FILE_WRITE_H

#include <sys/types.h>

#include "base/arena.h"

#define WR_OWNER_ONLY 0600

/*
 * The text appears whole or not at all. A file that is there keeps its permissions, and a new one
 * gets `mode`. A pipe or a device is written to, and a symbolic link is followed.
 */
int wr_file_replace(struct wr_arena *arena, const char *path, const char *text, mode_t mode);

/* Makes the folders above `path` that are missing. It changes `path` only while it runs. */
int wr_folder_make_above(char *path, mode_t mode);

/* Removes as much as it can of a folder and all in it. It follows no symbolic link. */
void wr_folder_remove(const char *folder);

/* Makes a folder's list of files durable. */
int wr_folder_sync(const char *folder);

/* Fails with the path and what `errno` says. */
int wr_fail_on_path(const char *path);

#endif
