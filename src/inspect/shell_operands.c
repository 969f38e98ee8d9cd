/* Which of a program's operands name files, and what it does to them. */
#include "inspect/shell_scan.h"

/* Whether its operands are folders that it empties. */
static bool clears_operands(const struct wr_shell_scan *scan)
{
	const struct wr_texts *args = &scan->command->args;

	return (wr_scan_runs(scan, "uv") && wr_texts_contain(args, "venv") &&
		wr_scan_has_flag(scan, "-c", "--clear")) ||
	       (wr_scan_runs(scan, "meson") && wr_scan_has_flag(scan, "--wipe", "--wipe")) ||
	       (wr_scan_runs(scan, "sphinx-build") && wr_texts_contain(args, "clean"));
}

/* Where a file ends up if `target` is a folder. */
static void touch_inside(const struct wr_shell_scan *scan, struct wr_word target,
			 struct wr_word source)
{
	struct wr_reader *reader = scan->reader;
	const char *tidy = wr_shell_keep(reader, wr_path_tidy(reader->arena, source.pattern));
	const char *path =
		wr_shell_keep(reader, wr_arena_printf(reader->arena, "%s/%s", target.pattern,
						      wr_path_name(tidy)));

	if (wr_shell_listed(". ..", wr_path_name(source.pattern)) ||
	    wr_scan_has_flag(scan, "-T", "--no-target-directory"))
		wr_shell_doubt(reader, "it merges one folder into another");
	wr_shell_touch(reader, scan->command, wr_scan_tail_of(scan, target, path), WR_ACCESS_WRITE);
}

static void see_transfer(const struct wr_shell_scan *scan)
{
	enum wr_operands kind = scan->usage->operands;
	size_t count = scan->operands.count;
	size_t sources = count > 1 ? count - 1 : count;
	struct wr_word target =
		count > 1 ? scan->operands.items[sources] : (struct wr_word){".", "."};

	scan->reader->shell->moves_files = true;
	if (count == 1 && wr_pattern_has_wildcard(scan->operands.items[0].pattern))
		wr_shell_doubt(scan->reader, "a pattern chooses where files go");
	wr_shell_touch(scan->reader, scan->command, target, WR_ACCESS_WRITE);
	for (size_t i = 0; i < sources; i++) {
		struct wr_word source = scan->operands.items[i];

		wr_shell_touch(scan->reader, scan->command, source, WR_ACCESS_READ);
		touch_inside(scan, target, source);

		/* A link allows all that its file does, under a name that does not exist yet. */
		if (kind != WR_OPERANDS_COPIED)
			wr_shell_touch(scan->reader, scan->command, source, WR_ACCESS_DELETE);
		if (kind == WR_OPERANDS_LINKED && strstr(source.text, "..") != NULL)
			wr_shell_doubt(scan->reader, "it makes a link that leads upwards");
	}
}

/* make expands a variable from its command line, and may then run it. */
static void check_make_variable(const struct wr_shell_scan *scan, const char *operand)
{
	const char *equals = strchr(operand, '=');

	if (equals != NULL &&
	    (strpbrk(operand, "$!") != NULL || wr_shell_may_be_command(equals + 1) ||
	     wr_text_after(operand, "SHELL") != NULL))
		wr_shell_doubt(scan->reader, "it sets a variable to what may be a command");
}

/* ps takes options without a dash too, in any position. Rules see `eww` as the flags `e` and `w`.
 */
static void add_dashless_flags(const struct wr_shell_scan *scan, const char *operand)
{
	struct wr_reader *reader = scan->reader;

	for (const char *at = operand; !reader->stopped && strchr(",", *at) == NULL; at++)
		wr_shell_add(reader, &scan->command->flags,
			     wr_shell_keep(reader, wr_arena_copy(reader->arena, at, 1)));
	wr_texts_sort(&scan->command->flags);
}

static void see_operand(struct wr_shell_scan *scan, struct wr_word operand, size_t position)
{
	enum wr_operands kind = scan->usage->operands;
	bool in_place = wr_scan_runs(scan, "sed") && wr_scan_has_flag(scan, "-i", "--in-place");

	/* An unknown word may be an option, and a few of those write or run something. */
	if (operand.unknown && kind == WR_OPERANDS_LISTED && wr_scan_runs(scan, "ls stat du wc"))
		return;
	if (operand.unknown)
		wr_shell_doubt(scan->reader, "an argument is known only when it runs");
	if (wr_scan_runs(scan, "make gmake"))
		check_make_variable(scan, operand.text);
	if (wr_scan_runs(scan, "ps"))
		add_dashless_flags(scan, operand.text);

	if (kind == WR_OPERANDS_SCRIPT && !scan->has_script) {
		wr_scan_see_script(scan, operand);
	} else if (kind == WR_OPERANDS_LISTED) {
		wr_shell_touch(scan->reader, scan->command, operand, WR_ACCESS_LIST);
	} else if (kind == WR_OPERANDS_DELETED || clears_operands(scan)) {
		wr_shell_touch(scan->reader, scan->command, operand, WR_ACCESS_DELETE);
	} else if (kind == WR_OPERANDS_WRITTEN) {
		wr_scan_see_value(scan, WR_OPTION_WRITES, operand);
	} else if (kind != WR_OPERANDS_TEXT) {
		bool is_output = position > 0 || wr_pattern_has_wildcard(operand.pattern);

		wr_scan_touch_any(scan, operand);
		if (in_place || (kind == WR_OPERANDS_FILTERED && is_output) ||
		    (wr_scan_runs(scan, "dd") && wr_text_after(operand.text, "of=") != NULL))
			wr_scan_see_value(
				scan, WR_OPTION_WRITES,
				wr_scan_runs(scan, "dd")
					? wr_scan_tail_of(scan, operand, operand.pattern + 3)
					: operand);
	}
}

/* Reads git's own options, and picks the usage of the subcommand that follows. */
static void see_git(struct wr_shell_scan *scan)
{
	struct wr_reader *reader = scan->reader;

	while (scan->next < scan->args.count && !scan->has_subcommand) {
		struct wr_word word = scan->args.items[scan->next++];

		scan->command->subcommand = word.text;
		scan->has_subcommand = word.text[0] != '-';
		if (strcmp(word.text, "-C") == 0 && scan->next < scan->args.count)
			wr_scan_see_value(scan, WR_OPTION_ENTERS, scan->args.items[scan->next++]);
		else if (word.unknown || wr_pattern_has_wildcard(word.pattern) ||
			 (word.text[0] == '-' &&
			  !wr_shell_listed("--no-pager -P --version", word.text)))
			wr_shell_doubt(reader, "an option may run code, or touch other files");
		if (strcmp(word.text, "-c") == 0)
			scan->next++;
	}

	const char *name = wr_arena_printf(reader->arena, "git:%s", scan->command->subcommand);
	const struct wr_shell_usage *usage = wr_usage_find(wr_shell_keep(reader, name));

	scan->usage = usage != NULL ? usage : scan->usage;
}

/* `git checkout NAME` switches to a branch, or else discards the changes to a file. */
static void see_checkout(struct wr_shell_scan *scan)
{
	struct wr_shell_command *command = scan->command;
	size_t first = command->file_count;

	for (size_t i = 0; !scan->reader->stopped && i < scan->operands.count; i++) {
		struct wr_word operand = scan->operands.items[i];

		/* No branch has these in its name, and git matches them against files itself. */
		if (i > 0 || strpbrk(operand.text, "*?[\\:") != NULL)
			wr_shell_doubt(scan->reader, "a checkout may discard changes to files");
		see_operand(scan, operand, i);
	}
	for (size_t i = first; i < command->file_count; i++)
		command->files[i].or_branch = !wr_texts_contain(&command->args, "-b") &&
					      !wr_texts_contain(&command->args, "-B");
}

static void sort_arguments(struct wr_shell_scan *scan)
{
	bool options_ended = false;
	bool passes_on =
		wr_scan_runs(scan, "npm pnpm yarn"); /* what follows `--` is a script's options */

	while (!scan->reader->stopped && scan->next < scan->args.count) {
		struct wr_word word = scan->args.items[scan->next++];

		if (options_ended || word.text[0] != '-' || word.text[1] == '\0')
			wr_shell_add_word(scan->reader, &scan->operands, word);
		else if (strcmp(word.text, "--") == 0)
			options_ended = !passes_on;
		else if (wr_scan_see_option(scan, word))
			continue;
		if (!scan->has_subcommand)
			scan->command->subcommand = word.text;
		scan->has_subcommand = true;
	}
}

void wr_shell_see_operands(struct wr_reader *reader, struct wr_shell_command *command,
			   struct wr_shell_words args)
{
	const struct wr_shell_usage *usage = wr_usage_find(command->program);
	struct wr_shell_scan scan = {reader, command, usage != NULL ? usage : &wr_common_usage,
				     args};
	struct wr_texts folders = reader->folders;

	command->subcommand = "";
	if (wr_scan_runs(&scan, "git"))
		see_git(&scan);
	if (wr_scan_runs(&scan, "tar") && args.count > 0 && args.items[0].text[0] != '-')
		wr_shell_doubt(reader, "tar's options have no dash");
	sort_arguments(&scan);

	if (scan.usage->operands >= WR_OPERANDS_COPIED) {
		see_transfer(&scan);
	} else if (wr_scan_runs(&scan, "git") && strcmp(command->subcommand, "checkout") == 0) {
		see_checkout(&scan);
	} else {
		for (size_t i = 0; !reader->stopped && i < scan.operands.count; i++)
			see_operand(&scan, scan.operands.items[i], i);
	}
	reader->folders = folders;
}
