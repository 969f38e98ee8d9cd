/* Sorting what followed a step into evidence for it and against it. */
#include <string.h>

#include "base/text.h"
#include "browse/internal.h"
#include "browse/parts.h"

#define MOST_LINES 60
#define LONGEST_BANNER 200

static const char *const error_words[] = {
	"error",         "failed",       "failure",        "could not",     "couldn't",
	"cannot",        "can't",        "unable to",      "went wrong",    "try again",
	"invalid",       "not saved",    "not allowed",    "forbidden",     "unauthorized",
	"timed out",     "incorrect",    "wrong password", "is required",   "not match",
	"access denied", "insufficient", "already exists", "already taken",
};

static void blank_out(char *text, const char *quoted)
{
	for (const char *at = text; quoted != NULL && (at = wr_words_locate(at, quoted)) != NULL;
	     at += strlen(quoted))
		memset(text + (at - text), ' ', strlen(quoted));
}

/* "Closed: Login failed" quotes a ticket, and reports no error. */
static void blank_quotations(char *text, const struct wr_snapshot *before, const json_t *args)
{
	const char *name;
	json_t *value;

	json_object_foreach ((json_t *)args, name, value)
		blank_out(text, json_string_value(value));
	for (const struct wr_part *part = before->parts; part < before->parts + before->part_count;
	     part++) {
		if (part->kind == WR_PART_OBJECT)
			blank_out(text, part->label);
		if (part->kind == WR_PART_CONTROL)
			blank_out(text, part->text);
	}
}

/* Narrows a text to the whole words that lie between what it shares with an earlier one. */
static const char *gained_words(size_t *length, const char *text, const char *earlier)
{
	size_t start = 0;
	size_t end = strlen(text);
	size_t earlier_end = strlen(earlier);

	while (start < end && text[start] == earlier[start])
		start++;
	while (start > 0 && text[start - 1] != ' ')
		start--;
	while (end > start && earlier_end > start && text[end - 1] == earlier[earlier_end - 1]) {
		end--;
		earlier_end--;
	}
	*length = end + strcspn(text + end, " ") - start;
	return text + start;
}

/* The page's own postcondition knows better than a guess from words. `earlier` may be null. */
static bool sounds_like_an_error(const struct wr_attempt *attempt, const json_t *args,
				 const char *text, const char *earlier)
{
	size_t length = strlen(text);
	char banner[LONGEST_BANNER + 1];

	/* On an ordinary page, a banner is read as part of the section that it stands in. */
	if (length > LONGEST_BANNER && earlier != NULL &&
	    attempt->part->source == WR_FROM_INFERENCE) {
		text = gained_words(&length, text, earlier);
		earlier = NULL;
	}
	if (attempt->postcondition.count > 0 || attempt->part->kind == WR_PART_OBJECT ||
	    length > LONGEST_BANNER)
		return false;
	snprintf(banner, sizeof(banner), "%.*s", (int)length, text);
	blank_quotations(banner, &attempt->browse->page, args);
	for (size_t i = 0; i < WR_COUNT(error_words); i++) {
		bool starts_it = strncasecmp(banner, error_words[i], strlen(error_words[i])) == 0;
		bool was_there = earlier != NULL && strcasestr(earlier, error_words[i]) != NULL;

		if (starts_it || (!was_there && strcasestr(banner, error_words[i]) != NULL))
			return true;
	}
	return false;
}

static bool is_complaint(const struct wr_attempt *attempt, const json_t *args,
			 const struct wr_part *surface, const char *earlier)
{
	if (surface == NULL || surface->kind != WR_PART_SURFACE || surface->text == NULL ||
	    surface->text[0] == '\0')
		return false;
	if (surface->alert ||
	    wr_text_find((const char *[]){"error", "errors", NULL}, surface->name) >= 0)
		return !wr_postcondition_names(&attempt->postcondition, surface->ref);
	return sounds_like_an_error(attempt, args, surface->text, earlier);
}

/* Takes over `line`. */
static int add_line(json_t *action, const char *list_name, json_t *line)
{
	json_t *list = wr_json_get(action, list_name);

	if (line != NULL && json_array_size(list) >= MOST_LINES) {
		json_decref(line);
		line = json_array_size(list) == MOST_LINES ? json_string("and more") : NULL;
		if (line == NULL)
			return WR_OK;
	}
	return json_array_append_new(list, line) == 0 ? WR_OK : wr_no_memory();
}

static int add_evidence(json_t *action, const struct wr_attempt *attempt,
			const struct wr_difference *change)
{
	const struct wr_part *part = change->after != NULL ? change->after : change->before;
	int status = add_line(action, "evidence", json_string(change->line));

	if (status != WR_OK ||
	    !wr_postcondition_names(&attempt->postcondition, part != NULL ? part->ref : "url"))
		return status;
	return wr_texts_add(&attempt->step->expected, attempt->arena,
			    wr_arena_string(attempt->arena, change->line));
}

static int add_complaint(json_t *action, const struct wr_part *surface)
{
	return add_line(action, "failures",
			json_sprintf("%s says: %s", surface->ref, surface->text));
}

/* By ref, each surface that has complained of this part, and its text before it did. */
static json_t *complaints_of(const struct wr_attempt *attempt)
{
	const struct wr_part *part = attempt->part;
	json_t *all = attempt->browse->complaints;
	const char *key = wr_arena_printf(attempt->arena, "%s %s", part->ref,
					  part->owner != NULL ? part->owner : "");

	if (json_object_get(all, key) == NULL)
		json_object_set_new(all, key, json_object());
	return json_object_get(all, key);
}

static int remember_complaint(const struct wr_attempt *attempt, const struct wr_part *surface,
			      const char *earlier)
{
	json_t *known = complaints_of(attempt);

	if (json_object_get(known, surface->ref) == NULL &&
	    json_object_set_new(known, surface->ref, json_string(earlier ? earlier : "")) != 0)
		return wr_no_memory();
	return WR_OK;
}

/* A page that refuses a second time may leave its banner as it was, which is no change. */
static int add_standing_complaint(json_t *action, const struct wr_attempt *attempt,
				  const json_t *args, const struct wr_snapshot *after)
{
	json_t *known = complaints_of(attempt);
	const char *ref;
	json_t *earlier;

	json_object_foreach (known, ref, earlier) {
		const struct wr_part *surface = wr_part_find(after, ref);

		if (is_complaint(attempt, args, surface, json_string_value(earlier)) &&
		    !wr_text_equal(surface->text, json_string_value(earlier)))
			return add_complaint(action, surface);
	}
	return json_object_clear(known) == 0 ? WR_OK : wr_no_memory();
}

static int sort_change(json_t *action, const struct wr_attempt *attempt, const json_t *args,
		       const struct wr_difference *change)
{
	const char *earlier = change->before != NULL ? change->before->text : NULL;

	if (!is_complaint(attempt, args, change->after, earlier))
		return add_evidence(action, attempt, change);

	int status = remember_complaint(attempt, change->after, earlier);

	return status == WR_OK ? add_complaint(action, change->after) : status;
}

static int sort_changes(json_t *action, const struct wr_attempt *attempt, const json_t *args,
			const struct wr_aftermath *aftermath)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < aftermath->change_count; i++)
		status = sort_change(action, attempt, args, &aftermath->changes[i]);
	if (status == WR_OK && attempt->part->kind != WR_PART_OBJECT &&
	    attempt->postcondition.count == 0 &&
	    json_array_size(wr_json_get(action, "failures")) == 0)
		status = add_standing_complaint(action, attempt, args, &aftermath->after);
	for (size_t i = 0; status == WR_OK && i < aftermath->failures.count; i++)
		status = add_line(action, "failures", json_string(aftermath->failures.items[i]));
	if (status == WR_OK && aftermath->notice != NULL &&
	    sounds_like_an_error(attempt, args, aftermath->notice, NULL))
		status = add_line(action, "failures",
				  json_sprintf("the page alerted: %s", aftermath->notice));
	if (status == WR_OK && aftermath->question != NULL)
		status = add_line(
			action, "failures",
			json_sprintf("the page asked, and was told no: %s", aftermath->question));
	return status;
}

/* A control's postcondition is at least that it has the value. */
static int check_postcondition(const struct wr_attempt *attempt,
			       const struct wr_aftermath *aftermath)
{
	if (attempt->part->kind == WR_PART_CONTROL && !aftermath->took_value)
		return wr_fail(WR_REFUSED,
			       "the control does not hold the value that was asked for");
	if (attempt->postcondition.count == 0)
		return WR_OK;
	return wr_postcondition_check(&attempt->postcondition, &attempt->browse->page, aftermath);
}

int wr_attempt_judge(json_t *action, const struct wr_attempt *attempt, const json_t *args,
		     const struct wr_aftermath *aftermath)
{
	const struct wr_part *part = attempt->part;
	bool has_postcondition = attempt->postcondition.count > 0 || part->kind == WR_PART_CONTROL;
	bool holds = check_postcondition(attempt, aftermath) == WR_OK;
	json_t *members = json_pack(
		"{s:b, s:b, s:b, s:O*, s:s*, s:O*, s:s*}", "settled", aftermath->settled, "moves",
		part->kind == WR_PART_OBJECT || part->navigates, "reads", part->reads,
		"postconditionHeld", has_postcondition ? json_boolean(holds) : NULL, "detail",
		holds ? NULL : wr_error_message(), "returned", aftermath->returned, "notice",
		aftermath->notice);

	if (json_object_update_new(action, members) != 0)
		return wr_no_memory();
	return sort_changes(action, attempt, args, aftermath);
}
