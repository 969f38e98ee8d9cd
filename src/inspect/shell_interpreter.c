/* Shells, whose scripts are read in turn, and other interpreters, whose code cannot be. */
#include "inspect/shell_parts.h"

static const struct interpreter {
	const char *programs;
	const char *switches;
	const char *valued;
	const char *complete; /* with one of these it needs no script, and reads none */
} interpreters[] = {
	{"python pypy", "-u -B -O -OO -q -s -S -E -I -b -V --version -h --help -m", "-W -X",
	 "-V --version -h --help"},
	{"node nodejs tsx ts-node",
	 "-v --version -h --help --test --check -c --watch --no-warnings --enable-source-maps "
	 "--experimental-vm-modules --experimental-strip-types --trace-warnings",
	 "--max-old-space-size --test-name-pattern", "-v --version -h --help --test"},
	{"ruby perl", "-v --version -w -c", "-I", "-v --version"},
	{"php lua Rscript", "-v --version", NULL, "-v --version"},
	{"fish csh tcsh pwsh powershell osascript tclsh expect"},
};

static void run_file(struct wr_reader *reader, struct wr_shell_command *command,
		     struct wr_shell_words words)
{
	if (words.count == 0) {
		wr_shell_doubt(reader, "it runs whatever its input holds");
		return;
	}
	wr_shell_touch(reader, command, words.items[0], WR_ACCESS_RUN);
	wr_shell_see_operands(reader, command, wr_words_from(words, 1));
	command->subcommand = words.items[0].text;
}

static void read_inner_script(struct wr_reader *reader, const struct wr_shell_command *command,
			      const struct wr_word *script)
{
	const struct wr_reader outer = *reader;

	if (script->unknown || script->inexact || wr_pattern_has_wildcard(script->pattern))
		wr_shell_doubt(reader, "it runs text that is known only when it runs");
	reader->bindings = NULL;
	wr_shell_enter(reader, command);

	wr_shell_read_script(reader, script->text);
	reader->bindings = outer.bindings;
	reader->wrappers = outer.wrappers;
	reader->folders = outer.folders;
	reader->first_feeder = outer.first_feeder;
}

/* The position after a shell's options. */
static size_t skip_shell_options(bool *has_script, struct wr_reader *reader,
				 struct wr_shell_words words)
{
	size_t at = 1;

	for (; at < words.count && strspn(words.items[at].text, "-+") > 0; at++) {
		const char *option = words.items[at].text;
		const char *rest = option + 1 + strspn(option + 1, "ceuxlnv");
		bool sets_pipefail = strcmp(rest, "o") == 0 && at + 1 < words.count &&
				     strcmp(words.items[at + 1].text, "pipefail") == 0;

		if (wr_shell_listed("- --", option))
			return at + 1;
		if (*rest != '\0' && !sets_pipefail &&
		    !wr_shell_listed("--login --norc --noprofile", option))
			wr_shell_doubt(reader, "a shell's option is not understood");
		if (option[1] != '-' && strchr(option, 'c') != NULL)
			*has_script = true;
		at += sets_pipefail ? 1 : 0;
	}
	return at;
}

static void see_shell(struct wr_reader *reader, struct wr_shell_command *command,
		      const struct wr_invocation *invocation)
{
	bool has_script = false;

	if (command->args.count == 1 && strcmp(command->subcommand, "--version") == 0)
		return;

	size_t first = skip_shell_options(&has_script, reader, invocation->words);
	struct wr_shell_words rest = wr_words_from(invocation->words, first);

	if (has_script && rest.count > 0) {
		read_inner_script(reader, command, &rest.items[0]);
	} else if (rest.count == 0 && invocation->document != NULL) {
		/* A command in the script may swallow part of it, and so change the rest. */
		read_inner_script(reader, command, invocation->document);
		wr_shell_doubt(reader, "it runs whatever its input holds");
	} else {
		run_file(reader, command, rest);
	}
}

static void see_language(struct wr_reader *reader, struct wr_shell_command *command,
			 const struct wr_invocation *invocation, const struct interpreter *language)
{
	struct wr_shell_words words = invocation->words;
	size_t first =
		wr_shell_skip_options(reader, words, 1, language->switches, language->valued);
	struct wr_invocation inner = *invocation;

	inner.words = wr_words_from(words, first);
	if (first <= words.count && strcmp(words.items[first - 1].text, "-m") == 0 &&
	    inner.words.count > 0)
		wr_shell_start(reader, command, &inner);
	else if (inner.words.count > 0 && strcmp(command->subcommand, "--test") == 0)
		wr_shell_see_operands(reader, command, inner.words);
	else if (inner.words.count > 0 || !wr_shell_listed(language->complete, command->subcommand))
		run_file(reader, command, inner.words);
}

bool wr_shell_see_interpreter(struct wr_reader *reader, struct wr_shell_command *command,
			      const struct wr_invocation *invocation)
{
	size_t length = strlen(command->program);

	if (wr_shell_listed("source .", command->program)) {
		run_file(reader, command, wr_words_from(invocation->words, 1));
		return true;
	}
	if (wr_shell_listed("sh bash dash ash ksh mksh zsh rbash", command->program)) {
		see_shell(reader, command, invocation);
		return true;
	}

	/* python3.12 is python. */
	while (length > 0 && strchr("0123456789.", command->program[length - 1]) != NULL)
		length--;

	const char *name =
		wr_shell_keep(reader, wr_arena_copy(reader->arena, command->program, length));

	for (size_t i = 0; i < WR_COUNT(interpreters); i++) {
		if (wr_shell_listed(interpreters[i].programs, name)) {
			see_language(reader, command, invocation, &interpreters[i]);
			return true;
		}
	}
	return false;
}
