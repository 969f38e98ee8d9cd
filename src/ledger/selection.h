/* The filters that listings and packets share. */
#ifndef WR_LEDGER_SELECTION_H
#define WR_LEDGER_SELECTION_H

#include "ledger/read.h"

/* For an operation's list of members. */
#define WR_SELECTION_MEMBERS                                                                       \
	{"kind", WR_SHAPE_TEXT}, {"decision", WR_SHAPE_TEXT}, {"actor", WR_SHAPE_NAME},            \
		{"tool", WR_SHAPE_NAME}, {"since", WR_SHAPE_NAME},                                 \
	{                                                                                          \
		"until", WR_SHAPE_NAME                                                             \
	}

/* Their names, ending with null. */
extern const char *const wr_selection_names[];

struct wr_selection {
	int kind; /* this and the next are -1 for any */
	int verdict;
	const char *actor; /* this and the next are patterns, or null for any */
	const char *tool;
	int64_t since; /* both ends are included */
	int64_t until;

	/* The indexes from `first` up to `end` are within those times. */
	int64_t first;
	int64_t end;
};

/* It borrows from the input. A time is RFC 3339, a day in UTC, or a duration before now. */
int wr_selection_read(struct wr_selection *out, const json_t *input);

/* How many entries were made at or before a time. */
int wr_ledger_count_until(int64_t *out, struct wr_ledger *ledger, int64_t time);

/* Sets `first` and `end`. */
int wr_selection_locate(struct wr_selection *selection, struct wr_ledger *ledger);

/* By all but its time. */
bool wr_selection_wants(const struct wr_selection *selection, const struct wr_entry *entry);

#endif
