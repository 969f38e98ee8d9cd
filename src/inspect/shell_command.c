/* From a simple command's words to what rules see of it. */
#include "inspect/shell_parts.h"

/* Setting one of these changes what the words of a line mean, or which code they reach. */
static const char steering_variables[] =
	"PATH path HOME PWD OLDPWD IFS CDPATH cdpath GLOBIGNORE ENV BASH_ENV ZDOTDIR SHELLOPTS "
	"BASHOPTS BASH_CMDS BASH_ALIASES EXECIGNORE POSIXLY_CORRECT PROMPT_COMMAND PS0 PS1 PS2 PS4 "
	"SHELL RANDOM SRANDOM OPTIND HISTCMD SECONDS";

static const char system_folders[] = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/";

struct wr_shell_words wr_words_from(struct wr_shell_words words, size_t first)
{
	if (first >= words.count)
		return (struct wr_shell_words){0};
	return (struct wr_shell_words){words.items + first, words.count - first};
}

bool wr_shell_may_be_command(const char *value)
{
	return strpbrk(value, ";|&`\n") != NULL ||
	       (value[0] != '-' && strpbrk(value, " \t") != NULL);
}

void wr_shell_assign(struct wr_reader *reader, struct wr_texts *env, const char *assignment)
{
	size_t length = wr_shell_name_length(assignment);
	const char *name = wr_shell_keep(reader, wr_arena_copy(reader->arena, assignment, length));

	if (length == 0 || strchr("+=", assignment[length]) == NULL)
		wr_shell_doubt(reader, "a variable's name is not understood");
	if (wr_shell_listed(steering_variables, name) || wr_text_matches("LD_*", name) ||
	    wr_text_matches("DYLD_*", name))
		wr_shell_doubt(reader, "it sets a variable that changes what commands mean");
	if (assignment[length] != '\0' && wr_shell_may_be_command(assignment + length + 1))
		wr_shell_doubt(reader, "it sets a variable to what may be a command");
	for (const struct wr_binding *bound = reader->bindings; bound; bound = bound->outer) {
		if (strcmp(bound->name, name) == 0)
			wr_shell_doubt(reader, "it changes a loop's variable");
	}
	wr_shell_add(reader, env, name);
}

/* The path from each folder that the shell may be in. Empty, with a doubt, if it is not known. */
static struct wr_texts locate(struct wr_reader *reader, struct wr_word path)
{
	const char *pattern = path.pattern;
	struct wr_texts places = {0};

	if (path.unknown || (pattern[0] == '~' && strchr("/", pattern[1]) == NULL)) {
		wr_shell_doubt(reader, "a file's name is known only when it runs");
		return places;
	}
	if (pattern[0] == '/' || pattern[0] == '~') {
		wr_shell_add(reader, &places, pattern);
		return places;
	}
	for (size_t i = 0; !reader->stopped && i < reader->folders.count; i++) {
		const char *folder = reader->folders.items[i];
		const char *place =
			strcmp(folder, ".") == 0
				? pattern
				: wr_arena_printf(reader->arena, "%s/%s", folder, pattern);

		wr_shell_add(reader, &places, wr_shell_keep(reader, place));
	}
	return places;
}

/* `cd link/..` goes back by name, and failing that by the link, so both are kept. */
struct wr_texts wr_shell_folders_after(struct wr_reader *reader, struct wr_word folder)
{
	struct wr_texts places = locate(reader, folder);
	struct wr_texts tidy = {0};

	if (wr_pattern_has_wildcard(folder.pattern))
		wr_shell_doubt(reader, "a pattern chooses its folder");
	for (size_t i = 0; i < places.count; i++) {
		const char *place = places.items[i];

		wr_shell_add(reader, &tidy,
			     wr_shell_keep(reader, wr_path_tidy(reader->arena, place)));
		if (strstr(place, "..") != NULL)
			wr_shell_add(reader, &tidy, place);
		if (strchr(place + 1, '~') != NULL)
			wr_shell_doubt(reader, "a folder's name is not understood");
	}
	return tidy.count > 0 ? wr_shell_union(reader, tidy, (struct wr_texts){0})
			      : reader->folders;
}

void wr_shell_touch(struct wr_reader *reader, struct wr_shell_command *command, struct wr_word path,
		    enum wr_file_access access)
{
	struct wr_texts places = locate(reader, path);

	if (access == WR_ACCESS_RUN && strstr(path.pattern, "://") != NULL)
		wr_shell_doubt(reader, "it runs code that a URL names");
	for (size_t i = 0; path.pattern[0] != '\0' && i < places.count; i++) {
		if (++reader->file_count > WR_SHELL_MAX_FILES) {
			wr_shell_stop(reader, "it names too many files");
			return;
		}

		struct wr_shell_file *files =
			wr_shell_need(reader, wr_arena_extend(reader->arena, command->files,
							      command->file_count, sizeof(*files)));

		if (files == NULL)
			return;
		files[command->file_count++] =
			(struct wr_shell_file){places.items[i], access, access == WR_ACCESS_WRITE};
		command->files = files;
	}
}

static void add_flags(struct wr_reader *reader, struct wr_texts *flags, const char *arg)
{
	const char *name = wr_arena_copy(reader->arena, arg, strcspn(arg, "="));

	wr_shell_add(reader, flags, wr_shell_keep(reader, name));
	for (arg++; !reader->stopped && wr_shell_name_length((char[]){*arg, '\0'}) > 0; arg++)
		wr_shell_add(reader, flags,
			     wr_shell_keep(reader, wr_arena_printf(reader->arena, "-%c", *arg)));
}

/* Flags after `--` count too, since that `--` may be some option's value. */
static void describe_args(struct wr_reader *reader, struct wr_shell_command *command,
			  struct wr_shell_words args)
{
	struct wr_buffer text = {reader->arena};

	wr_buffer_text(&text, command->program);
	for (size_t i = 0; i < args.count; i++) {
		const char *arg = args.items[i].text;

		wr_shell_add(reader, &command->args, arg);
		wr_buffer_printf(&text, " %s", arg);
		if (arg[0] == '-' && !wr_shell_listed("- --", arg))
			add_flags(reader, &command->flags, arg);
	}
	wr_texts_sort(&command->flags);
	command->subcommand = args.count > 0 ? args.items[0].text : "";
	command->text =
		wr_shell_keep(reader, wr_buffer_finish(NULL, &text) == WR_OK ? text.data : NULL);
}

static void describe_program(struct wr_reader *reader, struct wr_shell_command *command,
			     struct wr_word program)
{
	const char *name = wr_path_name(program.text);
	const char *folder = wr_shell_keep(
		reader, wr_arena_copy(reader->arena, program.text, (size_t)(name - program.text)));

	command->program = name;
	if (program.unknown || name[0] == '\0' || wr_pattern_has_wildcard(program.pattern))
		wr_shell_doubt(reader, "a program's name is known only when it runs");

	/* These are an array's assignment, and forms that zsh or a shell's history expand. */
	if (strpbrk(name, "=!^") != NULL)
		wr_shell_doubt(reader, "a program's name is not understood");

	/* Some wrappers hand their command to a shell. */
	if (command->wrappers.count > 0 && strpbrk(program.text, WR_SHELL_BREAKS "$`") != NULL)
		wr_shell_doubt(reader, "a program's name is not understood");
	if (folder[0] != '\0' && !wr_shell_listed(system_folders, folder)) {
		command->path = program.text;
		wr_shell_touch(reader, command, program, WR_ACCESS_RUN);
	}
}

static struct wr_shell_command *add_command(struct wr_reader *reader)
{
	struct wr_shell *shell = reader->shell;

	if (shell->count == WR_SHELL_MAX_COMMANDS) {
		wr_shell_stop(reader, "it has too many commands");
		return NULL;
	}

	struct wr_shell_command *command =
		wr_shell_need(reader, wr_arena_alloc(reader->arena, sizeof(*command)));

	if (command == NULL)
		return NULL;
	*command = (struct wr_shell_command){"", "", "", "", "", .wrappers = reader->wrappers};
	if (wr_buffer_finish(&command->variables, &reader->variables) != WR_OK)
		wr_shell_need(reader, NULL);
	reader->variables = (struct wr_buffer){reader->arena};
	for (size_t i = reader->first_feeder; i < shell->count; i++)
		wr_shell_add(reader, &command->upstream, shell->commands[i]->program);
	wr_texts_sort(&command->upstream);
	shell->commands[shell->count++] = command;
	return command;
}

void wr_shell_invoke(struct wr_reader *reader, const struct wr_invocation *invocation)
{
	struct wr_shell_command *command = add_command(reader);
	struct wr_shell_words args = wr_words_from(invocation->words, 1);

	if (command == NULL)
		return;
	for (size_t i = 0; i < invocation->env.count; i++)
		wr_shell_add(reader, &command->env, invocation->env.items[i]);
	for (size_t i = 0; i < invocation->inputs.count; i++)
		wr_shell_touch(reader, command, invocation->inputs.items[i], WR_ACCESS_READ);
	for (size_t i = 0; i < invocation->outputs.count; i++)
		wr_shell_touch(reader, command, invocation->outputs.items[i], WR_ACCESS_WRITE);
	if (invocation->words.count == 0)
		return;

	describe_program(reader, command, invocation->words.items[0]);
	describe_args(reader, command, args);
	if (wr_shell_see_builtin(reader, command, invocation))
		return;
	wr_shell_touch(reader, command, (struct wr_word){".", "."}, WR_ACCESS_ENTER);
	if (!wr_shell_see_wrapper(reader, command, invocation) &&
	    !wr_shell_see_interpreter(reader, command, invocation) &&
	    !wr_shell_see_find(reader, command, invocation))
		wr_shell_see_operands(reader, command, args);
}
