/* From the command line to a command, its options and its operand. Options may come anywhere. */
#include <string.h>

#include "base/time.h"
#include "cli/cli.h"

static const struct cli_option *find_in(const struct cli_option *options, const char *name)
{
	for (; options->name != NULL; options++) {
		if (strcmp(options->name, name) == 0)
			return options;
	}
	return NULL;
}

/* An option is a switch in every command that has it or in none, so any of them can say which. */
static const struct cli_option *find_anywhere(const char *name)
{
	const struct cli_option *option = find_in(cli_global_options, name);

	for (size_t i = 0; option == NULL && cli_commands[i] != NULL; i++)
		option = find_in(cli_commands[i]->options, name);
	return option;
}

static int add_value(struct cli *cli, const char *name, const char *value)
{
	if (json_object_get(cli->options, name) == NULL)
		json_object_set_new(cli->options, name, json_array());
	if (json_array_append_new(json_object_get(cli->options, name),
				  json_string_nocheck(value)) != 0)
		return wr_no_memory();
	return WR_OK;
}

/* Reads the option at `arguments[0]`, and sets `*used` to the number of arguments that it took. */
static int read_option(int *used, struct cli *cli, int count, char **arguments)
{
	const char *typed =
		strcmp(arguments[0], "-h") == 0 ? "help" : arguments[0] + strspn(arguments[0], "-");
	size_t length = strcspn(typed, "=");
	const char *name = wr_arena_copy(&cli->arena, typed, length);
	const char *value = typed[length] == '=' ? typed + length + 1 : NULL;

	if (name == NULL)
		return wr_no_memory();

	const struct cli_option *option = find_anywhere(name);
	bool takes_value = option != NULL && option->value != NULL;

	*used = takes_value && value == NULL ? 2 : 1;
	if (*used > count)
		return wr_fail(WR_INVALID, "--%s needs a value: --%s %s", name, name,
			       option->value);
	if (*used == 2)
		value = arguments[1];
	if (option != NULL && !takes_value && value != NULL)
		return wr_fail(WR_INVALID, "--%s takes no value", name);
	if (takes_value && option->repeats)
		return add_value(cli, name, value);
	if (takes_value && json_object_get(cli->options, name) != NULL &&
	    !wr_text_equal(cli_option(cli, name), value))
		return wr_fail(WR_INVALID, "--%s is given twice", name);

	/* Unchecked, because a path need not be UTF-8. */
	if (json_object_set_new_nocheck(cli->options, name,
					json_string_nocheck(value ? value : "")) != 0)
		return wr_no_memory();
	return WR_OK;
}

static int split(struct wr_texts *words, struct cli *cli, int count, char **arguments)
{
	bool options_ended = false;
	int status = WR_OK;

	for (int i = 1, used = 1; status == WR_OK && i < count; i += used) {
		const char *argument = arguments[i];

		used = 1;
		if (options_ended || argument[0] != '-' || argument[1] == '\0')
			status = wr_texts_add(words, &cli->arena, argument);
		else if (strcmp(argument, "--") == 0)
			options_ended = true;
		else
			status = read_option(&used, cli, count - i, arguments + i);
	}
	return status;
}

static void drop_word(struct wr_texts *words)
{
	words->items++;
	words->count--;
}

static bool is_group(const char *word)
{
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const char *rest = wr_text_after(cli_commands[i]->name, word);

		if (rest != NULL && rest[0] == ' ')
			return true;
	}
	return false;
}

static const struct cli_command *command_named(const char *name)
{
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		if (strcmp(cli_commands[i]->name, name) == 0)
			return cli_commands[i];
	}
	return NULL;
}

/* Takes the command's words off the front of the list. */
static int find_command(struct cli *cli, struct wr_texts *words)
{
	const char *name = words->items[0];

	drop_word(words);
	if (is_group(name) && words->count == 0 && command_named(name) == NULL) {
		cli->group = name;
		return WR_OK;
	}
	if (is_group(name) && words->count > 0) {
		const struct cli_command *bare = command_named(name);
		const char *longer = wr_arena_printf(&cli->arena, "%s %s", name, words->items[0]);

		if (longer == NULL)
			return wr_no_memory();
		if (bare == NULL || bare->operand == NULL || command_named(longer) != NULL) {
			name = longer;
			drop_word(words);
		}
	}

	cli->command = command_named(name);
	if (cli->command != NULL)
		return WR_OK;

	struct wr_suggestion suggestion = {.typed = name};

	for (size_t i = 0; cli_commands[i] != NULL; i++)
		wr_suggestion_consider(&suggestion, cli_commands[i]->name);
	return wr_fail(WR_INVALID, "there is no command \"%.80s\"%s", name,
		       suggestion.best ? wr_suggestion_text(&suggestion)
				       : "; see `warrant --help`");
}

static int check_known(const struct cli_option *options, const char *name)
{
	struct wr_suggestion suggestion = {.typed = name};

	if (find_in(cli_global_options, name) != NULL || find_in(options, name) != NULL)
		return WR_OK;
	for (const struct cli_option *option = options; option->name != NULL; option++)
		wr_suggestion_consider(&suggestion, option->name);
	for (const struct cli_option *option = cli_global_options; option->name != NULL; option++)
		wr_suggestion_consider(&suggestion, option->name);
	return wr_fail(WR_INVALID, "there is no option --%.80s here%s", name,
		       wr_suggestion_text(&suggestion));
}

static int check_options(const struct cli *cli)
{
	const struct cli_option *options =
		cli->command ? cli->command->options : cli_global_options;
	const char *name;
	json_t *value;

	json_object_foreach (cli->options, name, value) {
		int status = check_known(options, name);

		if (status != WR_OK)
			return status;
	}
	return WR_OK;
}

static int check_usage(struct cli *cli, const struct wr_texts *operands)
{
	const struct cli_command *command = cli->command;
	size_t most = command->operand != NULL ? 1 : 0;

	if (operands->count > most && !command->takes_program) {
		return wr_fail(WR_INVALID,
			       "\"%.80s\" is one argument too many; see `warrant %s --help`",
			       operands->items[most], command->name);
	}
	if (operands->count < most && command->operand[0] != '[')
		return wr_fail(WR_INVALID, "`warrant %s` needs %s", command->name,
			       command->operand);
	for (const struct cli_option *option = command->options; option->name != NULL; option++) {
		if (option->required && cli_option(cli, option->name) == NULL) {
			return wr_fail(WR_INVALID, "`warrant %s` needs --%s %s", command->name,
				       option->name, option->value);
		}
	}
	cli->operands = *operands;
	cli->operand = operands->count > 0 ? operands->items[0] : NULL;
	return WR_OK;
}

int cli_parse(struct cli *cli, int count, char **arguments)
{
	struct wr_texts words = {0};

	cli->options = wr_json_keep(&cli->arena, json_object());

	int status = cli->options == NULL ? wr_no_memory() : split(&words, cli, count, arguments);

	/* Even bad options end with the command's own exit status, which a caller may rely on. */
	if (status != WR_OK && words.count > 0)
		cli->command = command_named(words.items[0]);
	if (status == WR_OK && words.count > 0 && strcmp(words.items[0], "help") == 0) {
		drop_word(&words);
		if (json_object_set_new(cli->options, "help", json_string("")) != 0)
			return wr_no_memory();
	}
	if (status == WR_OK && words.count > 0)
		status = find_command(cli, &words);

	/* A mistyped option's value looks like a command, so report the option instead. */
	if (status == WR_OK ||
	    (cli->command == NULL && words.items != NULL && arguments[1][0] == '-')) {
		int options_status = check_options(cli);

		status = options_status != WR_OK ? options_status : status;
	}

	cli->json = cli_option(cli, "json") != NULL;
	if (status != WR_OK || cli->command == NULL || cli_option(cli, "help") != NULL)
		return status;
	return check_usage(cli, &words);
}

const char *cli_option(const struct cli *cli, const char *name)
{
	return wr_json_text(cli->options, name);
}

int cli_patience(int64_t *out, const struct cli *cli)
{
	const char *timeout = cli_option(cli, "timeout");

	*out = cli_option(cli, "wait") != NULL ? 366 * WR_DAY : 0;
	if (timeout != NULL && *out == 0)
		return wr_fail(WR_INVALID, "--timeout says how long to --wait, so it needs --wait");
	if (timeout != NULL && !wr_duration_parse(out, timeout))
		return wr_fail(WR_INVALID, "--timeout takes a duration such as 90s or 10m");
	return WR_OK;
}
