/* Programs that start another. The wrapper and what it starts are each a command. */
#include "inspect/shell_parts.h"

static const struct wrapper {
	const char *programs;
	const char *switches;
	const char *valued;
	const char *subcommand; /* if set, it is a wrapper only with this first argument */
	size_t operands;        /* how many come before the program */
	bool assigns;           /* NAME=VALUE may come before the program */
} wrappers[] = {
	{"env", "- -i -0 --ignore-environment", "-u --unset", .assigns = true},
	{"sudo", "-E -H -n -k -S -b -A", "-u -g -p --user --group", .assigns = true},
	{"doas", "-n", "-u"},
	{"command time", "-p"},
	{"builtin exec nohup busybox chronic unbuffer noglob ccache"},
	{"setsid", "-f -w --fork --wait"},
	{"nice", NULL, "-n --adjustment"},
	{"ionice", "-t", "-c -n"},
	{"stdbuf", NULL, "-i -o -e"},
	{"timeout", "-v --foreground --preserve-status", "-s -k --signal --kill-after",
	 .operands = 1},
	{"taskset", "-c", .operands = 1},
	{"xargs", "-0 -r -t -x --null --no-run-if-empty", "-n -P -L -d -I --max-args --max-procs"},
	{"valgrind", "-q -s -v",
	 "--leak-check --show-leak-kinds --track-origins --error-exitcode --tool"},
	{"xvfb-run", "-a"},
	{"npx bunx", "-y --yes --no --no-install"},
	{"uvx"},
	{"npm pnpm yarn bundle composer", .subcommand = "exec"},
	{"uv", "-q --frozen --locked --no-sync --all-extras", "--extra --group", "run"},
	{"poetry pipenv pdm", .subcommand = "run"},
	{"coverage", "--branch -a -p -m", "--source", "run"},
};

/* These run a command that they take as text, or somewhere that paths mean something else. */
static const char opaque[] = "su runuser pkexec sg ssh watch parallel script chroot nsenter "
			     "unshare flock strace ltrace at batch systemd-run screen tmux";

/* How many words the option takes up, or 0 if it is not listed. */
static size_t option_size(const char *option, const char *switches, const char *valued)
{
	char name[64] = "";
	size_t length = option[1] == '-' ? strcspn(option, "=") : strnlen(option, 2);

	if (wr_shell_listed(switches, option))
		return 1;
	if (length < sizeof(name))
		memcpy(name, option, length);
	if (!wr_shell_listed(valued, name))
		return 0;
	return option[length] == '\0' ? 2 : 1;
}

static void require_known(struct wr_reader *reader, struct wr_shell_words words, size_t end)
{
	for (size_t i = 1; i < end && i < words.count; i++) {
		if (words.items[i].unknown || wr_pattern_has_wildcard(words.items[i].pattern))
			wr_shell_doubt(reader, "an option is known only when it runs");
	}
}

size_t wr_shell_skip_options(struct wr_reader *reader, struct wr_shell_words words, size_t first,
			     const char *switches, const char *valued)
{
	size_t at = first;

	while (at < words.count && words.items[at].text[0] == '-') {
		size_t size = option_size(words.items[at].text, switches, valued);

		if (strcmp(words.items[at].text, "--") == 0) {
			at++;
			break;
		}
		if (size == 0)
			wr_shell_doubt(reader, "an option may run code, or hide what is run");
		at += size > 0 ? size : 1;
	}
	require_known(reader, words, at);
	return at;
}

void wr_shell_enter(struct wr_reader *reader, const struct wr_shell_command *command)
{
	reader->wrappers = (struct wr_texts){0};
	for (size_t i = 0; i < command->wrappers.count; i++)
		wr_shell_add(reader, &reader->wrappers, command->wrappers.items[i]);
	wr_shell_add(reader, &reader->wrappers, command->program);
	if (command->upstream.count == 0)
		reader->first_feeder = SIZE_MAX;
}

void wr_shell_start(struct wr_reader *reader, const struct wr_shell_command *command,
		    const struct wr_invocation *inner)
{
	struct wr_texts folders = reader->folders;
	size_t first_feeder = reader->first_feeder;

	if (inner->words.count == 0 || !wr_shell_descend(reader))
		return;
	wr_shell_enter(reader, command);
	wr_shell_invoke(reader, inner);

	/* `command cd` changes the shell's folder, and `env cd` does not. */
	reader->folders = wr_shell_union(reader, folders, reader->folders);
	reader->wrappers = command->wrappers;
	reader->first_feeder = first_feeder;
	reader->depth--;
}

/* With `-I`, xargs puts its input inside the words. Without, it adds words at the end. */
static struct wr_shell_words with_input(struct wr_reader *reader, struct wr_shell_words words,
					size_t first)
{
	const struct wr_word input = {"...", "...", .unknown = true, .splits = true};
	const char *marker = NULL;
	struct wr_shell_words filled = {0};

	for (size_t i = 1; i < first && first < words.count; i++) {
		const char *attached = wr_text_after(words.items[i].text, "-I");

		if (attached != NULL)
			marker = attached[0] != '\0' ? attached : words.items[i + 1].text;
	}
	for (size_t i = first; i < words.count; i++) {
		struct wr_word word = words.items[i];

		word.unknown =
			word.unknown || (marker != NULL && strstr(word.text, marker) != NULL);
		wr_shell_add_word(reader, &filled, word);
	}
	if (filled.count > 0)
		wr_shell_add_word(reader, &filled, input);
	return filled;
}

static const struct wrapper *find_wrapper(const struct wr_shell_command *command)
{
	/* `command -v` only looks a name up. */
	if (strcmp(command->program, "command") == 0 &&
	    wr_shell_listed("-v -V", command->subcommand))
		return NULL;
	for (size_t i = 0; i < WR_COUNT(wrappers); i++) {
		const struct wrapper *wrapper = &wrappers[i];

		if (wr_shell_listed(wrapper->programs, command->program) &&
		    (wrapper->subcommand == NULL ||
		     strcmp(wrapper->subcommand, command->subcommand) == 0))
			return wrapper;
	}
	return NULL;
}

/* Options before `exec` or `run` hide where the inner command starts. */
static bool hides_subcommand(const struct wr_shell_command *command)
{
	for (size_t i = 0; command->subcommand[0] == '-' && i < WR_COUNT(wrappers); i++) {
		if (wrappers[i].subcommand != NULL &&
		    wr_shell_listed(wrappers[i].programs, command->program) &&
		    wr_texts_contain(&command->args, wrappers[i].subcommand))
			return true;
	}
	return false;
}

bool wr_shell_see_wrapper(struct wr_reader *reader, struct wr_shell_command *command,
			  const struct wr_invocation *invocation)
{
	const struct wrapper *wrapper = find_wrapper(command);
	struct wr_shell_words words = invocation->words;
	struct wr_invocation inner = *invocation;

	if (wr_shell_listed(opaque, command->program) || hides_subcommand(command))
		wr_shell_doubt(reader, "it starts a command that cannot be seen");
	if (wrapper == NULL)
		return false;

	size_t first = wr_shell_skip_options(reader, words, wrapper->subcommand != NULL ? 2 : 1,
					     wrapper->switches, wrapper->valued);

	first += wrapper->operands;
	while (wrapper->assigns && first < words.count &&
	       strchr(words.items[first].text, '=') != NULL)
		wr_shell_assign(reader, &command->env, words.items[first++].text);
	require_known(reader, words, first);

	/* As a keyword, `time` may stand before a compound command. */
	if (first < words.count &&
	    wr_shell_listed("{ if for while until case", words.items[first].text))
		wr_shell_doubt(reader, "its syntax is not understood");
	if (first >= words.count && strcmp(command->program, "env") == 0)
		command->subcommand = "";
	else if (wrapper->subcommand == NULL && first < words.count)
		command->subcommand = words.items[first].text;

	inner.env = command->env;
	inner.words = wr_words_from(words, first);
	if (strcmp(command->program, "xargs") == 0) {
		inner.words = with_input(reader, words, first);
		inner.document = NULL;
	}
	wr_shell_start(reader, command, &inner);
	return true;
}
