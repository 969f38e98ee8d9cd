/*
 * What one transaction has read and written of the state. Nobody else can change what it sees, so
 * a batch asks the server for each key once, and sends only the last value that it gave each.
 * A zeroed struct is empty. Texts that come out are valid until the next call.
 */
#ifndef WR_STORE_POSTGRES_MEMO_H
#define WR_STORE_POSTGRES_MEMO_H

#include <jansson.h>

#include "store/store.h"

#define WR_MEMO_SEEKS 128

/* No key lies between `from` and `found`. */
struct wr_memo_seek {
	const char *space; /* null for an unused slot */
	const char *from;
	enum wr_direction direction;
	const char *found; /* null if no key lies that way */
};

struct wr_memo {
	struct wr_arena arena;
	json_t *known;  /* by space, then by key: the value, or null for none */
	json_t *unsent; /* the part of that which the server has yet to get */
	struct wr_memo_seek seeks[WR_MEMO_SEEKS];
	size_t seek_count; /* ever noted; the newest replace the oldest */
	size_t bytes;      /* roughly */
};

typedef int wr_memo_sender(void *context, const char *space, const char *key, const char *value);

/* These are false if only the server knows. */
bool wr_memo_get(const char **out, const struct wr_memo *memo, const char *space, const char *key);
bool wr_memo_seek(struct wr_pair *out, const struct wr_memo *memo, const char *space,
		  const char *from, enum wr_direction direction);

/* What the server answered, once it had all that was unsent of that key or space. */
int wr_memo_note_value(struct wr_memo *memo, const char *space, const char *key, const char *value);
int wr_memo_note_seek(struct wr_memo *memo, const char *space, const char *from,
		      enum wr_direction direction, struct wr_pair found);

/* A null value deletes the key. After a failure the memo is good only for forgetting. */
int wr_memo_put(struct wr_memo *memo, const char *space, const char *key, const char *value);

/* Hands over what is unsent of one space, or of all if that is null. */
int wr_memo_send(struct wr_memo *memo, const char *space, wr_memo_sender *send, void *context);

/* Empties it, unsent values included. */
void wr_memo_forget(struct wr_memo *memo);

#endif
