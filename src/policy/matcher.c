#include "policy/matcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

int wr_matcher_add(struct wr_matcher *matcher, struct wr_arena *arena, const char *pattern,
		   size_t owner)
{
	struct wr_matcher_item *items =
		wr_arena_extend(arena, matcher->items, matcher->count, sizeof(*items));

	/* The copies lie side by side, so a search touches few pages. */
	const char *copy = wr_arena_string(arena, pattern);

	if (items == NULL || copy == NULL)
		return wr_no_memory();
	items[matcher->count++] = (struct wr_matcher_item){copy, strcspn(copy, "*"), owner};
	matcher->items = items;
	return WR_OK;
}

static int compare_stems(const void *left_match, const void *right_match)
{
	const struct wr_matcher_item *left = left_match;
	const struct wr_matcher_item *right = right_match;
	bool shorter = left->stem_length < right->stem_length;
	int order = memcmp(left->pattern, right->pattern,
			   shorter ? left->stem_length : right->stem_length);

	if (order != 0 || left->stem_length == right->stem_length)
		return order;
	return shorter ? -1 : 1;
}

static bool stem_starts(const struct wr_matcher_item *broad, const struct wr_matcher_item *narrow)
{
	return broad->stem_length <= narrow->stem_length &&
	       memcmp(broad->pattern, narrow->pattern, broad->stem_length) == 0;
}

void wr_matcher_finish(struct wr_matcher *matcher)
{
	if (matcher->count > 1)
		qsort(matcher->items, matcher->count, sizeof(*matcher->items), compare_stems);
	for (size_t i = 1; i < matcher->count; i++) {
		const struct wr_matcher_item *broader = &matcher->items[i - 1];

		while (broader != NULL && !stem_starts(broader, &matcher->items[i]))
			broader = broader->broader;
		matcher->items[i].broader = broader;
	}
}

static const struct wr_matcher_item *match_from(const struct wr_matcher_item *match,
						const char *text)
{
	while (match != NULL && !wr_text_matches(match->pattern, text))
		match = match->broader;
	return match;
}

/*
 * Whatever sorts between a text and a start of that text has that start too. So each stem that
 * starts the text also starts the last stem that does not sort after the text.
 */
const struct wr_matcher_item *wr_matcher_first(const struct wr_matcher *matcher, const char *text)
{
	size_t low = 0;
	size_t high = matcher->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct wr_matcher_item *item = &matcher->items[middle];

		if (strncmp(item->pattern, text, item->stem_length) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low > 0 ? match_from(&matcher->items[low - 1], text) : NULL;
}

const struct wr_matcher_item *wr_matcher_next(const struct wr_matcher_item *match, const char *text)
{
	return match_from(match->broader, text);
}
