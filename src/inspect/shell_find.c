/* find, whose expression can run commands, delete and write. */
#include "inspect/shell_parts.h"

static bool ends_command(struct wr_shell_words words, size_t at)
{
	const char *text = words.items[at].text;

	return strcmp(text, ";") == 0 ||
	       (strcmp(text, "+") == 0 && strcmp(words.items[at - 1].text, "{}") == 0);
}

/* Returns the position of the word that ends the command. */
static size_t see_exec(struct wr_reader *reader, const struct wr_shell_command *command,
		       struct wr_shell_words words, size_t at)
{
	struct wr_invocation inner = {.env = command->env};

	for (; at < words.count && !ends_command(words, at); at++) {
		struct wr_word word = words.items[at];

		word.unknown = word.unknown || strstr(word.text, "{}") != NULL;
		wr_shell_add_word(reader, &inner.words, word);
	}
	wr_shell_start(reader, command, &inner);
	return at;
}

static size_t see_starting_points(struct wr_reader *reader, struct wr_shell_command *command,
				  struct wr_shell_words words)
{
	size_t at = 1;

	while (at < words.count && wr_shell_listed("-H -L -P --", words.items[at].text))
		at++;
	for (; at < words.count && strchr("-(!", words.items[at].text[0]) == NULL; at++)
		wr_shell_touch(reader, command, words.items[at], WR_ACCESS_LIST);
	return at;
}

bool wr_shell_see_find(struct wr_reader *reader, struct wr_shell_command *command,
		       const struct wr_invocation *invocation)
{
	struct wr_shell_words words = invocation->words;

	if (strcmp(command->program, "find") != 0)
		return false;
	for (size_t i = 1; i < words.count; i++) {
		if (words.items[i].unknown)
			wr_shell_doubt(reader, "an argument is known only when it runs");
		else if (wr_pattern_has_wildcard(words.items[i].pattern))
			wr_shell_touch(reader, command, words.items[i], WR_ACCESS_LIST);
	}

	for (size_t at = see_starting_points(reader, command, words); at < words.count; at++) {
		const char *text = words.items[at].text;

		if (wr_shell_listed("-delete -execdir -okdir -files0-from", text))
			wr_shell_doubt(reader, "it acts on files that are known only when it runs");
		if (wr_shell_listed("-exec -execdir -ok -okdir", text))
			at = see_exec(reader, command, words, at + 1);
		else if (wr_shell_listed("-fprint -fprint0 -fprintf -fls", text) &&
			 ++at < words.count)
			wr_shell_touch(reader, command, words.items[at], WR_ACCESS_WRITE);
	}
	return true;
}
