/*
 * Part of a store's state, in memory. It asks the store what it does not know, and holds new values
 * back until they are sent. Deletions go at once, so the store never has a key that is absent here.
 *
 * Start one as `{store}`. Texts that come out are valid until the next call. A call that fails
 * loses nothing that was put before it.
 */
#ifndef WR_STORE_MIRROR_H
#define WR_STORE_MIRROR_H

#include "store/store.h"

#define WR_MIRROR_BUCKETS 64

struct wr_mirror {
	struct wr_store *store;
	size_t bytes; /* roughly */

	struct wr_arena arena;
	struct wr_arena answers; /* the store's, until they are copied */
	struct wr_mirror_space *buckets[WR_MIRROR_BUCKETS];
	struct wr_mirror_space *unsent; /* the spaces that have such values */
};

/* As the store's own calls. */
int wr_mirror_get(const char **out, struct wr_mirror *mirror, const char *space, const char *key);
int wr_mirror_put(struct wr_mirror *mirror, const char *space, const char *key, const char *value);
int wr_mirror_seek(struct wr_pair *out, struct wr_mirror *mirror, const char *space,
		   const char *from, enum wr_direction direction);

/* Gives the store every value that it lacks. */
int wr_mirror_send(struct wr_mirror *mirror);

/* Sends, and then forgets. */
int wr_mirror_empty(struct wr_mirror *mirror);

/* Releases all that it holds, unsent values included. */
void wr_mirror_forget(struct wr_mirror *mirror);

#endif
