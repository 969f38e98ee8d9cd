#include "browse/postcondition.h"

#include <ctype.h>
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/parts.h"

static const char *const verbs[] = {"appears", "gone", "changes", "contains", "=", NULL};

/* Cuts the first word off `*rest`, in place. */
static char *take_word(char **rest)
{
	char *word = *rest + strspn(*rest, " ");
	char *end = word + strcspn(word, " ");

	*rest = end + strspn(end, " ");
	*end = '\0';
	return word;
}

static int parse_clause(struct wr_clause *out, char *rest)
{
	const char *ref = take_word(&rest);
	int verb = wr_text_find(verbs, take_word(&rest));
	bool is_url = strcmp(ref, "url") == 0;
	size_t length = 0;

	wr_text_trim(&length, rest);
	rest[length] = '\0';
	if (!is_url && wr_ref_kind(ref) < 0)
		return wr_fail(WR_INVALID,
			       "a clause starts with `url` or a whole ref, such as "
			       "surface:status, and not \"%.80s\"",
			       ref);
	if (verb < 0 || (is_url && verb < WR_CLAUSE_CHANGES))
		return wr_fail(WR_INVALID, "after %.80s comes %schanges, contains TEXT or = TEXT",
			       ref, is_url ? "" : "appears, gone, ");
	if (verb == WR_CLAUSE_CONTAINS && length == 0)
		return wr_fail(WR_INVALID, "`contains` needs a text");
	if (verb < WR_CLAUSE_CONTAINS && length > 0)
		return wr_fail(WR_INVALID, "nothing follows `%s`; put ; between clauses",
			       verbs[verb]);
	*out = (struct wr_clause){(enum wr_clause_verb)verb, ref, rest};
	return WR_OK;
}

int wr_postcondition_parse(struct wr_postcondition *out, struct wr_arena *arena, const char *text)
{
	char *rest = wr_arena_string(arena, text != NULL ? text : "");
	int status = rest == NULL ? wr_no_memory() : WR_OK;

	*out = (struct wr_postcondition){0};
	for (char *clause; status == WR_OK && (clause = strsep(&rest, ";")) != NULL;) {
		if (clause[strspn(clause, " ")] == '\0')
			continue;
		out->clauses =
			wr_arena_extend(arena, out->clauses, out->count, sizeof(*out->clauses));
		status = out->clauses == NULL ? wr_no_memory()
					      : parse_clause(&out->clauses[out->count++], clause);
	}
	return status;
}

/* A page's texts have their white space collapsed, so an argument's is too. */
static void add_argument(struct wr_buffer *out, const json_t *value)
{
	size_t length = 0;

	if (!json_is_string(value)) {
		wr_json_write(out, value);
		return;
	}

	const char *text = wr_text_trim(&length, json_string_value(value));

	for (size_t i = 0; i < length; i++) {
		if (!wr_text_is_space(text[i]))
			wr_buffer_char(out, text[i]);
		else if (!wr_text_is_space(text[i + 1]))
			wr_buffer_char(out, ' ');
	}
}

/* WR_NOT_FOUND if an argument was not given. */
static int fill(const char **text, struct wr_arena *arena, const json_t *arguments)
{
	struct wr_buffer filled = {.arena = arena};
	const char *rest = *text;

	for (const char *open, *close;
	     (open = strchr(rest, '{')) != NULL && (close = strchr(open, '}')) != NULL;) {
		const json_t *value =
			json_object_getn(arguments, open + 1, (size_t)(close - open - 1));

		if (value == NULL)
			return wr_fail(WR_NOT_FOUND, "%.80s names no argument", *text);
		wr_buffer_add(&filled, rest, (size_t)(open - rest));
		add_argument(&filled, value);
		rest = close + 1;
	}
	wr_buffer_text(&filled, rest);
	return wr_buffer_finish(text, &filled);
}

int wr_postcondition_fill(struct wr_postcondition *postcondition, struct wr_arena *arena,
			  const json_t *arguments)
{
	size_t kept = 0;

	for (size_t i = 0; i < postcondition->count; i++) {
		struct wr_clause clause = postcondition->clauses[i];
		int status = fill(&clause.ref, arena, arguments);

		if (status == WR_OK)
			status = fill(&clause.text, arena, arguments);
		if (status == WR_OK)
			postcondition->clauses[kept++] = clause;
		else if (status != WR_NOT_FOUND)
			return status;
	}
	postcondition->count = kept;
	return WR_OK;
}

bool wr_postcondition_names(const struct wr_postcondition *postcondition, const char *ref)
{
	for (size_t i = 0; i < postcondition->count; i++) {
		if (strcmp(postcondition->clauses[i].ref, ref) == 0)
			return true;
	}
	return false;
}

/* Null if there is no such part. */
static const char *words_of(const struct wr_snapshot *page, const char *ref)
{
	const struct wr_part *part = wr_part_find(page, ref);

	if (part == NULL)
		return strcmp(ref, "url") == 0 ? page->url : NULL;
	if (part->text != NULL)
		return part->text;
	return part->label != NULL ? part->label : "";
}

const char *wr_words_locate(const char *words, const char *wanted)
{
	size_t length = strlen(wanted);

	for (const char *at = words; length > 0 && (at = strstr(at, wanted)) != NULL; at++) {
		bool joins_before = at > words && isalnum((unsigned char)at[-1]) &&
				    isalnum((unsigned char)at[0]);
		bool joins_after = isalnum((unsigned char)at[length - 1]) &&
				   isalnum((unsigned char)at[length]);

		if (!joins_before && !joins_after)
			return at;
	}
	return NULL;
}

bool wr_words_contain(const char *words, const char *wanted)
{
	return wanted[0] == '\0' || wr_words_locate(words, wanted) != NULL;
}

static bool was_changed(const struct wr_aftermath *aftermath, const char *ref)
{
	for (size_t i = 0; i < aftermath->change_count; i++) {
		const struct wr_difference *change = &aftermath->changes[i];
		const struct wr_part *part = change->after != NULL ? change->after : change->before;

		if (strcmp(part != NULL ? part->ref : "url", ref) == 0)
			return true;
	}
	return false;
}

static bool is_so(const struct wr_clause *clause, const struct wr_snapshot *page)
{
	const char *words = words_of(page, clause->ref);

	if (words == NULL)
		return clause->verb == WR_CLAUSE_GONE;
	if (clause->verb == WR_CLAUSE_CONTAINS)
		return wr_words_contain(words, clause->text);
	if (clause->verb == WR_CLAUSE_EQUALS)
		return strcmp(words, clause->text) == 0;
	return clause->verb == WR_CLAUSE_APPEARS;
}

int wr_postcondition_check(const struct wr_postcondition *postcondition,
			   const struct wr_snapshot *before, const struct wr_aftermath *aftermath)
{
	bool brought_about = false;

	for (size_t i = 0; i < postcondition->count; i++) {
		const struct wr_clause *clause = &postcondition->clauses[i];
		bool changed = was_changed(aftermath, clause->ref);
		bool holds = clause->verb == WR_CLAUSE_CHANGES ? changed
							       : is_so(clause, &aftermath->after);

		if (!holds)
			return wr_fail(WR_REFUSED,
				       "the page's postcondition is not met: %.200s %s%s%.200s",
				       clause->ref, verbs[clause->verb], clause->text[0] ? " " : "",
				       clause->text);
		brought_about = brought_about || (changed && !is_so(clause, before));
	}
	if (!brought_about)
		return wr_fail(WR_REFUSED,
			       "the page's postcondition holds, but not through this step");
	return WR_OK;
}
