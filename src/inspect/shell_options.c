/* A program's options, and the files that their values name. */
#include "inspect/shell_scan.h"

struct wr_word wr_scan_tail_of(const struct wr_shell_scan *scan, struct wr_word word,
			       const char *rest)
{
	return wr_shell_word_from(scan->reader, word, rest);
}

void wr_scan_touch_any(const struct wr_shell_scan *scan, struct wr_word word)
{
	wr_shell_touch(scan->reader, scan->command, word, WR_ACCESS_READ);
	for (const char *mark = "@=:"; *mark != '\0'; mark++) {
		const char *at = strchr(word.pattern, *mark);

		if (at == NULL || wr_text_after(at, "://") != NULL)
			continue;
		wr_shell_touch(scan->reader, scan->command, wr_scan_tail_of(scan, word, at + 1),
			       WR_ACCESS_READ);
	}

	const char *last = strrchr(word.pattern, ':');

	if (last != NULL && last != strchr(word.pattern, ':') &&
	    strstr(word.pattern, "://") == NULL)
		wr_shell_touch(scan->reader, scan->command, wr_scan_tail_of(scan, word, last + 1),
			       WR_ACCESS_READ);

	const char *url = wr_text_after_caseless(word.pattern, "file://");

	if (url != NULL)
		wr_shell_doubt(scan->reader, "it names a file by a URL");
}

bool wr_scan_has_flag(const struct wr_shell_scan *scan, const char *letter, const char *word)
{
	const struct wr_texts *flags = &scan->command->flags;

	for (size_t i = 0; i < flags->count; i++) {
		const char *flag = flags->items[i];

		if (strcmp(flag, letter) == 0 ||
		    (flag[1] == '-' && wr_text_after(word, flag) != NULL))
			return true;
	}
	return false;
}

bool wr_scan_runs(const struct wr_shell_scan *scan, const char *programs)
{
	return wr_shell_listed(programs, scan->command->program);
}

/* Whether the command deletes what is in the folders that it writes to. */
static bool clears_output(const struct wr_shell_scan *scan)
{
	const struct wr_texts *flags = &scan->command->flags;

	if (wr_scan_runs(scan, "venv virtualenv"))
		return wr_scan_has_flag(scan, "--clear", "--clear");
	return wr_texts_contain(flags, "--emptyOutDir") || wr_texts_contain(flags, "--clean") ||
	       (wr_scan_runs(scan, "cargo dotnet") &&
		wr_texts_contain(&scan->command->args, "clean"));
}

static void see_text(const struct wr_shell_scan *scan, struct wr_word word)
{
	if (word.splits)
		wr_shell_doubt(scan->reader, "an argument is known only when it runs");
	else if (wr_pattern_has_wildcard(word.pattern))
		wr_shell_touch(scan->reader, scan->command, word, WR_ACCESS_READ);
}

void wr_scan_see_script(struct wr_shell_scan *scan, struct wr_word script)
{
	bool is_exact =
		!script.unknown && !script.inexact && !wr_pattern_has_wildcard(script.pattern);

	scan->has_script = true;
	see_text(scan, script);
	if ((wr_scan_runs(scan, "sed") && !(is_exact && wr_sed_only_filters(script.text))) ||
	    (wr_scan_runs(scan, "awk gawk mawk") &&
	     !(is_exact && wr_awk_only_filters(script.text))))
		wr_shell_doubt(scan->reader, "a script may run commands or open files");
}

static bool abbreviates_one(const char *list, const char *option)
{
	for (const char *at = list; at != NULL && (at = strstr(at, option)) != NULL; at++) {
		if (at == list || at[-1] == ' ')
			return true;
	}
	return false;
}

/* Most programs take any prefix of a long option. Mere text and a deletion need the whole name. */
static enum wr_option_role role_of(const struct wr_shell_usage *usage, const char *option)
{
	const char *const lists[WR_OPTION_ROLE_COUNT] = {
		NULL,           usage->texts,  usage->empties, usage->scripts,  usage->reads,
		usage->filters, usage->writes, usage->enters,  usage->suffixed, usage->refused,
	};

	for (enum wr_option_role role = WR_OPTION_TEXT; role < WR_OPTION_ROLE_COUNT; role++) {
		if (wr_shell_listed(lists[role], option))
			return role;
	}
	for (enum wr_option_role role = WR_OPTION_REFUSED;
	     option[1] == '-' && role > WR_OPTION_EMPTIES; role--) {
		if (abbreviates_one(lists[role], option))
			return role;
	}
	return WR_OPTION_UNLISTED;
}

void wr_scan_see_value(struct wr_shell_scan *scan, enum wr_option_role role, struct wr_word value)
{
	struct wr_reader *reader = scan->reader;
	struct wr_shell_command *command = scan->command;
	size_t first = command->file_count;

	if (role == WR_OPTION_TEXT) {
		see_text(scan, value);
	} else if (role == WR_OPTION_EMPTIES || (role == WR_OPTION_WRITES && clears_output(scan))) {
		wr_shell_touch(reader, command, value, WR_ACCESS_DELETE);
	} else if (role == WR_OPTION_SCRIPT) {
		wr_scan_see_script(scan, value);
	} else if (role == WR_OPTION_FILTERS) {
		see_text(scan, value);
		wr_shell_see_filter(reader, command, value);
	} else if (role == WR_OPTION_ENTERS) {
		wr_shell_touch(reader, command, value, WR_ACCESS_ENTER);
		reader->folders = wr_shell_union(reader, reader->folders,
						 wr_shell_folders_after(reader, value));
	} else if (wr_scan_runs(scan, "make gmake")) {
		wr_shell_touch(reader, command, value, WR_ACCESS_RUN);
		if (strcmp(value.text, "-") == 0)
			wr_shell_doubt(reader, "it runs whatever its input holds");
	} else if (role == WR_OPTION_WRITES ||
		   (wr_scan_runs(scan, "tar") && !wr_scan_has_flag(scan, "-t", "--list"))) {
		wr_shell_touch(reader, command, value, WR_ACCESS_WRITE);
	} else {
		wr_scan_touch_any(scan, value);
		scan->has_script = scan->has_script || wr_scan_has_flag(scan, "-f", "--file") ||
				   wr_scan_has_flag(scan, "-f", "--from-file");
	}
	for (size_t i = first; scan->usage->builds && i < command->file_count; i++)
		command->files[i].authored = false;
}

/* `attached` is the value within the same word, or null. False if the option is not listed. */
static bool see_named(struct wr_shell_scan *scan, struct wr_word word, const char *name,
		      const char *attached)
{
	enum wr_option_role role = role_of(scan->usage, name);

	if (role == WR_OPTION_UNLISTED)
		return false;
	if (role == WR_OPTION_REFUSED ||
	    (role == WR_OPTION_SUFFIXED && attached != NULL && strpbrk(attached, "/*")))
		wr_shell_doubt(scan->reader, "an option may run code, or touch other files");
	else if (role != WR_OPTION_SUFFIXED && attached != NULL)
		wr_scan_see_value(scan, role, wr_scan_tail_of(scan, word, attached));
	else if (role != WR_OPTION_SUFFIXED && scan->next < scan->args.count)
		wr_scan_see_value(scan, role, scan->args.items[scan->next++]);
	return true;
}

static bool see_letters(struct wr_shell_scan *scan, struct wr_word word)
{
	for (const char *at = word.pattern + 1; *at != '\0' && *at != '-'; at++) {
		const char name[] = {'-', *at, '\0'};

		if (see_named(scan, word, name, at[1] != '\0' ? at + 1 : NULL))
			return true;
		if (scan->usage->whole_words)
			break;
	}
	return false;
}

bool wr_scan_see_option(struct wr_shell_scan *scan, struct wr_word word)
{
	struct wr_reader *reader = scan->reader;
	size_t length = strcspn(word.pattern, "=");
	const char *name =
		wr_shell_keep(reader, wr_arena_copy(reader->arena, word.pattern, length));
	const char *value = word.pattern[length] == '=' ? word.pattern + length + 1 : NULL;

	if (name[0] == '\0')
		return false;
	if (word.splits || wr_pattern_has_wildcard(name) || strpbrk(name, "$`") != NULL)
		wr_shell_doubt(reader, "an option is known only when it runs");
	if ((length > 2 && see_named(scan, word, name, value)) || see_letters(scan, word))
		return true;
	if (scan->usage->operands == WR_OPERANDS_TEXT)
		return false;
	if (value != NULL)
		wr_scan_touch_any(scan, wr_scan_tail_of(scan, word, value));
	else if (name[1] != '-' && length > 2 && strpbrk(name + 2, "/.") != NULL)
		wr_scan_touch_any(scan, wr_scan_tail_of(scan, word, word.pattern + 2));
	return false;
}
