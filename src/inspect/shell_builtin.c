/* The commands that a shell runs itself. */
#include "inspect/shell_parts.h"

/* Whatever their arguments turn out to be, these open no file and run nothing. */
static const char inert[] = ": echo true false pwd exit sleep seq basename dirname tr";

/* These run text as code, or change how the rest of the line is read. */
static const char opaque[] =
	"alias bind compgen complete coproc declare emulate enable fc function getopts hash let "
	"local mapfile popd readarray readonly select setopt shopt trap typeset unalias";

static void see_cd(struct wr_reader *reader, struct wr_shell_command *command,
		   struct wr_shell_words args)
{
	struct wr_word folder = {"~", "~"};

	if (args.count > 1 && wr_shell_listed("-L -P --", args.items[0].text))
		args = wr_words_from(args, 1);
	if (args.count > 0)
		folder = args.items[0];
	if (args.count > 1 || strchr("-+", folder.text[0]) != NULL ||
	    (args.count == 0 && strcmp(command->program, "cd") != 0)) {
		wr_shell_doubt(reader, "its folder is known only when it runs");
		return;
	}
	wr_shell_touch(reader, command, folder, WR_ACCESS_ENTER);
	reader->folders = wr_shell_folders_after(reader, folder);
}

static void see_variables(struct wr_reader *reader, struct wr_shell_command *command,
			  struct wr_shell_words args)
{
	for (size_t i = 0; i < args.count; i++) {
		const struct wr_word *arg = &args.items[i];

		if (arg->splits || wr_pattern_has_wildcard(arg->pattern))
			wr_shell_doubt(reader, "a variable's name is known only when it runs");
		if (strcmp(arg->text, "-r") != 0)
			wr_shell_assign(reader, &command->env, arg->text);
	}
}

/* `printf -v` assigns. */
static void see_printf(struct wr_reader *reader, struct wr_shell_words args)
{
	if (args.count == 0)
		return;

	const struct wr_word *format = &args.items[0];

	if (format->unknown || wr_pattern_has_wildcard(format->pattern) ||
	    wr_text_matches("-v*", format->text))
		wr_shell_doubt(reader, "printf may set a variable");
}

static bool is_beside(struct wr_shell_words args, size_t position, const char *operators)
{
	return (position > 0 && wr_shell_listed(operators, args.items[position - 1].text)) ||
	       (position + 1 < args.count &&
		wr_shell_listed(operators, args.items[position + 1].text));
}

/* `-v`, and the comparisons of `[[`, evaluate their operands as arithmetic. */
static void see_test(struct wr_reader *reader, const char *program, struct wr_shell_words args)
{
	static const char comparisons[] = "-eq -ne -lt -le -gt -ge";
	static const char plain_tests[] = "= == != -n -z -e -f -d -r -w -x -s -L";

	for (size_t i = 0; i < args.count; i++) {
		const struct wr_word *arg = &args.items[i];
		bool is_number = arg->text[strspn(arg->text, "0123456789")] == '\0';
		bool compared = is_beside(args, i, comparisons);

		if (arg->splits || wr_pattern_has_wildcard(arg->pattern) ||
		    wr_shell_listed("-v -R", arg->text) ||
		    (compared && !is_number && strcmp(program, "[[") == 0) ||
		    (arg->unknown && !compared && !is_beside(args, i, plain_tests)))
			wr_shell_doubt(reader, "a test may evaluate its operand");
	}
}

static void see_set(struct wr_reader *reader, struct wr_shell_words args)
{
	for (size_t i = 0; i < args.count; i++) {
		const char *arg = args.items[i].text;
		bool is_plain = strspn(arg, "-+") == 1 && arg[1 + strspn(arg + 1, "euxvo")] == '\0';

		if (!is_plain && !wr_shell_listed("pipefail errexit nounset xtrace", arg))
			wr_shell_doubt(reader, "it changes how the shell reads commands");
	}
}

static void see_eval(struct wr_reader *reader, const struct wr_shell_command *command,
		     struct wr_shell_words args)
{
	for (size_t i = 0; i < args.count; i++) {
		const struct wr_word *arg = &args.items[i];

		if (arg->unknown || arg->inexact || wr_pattern_has_wildcard(arg->pattern) ||
		    (i == 0 && arg->text[0] == '-'))
			wr_shell_doubt(reader, "it runs text that is known only when it runs");
	}
	wr_shell_read_script(reader, command->text + strlen(command->program));
}

bool wr_shell_see_builtin(struct wr_reader *reader, struct wr_shell_command *command,
			  const struct wr_invocation *invocation)
{
	struct wr_shell_words args = wr_words_from(invocation->words, 1);
	const char *name = invocation->words.items[0].text;

	if (wr_shell_listed("cd pushd", name))
		see_cd(reader, command, args);
	else if (wr_shell_listed("export unset read", name))
		see_variables(reader, command, args);
	else if (wr_shell_listed("test [ [[", name))
		see_test(reader, name, args);
	else if (strcmp(name, "printf") == 0)
		see_printf(reader, args);
	else if (strcmp(name, "set") == 0)
		see_set(reader, args);
	else if (strcmp(name, "eval") == 0)
		see_eval(reader, command, args);
	else if (wr_shell_listed(opaque, name) || (strcmp(name, "wait") == 0 && args.count > 0))
		wr_shell_doubt(reader, "it may run text as code, or change how commands are read");
	else
		return wr_shell_listed(inert, name);
	return true;
}
