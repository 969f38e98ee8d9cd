/*
 * What is known of one space of the state: some keys in order, and which of the gaps between them
 * hold no other key. So it can answer a seek, or say that a key is absent. It does no I/O.
 *
 * A zeroed struct knows nothing. The arena that is passed in owns the keys.
 */
#ifndef WR_STORE_RANGES_H
#define WR_STORE_RANGES_H

#include "store/store.h"

struct wr_known {
	const char *key;
	char *value; /* null if the key is absent: it then only marks where a known range ends */
	bool is_gap_empty; /* no key lies between this one and `next` */

	struct wr_known *previous;
	struct wr_known *next;
	struct wr_known *children[2]; /* of a splay tree: the smaller keys, and the larger */

	/* These are the caller's. */
	bool is_unsent;
	struct wr_known *next_unsent;
};

struct wr_ranges {
	struct wr_known start; /* has no key, and comes before all */
	struct wr_known *root;
};

/* These are false if it is not known. They give null for a key that is absent, or for none. */
bool wr_ranges_get(struct wr_known **out, struct wr_ranges *ranges, const char *key);
bool wr_ranges_seek(struct wr_known **out, struct wr_ranges *ranges, const char *from,
		    enum wr_direction direction);

/* Finds the key or adds it as absent, for the caller to give a value. Null if memory runs out. */
struct wr_known *wr_ranges_add(struct wr_ranges *ranges, struct wr_arena *arena, const char *key);

/* Makes a key absent. Afterwards the ranges may no longer hold `known`. */
void wr_ranges_remove(struct wr_ranges *ranges, struct wr_known *known);

/* Notes that no unknown key lies between two. A null one stands for that end of the space. */
void wr_ranges_close(struct wr_ranges *ranges, struct wr_known *low, struct wr_known *high);

#endif
