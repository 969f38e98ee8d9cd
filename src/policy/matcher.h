/*
 * Finds the patterns that match a text without trying them all. A pattern is as wr_text_matches()
 * has it, and its stem is what precedes its first `*`. Only a pattern whose stem starts the text
 * can match, so those that start with `*` are always tried.
 */
#ifndef WR_POLICY_MATCHER_H
#define WR_POLICY_MATCHER_H

#include "base/arena.h"

struct wr_matcher_item {
	const char *pattern;
	size_t stem_length;
	size_t owner; /* the caller's number for what the pattern belongs to */
	const struct wr_matcher_item
		*broader; /* the nearest before it whose stem starts this one's */
};

/* A zeroed struct is empty. Once it is finished, threads may share it. */
struct wr_matcher {
	struct wr_matcher_item *items; /* sorted by stem */
	size_t count;
};

/* Keeps a copy of the pattern. */
int wr_matcher_add(struct wr_matcher *matcher, struct wr_arena *arena, const char *pattern,
		   size_t owner);

/* Call this after the last addition and before the first search. */
void wr_matcher_finish(struct wr_matcher *matcher);

/* Each match once, in no useful order, and then null. */
const struct wr_matcher_item *wr_matcher_first(const struct wr_matcher *matcher, const char *text);
const struct wr_matcher_item *wr_matcher_next(const struct wr_matcher_item *match,
					      const char *text);

#endif
