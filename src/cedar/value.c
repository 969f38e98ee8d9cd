#include "cedar/value.h"

#include <stdlib.h>

#include "cedar/compare.h"

#define FEW_MEMBERS 16

struct wr_cedar_value wr_cedar_string_of(struct wr_cedar_text text)
{
	return (struct wr_cedar_value){
		.kind = WR_CEDAR_STRING,
		.count = (uint32_t)text.length,
		.bytes = text.bytes,
	};
}

struct wr_cedar_value wr_cedar_string(const char *text)
{
	if (text == NULL)
		return (struct wr_cedar_value){0};
	return wr_cedar_string_of(wr_cedar_text(text));
}

static int order_items(const void *left, const void *right)
{
	return wr_cedar_compare_items(left, right);
}

int wr_cedar_set_in_place(struct wr_cedar_value *out, struct wr_cedar_value *items, size_t count)
{
	uint32_t kept = 0;

	if (count > WR_CEDAR_MAX_COUNT)
		return wr_fail(WR_TOO_LARGE, "a set has too many items");
	if (count > 1)
		qsort(items, count, sizeof(*items), order_items);

	for (size_t i = 0; i < count; i++) {
		bool twin = kept > 0 && wr_cedar_equal(&items[kept - 1], &items[i], true);
		bool repeated = twin && wr_cedar_equal(&items[kept - 1], &items[i], false);

		if (repeated || items[i].kind == WR_CEDAR_ABSENT)
			continue;
		items[kept] = items[i];
		items[kept++].twin = twin;
	}
	*out = (struct wr_cedar_value){.kind = WR_CEDAR_SET, .count = kept, .items = items};
	return WR_OK;
}

int wr_cedar_string_set(struct wr_cedar_value *out, struct wr_arena *arena,
			const char *const *texts, size_t count)
{
	struct wr_cedar_value *items = wr_arena_array(arena, count, sizeof(*items));

	if (items == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < count; i++)
		items[i] = wr_cedar_string(texts[i]);
	return wr_cedar_set_in_place(out, items, count);
}

static int order_members(const void *left, const void *right)
{
	const struct wr_cedar_member *first = left;
	const struct wr_cedar_member *second = right;

	return wr_cedar_compare_texts(first->name, second->name);
}

/* Most records are small, and for those qsort() spends its time on calls and copies. */
static void sort_members(struct wr_cedar_member *members, size_t count)
{
	if (count > FEW_MEMBERS) {
		qsort(members, count, sizeof(*members), order_members);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		struct wr_cedar_member member = members[i];
		size_t place = i;

		for (; place > 0 && order_members(&members[place - 1], &member) > 0; place--)
			members[place] = members[place - 1];
		members[place] = member;
	}
}

int wr_cedar_record_in_place(struct wr_cedar_value *out, struct wr_cedar_member *members,
			     size_t count)
{
	uint32_t kept = 0;

	if (count > WR_CEDAR_MAX_COUNT)
		return wr_fail(WR_TOO_LARGE, "a record has too many members");
	for (size_t i = 0; i < count; i++) {
		if (members[i].value.kind != WR_CEDAR_ABSENT)
			members[kept++] = members[i];
	}
	sort_members(members, kept);

	for (size_t i = 1; i < kept; i++) {
		if (order_members(&members[i - 1], &members[i]) == 0)
			return wr_fail(WR_INVALID, "a record has two members with one name");
	}
	*out = (struct wr_cedar_value){.kind = WR_CEDAR_RECORD, .count = kept, .members = members};
	return WR_OK;
}

int wr_cedar_record(struct wr_cedar_value *out, struct wr_arena *arena,
		    const struct wr_cedar_member *members, size_t count)
{
	struct wr_cedar_member *copy = wr_arena_array(arena, count, sizeof(*copy));

	if (copy == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < count; i++)
		copy[i] = members[i];
	return wr_cedar_record_in_place(out, copy, count);
}

const struct wr_cedar_value *wr_cedar_record_get(const struct wr_cedar_value *record,
						 struct wr_cedar_text name)
{
	size_t low = 0;
	size_t high = record->kind == WR_CEDAR_RECORD ? record->count : 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		int order = wr_cedar_compare_texts(name, record->members[middle].name);

		if (order == 0)
			return &record->members[middle].value;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}
