#include "browse/page/difference.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "browse/page/words.h"
#include "browse/parts.h"

#define LONGEST_QUOTE 120

/* Parts are paired by each of these in turn. */
enum likeness {
	SAME_ELEMENT,
	SAME_CONTENT,
	SAME_PLACE,
	LIKENESS_COUNT,
};

struct comparison {
	struct wr_aftermath *aftermath;
	struct wr_arena *arena;
	const struct wr_snapshot *before;
	const struct wr_restless *restless;
	const struct wr_part **earlier; /* for each part that is there now; null if it is new */
	bool *lasts;                    /* for each part that was there */
	bool out_of_memory;
};

static const char *or_empty(const char *text)
{
	return text != NULL ? text : "";
}

static const char *key_of(struct wr_arena *arena, const struct wr_part *part, enum likeness by)
{
	const char *owner = or_empty(part->owner);
	int ref_length = (int)strcspn(part->ref, "#");
	int owner_length = (int)strcspn(owner, "#");

	if (by == SAME_ELEMENT)
		return wr_arena_printf(arena, "%.*s\n%" PRId64, ref_length, part->ref,
				       part->element);
	if (by == SAME_PLACE)
		return wr_arena_printf(arena, "%.*s\n%.*s", ref_length, part->ref, owner_length,
				       owner);
	return wr_arena_printf(arena, "%.*s\n%.*s\n%s\n%s\n%s", ref_length, part->ref, owner_length,
			       owner, or_empty(part->label), or_empty(part->text),
			       or_empty(part->state));
}

/* Gives, for each key, the positions of the earlier parts that have no pair yet. */
static json_t *index_unpaired(struct comparison *comparison, enum likeness by)
{
	json_t *index = wr_json_keep(comparison->arena, json_object());

	for (size_t i = 0; index != NULL && i < comparison->before->part_count; i++) {
		if (comparison->lasts[i])
			continue;

		const char *key = key_of(comparison->arena, &comparison->before->parts[i], by);

		if (json_object_get(index, key) == NULL)
			json_object_set_new(index, key, json_array());
		if (json_array_append_new(json_object_get(index, key),
					  json_integer((json_int_t)i)) != 0)
			return NULL;
	}
	return index;
}

static int pair(struct comparison *comparison, enum likeness by)
{
	const struct wr_snapshot *after = &comparison->aftermath->after;
	const json_t *index = index_unpaired(comparison, by);

	for (size_t i = 0; i < after->part_count; i++) {
		if (comparison->earlier[i] != NULL)
			continue;

		const char *key = key_of(comparison->arena, &after->parts[i], by);
		json_t *positions = json_object_get(index, key);

		if (index == NULL || key == NULL)
			return wr_no_memory();
		if (json_array_size(positions) == 0)
			continue;

		size_t position = (size_t)json_integer_value(json_array_get(positions, 0));

		json_array_remove(positions, 0);
		comparison->earlier[i] = &comparison->before->parts[position];
		comparison->lasts[position] = true;
	}
	return index != NULL ? WR_OK : wr_no_memory();
}

static bool is_restless(const struct wr_restless *restless, const struct wr_part *part)
{
	for (size_t i = 0; part != NULL && i < restless->count; i++) {
		if (restless->elements[i] == part->element)
			return true;
	}
	return part != NULL &&
	       (restless->parts || (part->source == WR_FROM_WEBMCP && restless->tools));
}

/* An alert is kept whatever raised it, unless a postcondition could take it for a success. */
static bool counts(const struct wr_restless *restless, const struct wr_difference *change)
{
	const struct wr_part *part = change->after;

	if (part != NULL && part->alert && change->kind != WR_DIFFERENCE_LABEL &&
	    or_empty(part->text)[0] != '\0' &&
	    strstr(or_empty(restless->expect), part->ref) == NULL)
		return true;
	return !is_restless(restless, change->before) && !is_restless(restless, change->after);
}

static void add(struct comparison *comparison, struct wr_difference change)
{
	struct wr_aftermath *aftermath = comparison->aftermath;

	if (!counts(comparison->restless, &change))
		return;

	struct wr_difference *changes = wr_arena_extend(comparison->arena, aftermath->changes,
							aftermath->change_count, sizeof(change));

	if (changes == NULL || change.line == NULL) {
		comparison->out_of_memory = true;
		return;
	}
	aftermath->changes = changes;
	changes[aftermath->change_count++] = change;
}

static const char *quoted(struct wr_arena *arena, const char *text)
{
	if (or_empty(text)[0] == '\0')
		return "(none)";
	return or_empty(wr_page_words(arena, text, LONGEST_QUOTE));
}

static void compare_field(struct comparison *comparison, struct wr_difference change,
			  const char *was, const char *is)
{
	struct wr_arena *arena = comparison->arena;
	const struct wr_part *part = change.after;
	const char *field = change.kind == WR_DIFFERENCE_LABEL ? " label" : " state";

	if (strcmp(or_empty(was), or_empty(is)) == 0)
		return;
	if (part->kind == WR_PART_SURFACE && change.kind == WR_DIFFERENCE_TEXT)
		change.line = wr_arena_printf(arena, "surface %s changed", part->ref);
	else
		change.line =
			wr_arena_printf(arena, "%s %s%s: %s → %s", wr_ref_prefix(part->kind),
					part->ref, change.kind == WR_DIFFERENCE_TEXT ? "" : field,
					quoted(arena, was), quoted(arena, is));
	add(comparison, change);
}

static void compare_parts(struct comparison *comparison, const struct wr_part *was,
			  const struct wr_part *is)
{
	if (was == NULL || is == NULL) {
		const struct wr_part *part = is != NULL ? is : was;
		const char *line =
			wr_arena_printf(comparison->arena, "%s %s: %s", wr_ref_prefix(part->kind),
					is != NULL ? "appeared" : "gone", part->ref);

		add(comparison,
		    (struct wr_difference){is ? WR_DIFFERENCE_APPEARED : WR_DIFFERENCE_GONE, was,
					   is, line});
		return;
	}
	compare_field(comparison, (struct wr_difference){WR_DIFFERENCE_TEXT, was, is}, was->text,
		      is->text);
	compare_field(comparison, (struct wr_difference){WR_DIFFERENCE_LABEL, was, is}, was->label,
		      is->label);
	compare_field(comparison, (struct wr_difference){WR_DIFFERENCE_STATE, was, is}, was->state,
		      is->state);
}

static size_t meaningful_length(const char *url, const char *ends)
{
	size_t length = strcspn(url, ends);

	while (length > 0 && (url[length - 1] == '#' || url[length - 1] == '?'))
		length--;
	return length;
}

bool wr_urls_match(const char *left, const char *right, const char *ends)
{
	size_t length = meaningful_length(or_empty(left), ends);

	return length == meaningful_length(or_empty(right), ends) &&
	       strncmp(or_empty(left), or_empty(right), length) == 0;
}

static void compare_urls(struct comparison *comparison)
{
	const char *was = or_empty(comparison->before->url);
	const char *is = or_empty(comparison->aftermath->after.url);
	const char *origin = or_empty(comparison->before->origin);

	if (comparison->restless->url || wr_urls_match(was, is, ""))
		return;
	if (wr_text_equal(origin, comparison->aftermath->after.origin) &&
	    wr_text_after(was, origin) != NULL && wr_text_after(is, origin) != NULL) {
		was += strlen(origin);
		is += strlen(origin);
	}

	const char *line =
		wr_arena_printf(comparison->arena, "url: %s → %s", quoted(comparison->arena, was),
				quoted(comparison->arena, is));

	add(comparison, (struct wr_difference){WR_DIFFERENCE_URL, .line = line});
}

int wr_differences_find(struct wr_aftermath *aftermath, struct wr_arena *arena,
			const struct wr_snapshot *before, const struct wr_restless *restless)
{
	const struct wr_snapshot *after = &aftermath->after;
	struct comparison comparison = {
		aftermath,
		arena,
		before,
		restless,
		wr_arena_array(arena, after->part_count + 1, sizeof(void *)),
		wr_arena_array(arena, before->part_count + 1, sizeof(bool)),
	};

	if (comparison.earlier == NULL || comparison.lasts == NULL)
		return wr_no_memory();
	for (enum likeness by = SAME_ELEMENT; by < LIKENESS_COUNT; by++) {
		if (pair(&comparison, by) != WR_OK)
			return WR_NO_MEMORY;
	}
	compare_urls(&comparison);
	for (size_t i = 0; i < after->part_count; i++)
		compare_parts(&comparison, comparison.earlier[i], &after->parts[i]);
	for (size_t i = 0; i < before->part_count; i++) {
		if (!comparison.lasts[i])
			compare_parts(&comparison, &before->parts[i], NULL);
	}
	return comparison.out_of_memory ? wr_no_memory() : WR_OK;
}
