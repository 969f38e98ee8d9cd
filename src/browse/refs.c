/*
 * A ref means the element that it meant when the caller was shown it. Calls come in batches that
 * were planned on one observation, so a write never changes what an older ref means.
 */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/internal.h"
#include "browse/parts.h"

/* An object that the page names is that object, even as its label counts the minutes. */
static json_t *identity_of(const struct wr_snapshot *page, const struct wr_part *part)
{
	bool is_named = part->kind == WR_PART_OBJECT && part->source != WR_FROM_INFERENCE;

	if (part->kind == WR_PART_SURFACE)
		return json_pack("{s:s?}", "document", page->document);
	return json_pack("{s:s?, s:s?, s:I, s:s?, s:s?, s:s?, s:i, s:O?}", "document",
			 page->document, "url", page->url, "element", (json_int_t)part->element,
			 "label", is_named ? NULL : part->label, "owner", part->owner,
			 "destination", part->destination, "risk", (int)part->risk, "schema",
			 part->kind == WR_PART_ACTION ? part->schema : NULL);
}

static int show(struct wr_browse *browse, const struct wr_snapshot *page,
		const struct wr_part *part)
{
	if (json_object_set_new(browse->shown, part->ref, identity_of(page, part)) != 0)
		return wr_no_memory();
	return WR_OK;
}

int wr_refs_show(struct wr_browse *browse)
{
	int status = WR_OK;

	json_object_clear(browse->shown);
	for (size_t i = 0; status == WR_OK && i < browse->page.part_count; i++)
		status = show(browse, &browse->page, &browse->page.parts[i]);
	return status;
}

int wr_refs_show_new(struct wr_browse *browse, const struct wr_aftermath *aftermath)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < aftermath->change_count; i++) {
		const struct wr_part *part = aftermath->changes[i].after;

		if (aftermath->changes[i].kind == WR_DIFFERENCE_APPEARED &&
		    json_object_get(browse->shown, part->ref) == NULL &&
		    !wr_part_is_repeated(&aftermath->after, part))
			status = show(browse, &aftermath->after, part);
	}
	return status;
}

static int fail_to_find(const struct wr_snapshot *page, enum wr_part_kind kind, const char *ref)
{
	struct wr_suggestion suggestion = {.typed = ref};

	/* A near miss among objects is another object, and no substitute. */
	for (size_t i = 0; kind != WR_PART_OBJECT && i < page->part_count; i++) {
		if (page->parts[i].kind == kind)
			wr_suggestion_consider(&suggestion, page->parts[i].ref);
	}
	return wr_fail(WR_INVALID, "there is no %.200s on the page%s", ref,
		       wr_suggestion_text(&suggestion));
}

int wr_refs_resolve(const struct wr_part **out, struct wr_browse *browse, struct wr_arena *arena,
		    enum wr_part_kind kind, const char *ref)
{
	const struct wr_part *part = wr_part_find(&browse->page, ref);
	const json_t *then = json_object_get(browse->shown, ref);

	if (wr_ref_kind(ref) != (int)kind)
		return wr_fail(WR_INVALID, "this tool takes a ref that starts with %s:, not %.200s",
			       wr_ref_prefix(kind), ref);
	if (part == NULL)
		return fail_to_find(&browse->page, kind, ref);

	const json_t *now = wr_json_keep(arena, identity_of(&browse->page, part));

	if (now == NULL)
		return wr_no_memory();
	if (then == NULL && kind != WR_PART_SURFACE)
		return wr_fail(WR_INVALID, "%s has not been observed; call observePage", ref);
	if (then != NULL && !json_equal(then, now))
		return wr_fail(WR_INVALID,
			       "%s is stale: the page or the element has changed since it was "
			       "observed; call observePage",
			       ref);
	*out = part;
	return WR_OK;
}

int wr_refs_put_meaning(json_t *operation, const struct wr_browse *browse, struct wr_arena *arena,
			const char *ref)
{
	const char *bare = wr_arena_copy(arena, ref, strcspn(ref, "#"));
	const char *second = bare == NULL ? NULL : wr_arena_printf(arena, "%s#1", bare);
	const json_t *then = json_object_get(browse->shown, ref);
	json_t *meaning = NULL;

	if (second == NULL)
		return wr_no_memory();
	if (then == NULL || json_object_get(browse->shown, second) == NULL)
		meaning = json_pack("{s:s}", "ref", ref);
	else if (wr_json_get(then, "owner") != NULL)
		meaning = json_pack("{s:s, s:O}", "ref", bare, "owner", wr_json_get(then, "owner"));
	else
		meaning = json_pack("{s:s, s:O*}", "ref", ref, "element",
				    wr_json_get(then, "element"));
	return json_object_update_new(operation, meaning) == 0 ? WR_OK : wr_no_memory();
}

int wr_refs_situation(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena,
		      const struct wr_snapshot *page, const struct wr_part *part)
{
	const json_t *identity = wr_json_keep(arena, identity_of(page, part));
	struct wr_buffer text = {.arena = arena};

	if (identity == NULL)
		return wr_no_memory();
	wr_json_write(&text, identity);
	for (const struct wr_part *other = page->parts; other < page->parts + page->part_count;
	     other++) {
		if (other->kind == WR_PART_CONTROL && other->text != NULL)
			wr_buffer_printf(&text, "\n%s = %s", other->ref, other->text);
		if (other->kind == WR_PART_OBJECT && other->state != NULL)
			wr_buffer_printf(&text, "\n%s %s", other->ref, other->state);
	}

	int status = wr_buffer_finish(NULL, &text);

	if (status == WR_OK)
		wr_sha256_hex(out, text.data);
	return status;
}
