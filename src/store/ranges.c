#include "store/ranges.h"

#include <string.h>

enum side {
	SMALLER,
	LARGER
};

/*
 * Brings the key, or one next to its place, to the root, and gives how the key compares with that.
 * Most keys are asked for again soon, or follow the last, so most searches end within a few steps.
 * Sleator and Tarjan, "Self-Adjusting Binary Search Trees", section 4.
 */
static int splay(struct wr_known **root, const char *key)
{
	struct wr_known *passed[2] = {NULL, NULL};
	struct wr_known **hooks[2] = {&passed[SMALLER], &passed[LARGER]};
	struct wr_known *top = *root;
	int order = strcmp(key, top->key);

	while (order != 0 && top->children[order > 0] != NULL) {
		bool side = order > 0;
		struct wr_known *child = top->children[side];

		order = strcmp(key, child->key);
		if (order != 0 && (order > 0) == side && child->children[side] != NULL) {
			top->children[side] = child->children[!side];
			child->children[!side] = top;
			top = child;
			child = top->children[side];
			order = strcmp(key, child->key);
		}
		*hooks[!side] = top;
		hooks[!side] = &top->children[side];
		top = child;
	}
	*hooks[SMALLER] = top->children[SMALLER];
	*hooks[LARGER] = top->children[LARGER];
	top->children[SMALLER] = passed[SMALLER];
	top->children[LARGER] = passed[LARGER];
	*root = top;
	return order;
}

/* The last known key at or before this one, or else the start. */
static struct wr_known *floor_of(bool *is_exact, struct wr_ranges *ranges, const char *key)
{
	*is_exact = false;
	if (ranges->root == NULL)
		return &ranges->start;

	int order = splay(&ranges->root, key);

	*is_exact = order == 0;
	return order < 0 ? ranges->root->previous : ranges->root;
}

bool wr_ranges_get(struct wr_known **out, struct wr_ranges *ranges, const char *key)
{
	bool is_exact;
	struct wr_known *known = floor_of(&is_exact, ranges, key);

	*out = is_exact && known->value != NULL ? known : NULL;
	return is_exact || known->is_gap_empty;
}

static bool find_after(struct wr_known **out, struct wr_known *known)
{
	while (known->is_gap_empty) {
		known = known->next;
		*out = known;
		if (known == NULL || known->value != NULL)
			return true;
	}
	return false;
}

static bool find_at_or_before(struct wr_known **out, struct wr_known *known)
{
	while (known->key != NULL && known->value == NULL) {
		known = known->previous;
		if (!known->is_gap_empty)
			return false;
	}
	*out = known->key != NULL ? known : NULL;
	return true;
}

bool wr_ranges_seek(struct wr_known **out, struct wr_ranges *ranges, const char *from,
		    enum wr_direction direction)
{
	bool is_exact;
	struct wr_known *known = floor_of(&is_exact, ranges, from);

	if (direction == WR_BACKWARD)
		return (is_exact || known->is_gap_empty) && find_at_or_before(out, known);
	*out = known;
	return (is_exact && known->value != NULL) || find_after(out, known);
}

/* The root is next to the new key's place, on the other side from `side`. */
static void make_root(struct wr_ranges *ranges, struct wr_known *added, bool side)
{
	struct wr_known *root = ranges->root;

	if (root != NULL) {
		added->children[side] = root->children[side];
		added->children[!side] = root;
		root->children[side] = NULL;
	}
	ranges->root = added;
}

struct wr_known *wr_ranges_add(struct wr_ranges *ranges, struct wr_arena *arena, const char *key)
{
	bool is_exact;
	struct wr_known *before = floor_of(&is_exact, ranges, key);

	if (is_exact)
		return before;

	size_t size = strlen(key) + 1;
	struct wr_known *added = wr_arena_resize(arena, NULL, 0, sizeof(*added) + size);

	if (added == NULL)
		return NULL;
	*added = (struct wr_known){
		.key = memcpy(added + 1, key, size),
		.is_gap_empty = before->is_gap_empty,
		.previous = before,
		.next = before->next,
	};
	if (added->next != NULL)
		added->next->previous = added;
	before->next = added;
	make_root(ranges, added, before == ranges->root ? LARGER : SMALLER);
	return added;
}

/* An absent key within a known range says nothing, and every seek would have to step over it. */
static void drop_if_idle(struct wr_ranges *ranges, struct wr_known *known)
{
	if (known->key == NULL || known->value != NULL || !known->is_gap_empty ||
	    !known->previous->is_gap_empty)
		return;

	known->previous->next = known->next;
	if (known->next != NULL)
		known->next->previous = known->previous;

	splay(&ranges->root, known->key);
	ranges->root = known->children[SMALLER];
	if (ranges->root == NULL) {
		ranges->root = known->children[LARGER];
		return;
	}
	splay(&ranges->root, known->key);
	ranges->root->children[LARGER] = known->children[LARGER];
}

void wr_ranges_remove(struct wr_ranges *ranges, struct wr_known *known)
{
	known->value = NULL;
	drop_if_idle(ranges, known);
}

void wr_ranges_close(struct wr_ranges *ranges, struct wr_known *low, struct wr_known *high)
{
	struct wr_known *known = low != NULL ? low : &ranges->start;

	for (; known != high; known = known->next) {
		known->is_gap_empty = true;
		drop_if_idle(ranges, known);
	}
	if (high != NULL)
		drop_if_idle(ranges, high);
}
