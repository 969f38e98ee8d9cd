/* completion: a shell's script, and the answers that the script asks for at each Tab. */
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/policy.h"
#include "cli/topics.h"

/* In place of candidates, these leave the work to the shell. */
#define FILES ":files\n"
#define FOLDERS ":folders\n"

extern const char cli_bash_completion[];
extern const char cli_fish_completion[];
extern const char cli_zsh_completion[];

static const char *const shells[] = {"bash", "fish", "zsh", NULL};

/* What the words before the cursor have settled. */
struct line {
	struct wr_arena *arena;
	const struct cli_command *command;
	const char *group;                /* the first word, until a second follows */
	const struct cli_option *awaited; /* the option whose value comes next */
	size_t operand_count;
	bool options_ended;
};

struct candidates {
	struct wr_buffer text;
	struct wr_texts offered;
	const char *typed;
};

static void offer(struct candidates *out, const char *word, const char *description)
{
	if (word == NULL || wr_text_after(word, out->typed) == NULL ||
	    wr_texts_contain(&out->offered, word))
		return;
	if (wr_texts_add(&out->offered, out->text.arena, word) != WR_OK)
		out->text.failed = true;
	wr_buffer_printf(&out->text, "%s\t%s\n", word, description);
}

/*
 * `word` is as it was typed: with dashes, and perhaps with a value. Null unless the option takes a
 * value. It may come before its command.
 */
static const struct cli_option *find_valued(const struct line *line, const char *word)
{
	const char *start = word + strspn(word, "-");
	const char *name = wr_arena_copy(line->arena, start, strcspn(start, "="));
	const struct cli_option *option = NULL;

	if (name != NULL && line->command != NULL)
		option = cli_find_option(line->command->options, name);
	if (name != NULL && option == NULL)
		option = cli_find_any_option(name);
	return option != NULL && option->value != NULL ? option : NULL;
}

static void read_name(struct line *line, const char *word)
{
	const char *group = line->group;

	line->group = NULL;
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const struct cli_command *command = cli_commands[i];

		if (wr_text_equal(group ? cli_second_word(command, group) : command->name, word))
			line->command = command;
		if (group == NULL && cli_second_word(command, word) != NULL)
			line->group = word;
	}
	if (line->command == NULL && line->group == NULL)
		line->operand_count++;
}

static bool awaits_name(const struct line *line)
{
	return line->operand_count == 0 && (line->command == NULL || line->group != NULL);
}

static void read_word(struct line *line, const char *word)
{
	bool is_option = !line->options_ended && word[0] == '-' && word[1] != '\0';

	if (line->awaited != NULL)
		line->awaited = NULL;
	else if (is_option && strcmp(word, "--") == 0)
		line->options_ended = true;
	else if (is_option)
		line->awaited = strchr(word, '=') == NULL ? find_valued(line, word) : NULL;
	else if (!awaits_name(line))
		line->operand_count++;
	else if (strcmp(word, "help") != 0)
		read_name(line, word);
}

static void offer_names(struct candidates *out, const char *group)
{
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const char *name = cli_commands[i]->name;
		size_t length = strcspn(name, " ");

		if (group != NULL)
			offer(out, cli_second_word(cli_commands[i], group),
			      cli_commands[i]->summary);
		else
			offer(out, wr_arena_copy(out->text.arena, name, length),
			      name[length] == '\0' ? cli_commands[i]->summary : "Has subcommands");
	}
}

static void offer_options(struct candidates *out, const struct cli_option *options)
{
	for (; options->name != NULL; options++) {
		if (options->help != NULL)
			offer(out, wr_arena_printf(out->text.arena, "--%s", options->name),
			      options->help);
	}
}

static void offer_each(struct candidates *out, const char *const *words, const char *description)
{
	for (; *words != NULL; words++)
		offer(out, *words, description);
}

/* `label` is what help calls an option's value or an operand. */
static void offer_labelled(struct candidates *out, const char *label)
{
	static const char *const files[] = {"CASES",   "CMD",    "FILE", "LEDGER",
					    "PROGRAM", "ROUTES", "TRACE"};
	bool is_file = false;

	for (size_t i = 0; i < WR_COUNT(files); i++)
		is_file = is_file || strstr(label, files[i]) != NULL;
	if (is_file)
		wr_buffer_text(&out->text, FILES);
	else if (strstr(label, "DIR") != NULL)
		wr_buffer_text(&out->text, FOLDERS);
	else if (strstr(label, "SHELL") != NULL)
		offer_each(out, shells, "A shell");
}

static void offer_value(struct candidates *out, const struct cli_option *option)
{
	bool is_pack = strcmp(option->value, "PACK") == 0;
	const char *const *choices = is_pack ? cli_starter_names(out->text.arena) : option->choices;

	if (choices != NULL)
		offer_each(out, choices, option->name);
	else
		offer_labelled(out, option->value);
}

static void offer_all(struct candidates *out, const struct line *line)
{
	const struct cli_command *command = line->command;
	bool is_option = !line->options_ended && out->typed[0] == '-';
	const struct cli_option *valued = line->awaited;

	if (valued == NULL && is_option && strchr(out->typed, '=') != NULL) {
		valued = find_valued(line, out->typed);
		if (valued == NULL)
			return;
		out->typed = strchr(out->typed, '=') + 1;
	}

	if (valued != NULL) {
		offer_value(out, valued);
	} else if (is_option) {
		if (command != NULL)
			offer_options(out, command->options);
		offer_options(out, cli_global_options);
	} else if (awaits_name(line)) {
		offer_names(out, line->group);
	} else if (command != NULL && command->operand != NULL &&
		   (line->operand_count == 0 || command->takes_program)) {
		offer_labelled(out, command->operand);
	}
}

/* The last word is the one under the cursor. */
static int complete(struct cli *cli, const char *const *words, size_t count)
{
	struct candidates candidates = {{.arena = &cli->arena}, .typed = words[count - 1]};
	struct line line = {&cli->arena};
	const char *text = NULL;

	for (size_t i = 0; i + 1 < count; i++)
		read_word(&line, words[i]);
	offer_all(&candidates, &line);

	int status = wr_buffer_finish(&text, &candidates.text);

	if (status == WR_OK)
		cli_say_text(text);
	return status;
}

static int completion(struct cli *cli)
{
	const char *const scripts[] = {cli_bash_completion, cli_fish_completion,
				       cli_zsh_completion};
	int shell = wr_text_find(shells, cli->operand);

	if (shell < 0)
		return wr_fail(WR_INVALID, "SHELL is bash, fish or zsh, not \"%.80s\"",
			       cli->operand);
	if (cli->json)
		return wr_fail(WR_INVALID,
			       "`warrant completion` prints for a shell, so has no --json");
	if (cli->operands.count > 1)
		return complete(cli, cli->operands.items + 1, cli->operands.count - 1);
	cli_say_file(scripts[shell]);
	return WR_OK;
}

const struct cli_command cli_completion_command = {
	.name = "completion",
	.operand = "SHELL [-- WORD...]",
	.summary = "Print the completion script for bash, fish or zsh",
	.details = "`make install` and the Debian package put the scripts in place. With words, it "
		   "lists what the last of them could be, which is what the scripts ask.",
	.example = "warrant completion fish > ~/.config/fish/completions/warrant.fish",
	.takes_program = true,
	.run = completion,
};
