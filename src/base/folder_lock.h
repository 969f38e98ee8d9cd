/* Taking turns with other processes. */
#ifndef WR_BASE_FOLDER_LOCK_H
#define WR_BASE_FOLDER_LOCK_H

#include "base/arena.h"

/*
 * Waits until no other process holds the folder, and holds it until the arena is reset. Problems
 * are WR_UNAVAILABLE and name the folder.
 */
int wr_folder_lock(struct wr_arena *arena, const char *folder);

#endif
