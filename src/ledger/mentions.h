/* Where the ledger holds one recipient or target, for whoever must erase it. */
#ifndef WR_LEDGER_MENTIONS_H
#define WR_LEDGER_MENTIONS_H

#include "ledger/read.h"

enum wr_match {
	WR_MATCH_NONE,
	WR_MATCH_DUE,       /* a payload that names it, or follows up a decision that does */
	WR_MATCH_MENTION,   /* another erasable payload that has it as a word, in any case */
	WR_MATCH_PERMANENT, /* an entry, or a payload that cannot be erased, that has it so */
};

extern const char *const wr_match_names[];

struct wr_sought {
	const char *member;  /* "recipient" or "target" */
	const char *value;   /* trimmed, as the gate reads one */
	const char *escaped; /* as stored JSON has it */
	struct wr_texts digests;
};

/* WR_INVALID for a value that is blank. */
int wr_sought_make(struct wr_sought *out, struct wr_ledger *ledger, struct wr_arena *arena,
		   const char *member, const char *value);

/* By the payload alone. */
int wr_sought_match(enum wr_match *out, const struct wr_sought *sought, struct wr_ledger *ledger,
		    struct wr_arena *arena, const struct wr_record *record);

/* Whether the entry itself has the value as a word, which is a permanent match too. */
bool wr_sought_is_in_entry(const struct wr_sought *sought, const struct wr_entry *entry);

#endif
