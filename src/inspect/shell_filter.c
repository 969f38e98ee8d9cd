/*
 * A search's filter. The program matches it itself, quoted or not, in folders at any depth, and its
 * wildcards match a leading dot. Nothing walks those folders, so a filter is judged by its shape.
 */
#include <ctype.h>
#include <fnmatch.h>

#include "inspect/shell_parts.h"

/* Secrets whose ending does not give them away. */
static const char *const telling_names[] = {
	"credentials.json", ".credentials.json", "secrets.json",    "secrets.yaml",
	"secrets.yml",      ".env.local",        ".env.production", ".env.development",
	".netrc",           ".pgpass",           ".pypirc",         ".git-credentials",
};

/* Whether a name such as `*.c` or `test_*.py` shows rules which kind of file it picks. */
static bool is_plain_name(const char *name)
{
	const char *ending = strrchr(name, '.');

	if (strchr(name, '*') == NULL || wr_shell_listed("* ** *.json *.yaml *.yml", name))
		return true;
	for (size_t i = 0; i < WR_COUNT(telling_names); i++) {
		if (fnmatch(name, telling_names[i], 0) == 0)
			return false;
	}
	return name[0] != '.' && ending != NULL && strchr(ending, '*') == NULL;
}

static bool is_plain(const char *filter)
{
	const char *name = wr_path_name(filter);

	for (const char *step = filter; step < name; step += strcspn(step, "/") + 1) {
		size_t length = strcspn(step, "/");

		if (strcspn(step, "*") < length && strspn(step, "*") < length)
			return false;
	}
	return strpbrk(filter, "?[{\\") == NULL && is_plain_name(name);
}

static void touch(struct wr_reader *reader, struct wr_shell_command *command, struct wr_word filter,
		  const char *pattern)
{
	wr_shell_touch(reader, command,
		       wr_shell_word_from(reader, filter, wr_shell_keep(reader, pattern)),
		       WR_ACCESS_READ);
}

static void see_choice(struct wr_reader *reader, struct wr_shell_command *command,
		       struct wr_word filter)
{
	const char *name = wr_path_name(filter.pattern);
	char *lower = wr_shell_need(reader, wr_arena_printf(reader->arena, "./%s", filter.pattern));
	struct wr_buffer written = {reader->arena};

	if (lower == NULL)
		return;

	/* Some filters ignore case. Rules see this one as a path, with its folders. */
	for (char *at = lower; *at != '\0'; at++)
		*at = (char)tolower((unsigned char)*at);
	wr_pattern_escape(&written, lower, strlen(lower));
	touch(reader, command, filter, written.failed ? NULL : written.data);
	if (!is_plain(lower))
		wr_shell_doubt(reader, "a search's filter may pick files of any kind");

	if (wr_shell_listed("* **", name))
		return;
	touch(reader, command, filter, name);
	if (name[0] == '*' || name[0] == '?')
		touch(reader, command, filter,
		      wr_arena_printf(reader->arena, ".%s", name + (name[0] == '?')));
}

void wr_shell_see_filter(struct wr_reader *reader, struct wr_shell_command *command,
			 struct wr_word filter)
{
	struct wr_shell_words choices = {0};

	if (filter.text[0] == '!' && !filter.unknown)
		return;
	wr_shell_add_expanded(reader, &choices, wr_shell_word_from(reader, filter, filter.text));
	for (size_t i = 0; !reader->stopped && i < choices.count; i++)
		see_choice(reader, command, choices.items[i]);
}
