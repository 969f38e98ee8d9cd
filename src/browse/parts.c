#include "browse/parts.h"

#include <string.h>

#include "base/text.h"

static const char *const prefixes[] = {"object", "action", "control", "surface"};

const char *wr_ref_prefix(enum wr_part_kind kind)
{
	return prefixes[kind];
}

int wr_ref_kind(const char *ref)
{
	for (size_t kind = 0; kind < WR_COUNT(prefixes); kind++) {
		const char *rest = wr_text_after(ref, prefixes[kind]);

		if (rest != NULL && rest[0] == ':')
			return (int)kind;
	}
	return -1;
}

const char *wr_ref_repair(struct wr_arena *arena, enum wr_part_kind kind, const char *ref)
{
	size_t skip = strlen(prefixes[kind]) + 1;

	if (wr_ref_kind(ref) < 0)
		return wr_arena_printf(arena, "%s:%s", prefixes[kind], ref);
	if (wr_ref_kind(ref) == (int)kind && wr_ref_kind(ref + skip) == (int)kind)
		return ref + skip;
	return ref;
}

const struct wr_part *wr_part_find(const struct wr_snapshot *page, const char *ref)
{
	for (size_t i = 0; i < page->part_count; i++) {
		if (strcmp(page->parts[i].ref, ref) == 0)
			return &page->parts[i];
	}
	return NULL;
}

bool wr_part_is_repeated(const struct wr_snapshot *page, const struct wr_part *part)
{
	for (const struct wr_part *other = page->parts; other < page->parts + page->part_count;
	     other++) {
		if (other->kind == part->kind && strcmp(other->ref, part->ref) != 0 &&
		    wr_text_equal(other->name, part->name) && wr_text_equal(other->id, part->id))
			return true;
	}
	return false;
}
