#include "browse/agent/names.h"

#include "base/text.h"
#include "browse/parts.h"
#include "browse/postcondition.h"

static bool is_named(const struct wr_part *part, enum wr_part_kind kind, const char *name)
{
	const char *rest = wr_text_after(name, wr_ref_prefix(kind));

	return part->kind == kind &&
	       (wr_text_equal(part->name, name) ||
		(rest != NULL && *rest == ':' && wr_text_equal(part->name, rest + 1)));
}

static bool fits(const struct wr_part *part, const json_t *query)
{
	const char *id = wr_json_text(query, "id");
	const char *words = wr_json_text(query, "labelContains");

	return is_named(part, WR_PART_OBJECT, wr_json_text(query, "type")) &&
	       (id == NULL || wr_text_equal(part->id, id)) &&
	       (words == NULL || (part->label != NULL && wr_words_contain(part->label, words)));
}

static const char *mark_of(const struct wr_part *object)
{
	const char *mark = object->source == WR_FROM_INFERENCE ? object->label : object->id;

	return mark != NULL ? mark : "";
}

static bool is_marked(const struct wr_part *part, const struct wr_bookmark *bookmark)
{
	return part->kind == WR_PART_OBJECT && wr_text_equal(part->name, bookmark->type) &&
	       wr_text_equal(mark_of(part), bookmark->mark);
}

static int make_bookmark(struct wr_bookmark *out, struct wr_arena *arena,
			 const struct wr_snapshot *page, const struct wr_part *object)
{
	*out = (struct wr_bookmark){wr_arena_string(arena, object->ref),
				    wr_arena_string(arena, object->name),
				    wr_arena_string(arena, mark_of(object)), object->element};
	if (out->ref == NULL || out->type == NULL || out->mark == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < page->part_count && !out->has_twin; i++)
		out->has_twin = &page->parts[i] != object && is_marked(&page->parts[i], out);
	return WR_OK;
}

int wr_names_list(struct wr_bookmark **out, size_t *count, struct wr_arena *arena,
		  const struct wr_snapshot *page, const json_t *query)
{
	int status = WR_OK;

	*count = 0;
	*out = wr_arena_array(arena, page->part_count + 1, sizeof(**out));
	if (*out == NULL)
		return wr_no_memory();
	for (size_t i = 0; status == WR_OK && i < page->part_count; i++) {
		if (fits(&page->parts[i], query))
			status = make_bookmark(&(*out)[(*count)++], arena, page, &page->parts[i]);
	}
	return status;
}

static int expect_one(size_t count, const char *kind, const char *name)
{
	if (count == 1)
		return WR_OK;
	if (count == 0)
		return wr_fail(WR_INVALID, "no %s on the page fits \"%.200s\"", kind, name);
	return wr_fail(WR_INVALID, "\"%.200s\" is ambiguous: %zu %ss on the page fit it", name,
		       count, kind);
}

/* A page that draws its list anew has new elements for the same objects, which twins cannot use. */
int wr_names_find_again(const struct wr_part **out, const struct wr_snapshot *page,
			const struct wr_bookmark *bookmark)
{
	size_t count = 0;

	for (const struct wr_part *part = page->parts; part < page->parts + page->part_count;
	     part++) {
		if (is_marked(part, bookmark) &&
		    (!bookmark->has_twin || part->element == bookmark->element)) {
			*out = part;
			count++;
		}
	}
	return expect_one(count, "object", bookmark->ref);
}

int wr_names_find_object(const struct wr_part **out, const struct wr_snapshot *page,
			 const json_t *query)
{
	size_t count = 0;

	for (const struct wr_part *part = page->parts; part < page->parts + page->part_count;
	     part++) {
		if (fits(part, query)) {
			*out = part;
			count++;
		}
	}
	return expect_one(count, "object", wr_json_text(query, "type"));
}

int wr_names_find(const struct wr_part **out, const struct wr_snapshot *page,
		  enum wr_part_kind kind, const char *name, const struct wr_part *owner)
{
	size_t count = 0;

	for (const struct wr_part *part = page->parts; part < page->parts + page->part_count;
	     part++) {
		if (is_named(part, kind, name) &&
		    (owner == NULL || wr_text_equal(part->owner, owner->ref))) {
			*out = part;
			count++;
		}
	}
	return expect_one(count, wr_ref_prefix(kind), name);
}
