/* Bash's brace expansion: `a{b,c}` is two words, and `{1..3}` is three. */
#include <stdlib.h>

#include "inspect/shell_parts.h"

#define MOST_DIGITS 6

/* The first `wanted` or `}` at this level of braces, or else the end of the text. */
static const char *find_at_level(const char *text, char wanted)
{
	for (int level = 0; *text != '\0'; text++) {
		if (*text == '\\' && text[1] != '\0')
			text++;
		else if (level == 0 && (*text == wanted || *text == '}'))
			break;
		else if (*text == '{')
			level++;
		else if (*text == '}')
			level--;
	}
	return text;
}

struct braces {
	struct wr_word word;
	const char *open;
	const char *close;
};

static void add_choice(struct wr_reader *reader, struct wr_shell_words *list,
		       const struct braces *braces, const char *choice, size_t length)
{
	const char *start = braces->word.pattern;
	const char *pattern = wr_shell_keep(
		reader, wr_arena_printf(reader->arena, "%.*s%.*s%s", (int)(braces->open - start),
					start, (int)length, choice, braces->close + 1));

	/* An empty result is no word at all, and would hide the program behind it. */
	if (pattern[0] != '\0')
		wr_shell_add_expanded(reader, list,
				      wr_shell_word_from(reader, braces->word, pattern));
}

static void add_choices(struct wr_reader *reader, struct wr_shell_words *list,
			const struct braces *braces)
{
	for (const char *at = braces->open; !reader->stopped && at != braces->close;) {
		const char *choice = at + 1;

		at = find_at_level(choice, ',');
		add_choice(reader, list, braces, choice, (size_t)(at - choice));
	}
}

static const char *after_number(long *out, const char *text)
{
	size_t digits = strspn(text, "0123456789");

	if (digits == 0 || digits > MOST_DIGITS || (digits > 1 && text[0] == '0'))
		return NULL;
	*out = strtol(text, NULL, 10);
	return text + digits;
}

/* False unless the braces hold a rising range of plain numbers. */
static bool add_range(struct wr_reader *reader, struct wr_shell_words *list,
		      const struct braces *braces)
{
	long first = 0;
	long last = 0;
	const char *dots = after_number(&first, braces->open + 1);

	if (dots == NULL || *braces->close != '}' || wr_text_after(dots, "..") == NULL ||
	    after_number(&last, dots + 2) != braces->close || last < first)
		return false;
	for (long i = first; !reader->stopped && i <= last; i++) {
		const char *number =
			wr_shell_keep(reader, wr_arena_printf(reader->arena, "%ld", i));

		add_choice(reader, list, braces, number, strlen(number));
	}
	return true;
}

static bool expand(struct wr_reader *reader, struct wr_shell_words *list, struct wr_word word)
{
	bool passed_braces = false;

	for (const char *at = word.pattern; *at != '\0'; at++) {
		if (*at == '\\' && at[1] != '\0') {
			at++;
			continue;
		}

		/* Bash reads on past a `}` that closes no list, as in `{a},b}`. */
		if (passed_braces && (*at == ',' || wr_text_after(at, "..") != NULL) &&
		    strchr(at, '}') != NULL)
			wr_shell_doubt(reader, "its braces are not understood");
		if (*at != '{')
			continue;

		struct braces braces = {word, at, find_at_level(at + 1, '}')};

		if (!wr_shell_spend(reader, (size_t)(braces.close - at)))
			return false;
		if (*braces.close == '}' && *find_at_level(at + 1, ',') == ',') {
			add_choices(reader, list, &braces);
			return true;
		}
		if (add_range(reader, list, &braces))
			return true;
		passed_braces = true;
	}
	return false;
}

void wr_shell_add_expanded(struct wr_reader *reader, struct wr_shell_words *list,
			   struct wr_word word)
{
	if (!wr_shell_descend(reader))
		return;
	if (!expand(reader, list, word))
		wr_shell_add_word(reader, list, word);
	reader->depth--;
}
