/* From the command line to a command, its options and its operands. Options may come anywhere. */
#include <string.h>

#include "base/json_make.h"
#include "cli/cli.h"
#include "cli/topics.h"

struct typed_option {
	const char *name;
	const char *value; /* null if it has none */
};

struct line {
	struct wr_texts words;
	struct typed_option *options;
	size_t option_count;
};

const struct cli_option *cli_find_option(const struct cli_option *options, const char *name)
{
	for (; options->name != NULL; options++) {
		if (strcmp(options->name, name) == 0 || wr_text_equal(options->alias, name))
			return options;
	}
	return NULL;
}

const struct cli_option *cli_find_any_option(const char *name)
{
	const struct cli_option *option = cli_find_option(cli_global_options, name);

	for (size_t i = 0; option == NULL && cli_commands[i] != NULL; i++)
		option = cli_find_option(cli_commands[i]->options, name);
	return option;
}

static int read_option(struct typed_option *out, struct wr_arena *arena, const char *argument)
{
	const char *name = strcmp(argument, "-h") == 0 ? "help" : argument + strspn(argument, "-");
	size_t length = strcspn(name, "=");

	out->name = wr_arena_copy(arena, name, length);
	out->value = name[length] == '=' ? name + length + 1 : NULL;
	return out->name != NULL ? WR_OK : wr_no_memory();
}

/* An option is a switch in every command that has it or in none, so any of them can say which. */
static bool awaits_value(const struct typed_option *typed)
{
	const struct cli_option *option = cli_find_any_option(typed->name);

	return typed->value == NULL && option != NULL && option->value != NULL;
}

/* It judges nothing, so that bad usage still ends with the command's own exit status. */
static int split(struct line *out, struct wr_arena *arena, int count, char **arguments)
{
	bool options_ended = false;

	out->options = wr_arena_array(arena, (size_t)count, sizeof(*out->options));

	int status = out->options != NULL ? WR_OK : wr_no_memory();

	for (int i = 1; status == WR_OK && i < count; i++) {
		const char *argument = arguments[i];

		if (options_ended || argument[0] != '-' || argument[1] == '\0') {
			status = wr_texts_add(&out->words, arena, argument);
		} else if (strcmp(argument, "--") == 0) {
			options_ended = true;
		} else {
			struct typed_option *typed = &out->options[out->option_count++];

			status = read_option(typed, arena, argument);
			if (status == WR_OK && awaits_value(typed) && i + 1 < count)
				typed->value = arguments[++i];
		}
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
		if (cli_second_word(cli_commands[i], word) != NULL)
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

/* Ends the thread's message with the help page to read. `name` may be null. */
static int point_to_help(const char *name)
{
	return wr_fail(WR_INVALID, "%s; see `warrant %s%s--help`", wr_error_message(),
		       name != NULL ? name : "", name != NULL ? " " : "");
}

/* The command whose second word this is, unless there are several. */
static const char *only_command_ending_in(const char *word)
{
	const char *found = NULL;
	size_t count = 0;

	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const char *space = strchr(cli_commands[i]->name, ' ');

		if (space != NULL && wr_text_equal(space + 1, word)) {
			found = cli_commands[i]->name;
			count++;
		}
	}
	return count == 1 ? found : NULL;
}

/* A group's own name is left out, or "review accept" would seem close to "review reject". */
static const char *nearest_command(const char *name, const char *group)
{
	const char *typed = group != NULL ? name + strlen(group) + 1 : name;
	struct wr_suggestion suggestion = {.typed = typed};
	const char *nearest = NULL;

	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const struct cli_command *command = cli_commands[i];
		const char *word = group != NULL ? cli_second_word(command, group) : command->name;

		if (word == NULL)
			continue;
		wr_suggestion_consider(&suggestion, word);
		if (suggestion.best == word)
			nearest = command->name;
	}
	return nearest;
}

static int refuse_command(const char *name, const char *group)
{
	struct wr_suggestion suggestion = {.best = only_command_ending_in(name)};

	if (suggestion.best == NULL)
		suggestion.best = nearest_command(name, group);
	wr_error_set("there is no command \"%.80s\"%s", name, wr_suggestion_text(&suggestion));
	return suggestion.best != NULL ? WR_INVALID : point_to_help(group);
}

/* Takes the command's words off the front of the list. */
static int find_command(struct cli *cli, struct wr_texts *words)
{
	const char *name = words->items[0];
	const char *group = is_group(name) ? name : NULL;
	const struct cli_command *bare = command_named(name);

	drop_word(words);
	if (group != NULL && words->count == 0 && bare == NULL) {
		cli->group = group;
		return WR_OK;
	}
	if (group != NULL && words->count > 0) {
		const char *longer = wr_arena_printf(&cli->arena, "%s %s", group, words->items[0]);

		if (longer == NULL)
			return wr_no_memory();
		if (bare == NULL || bare->operand == NULL || command_named(longer) != NULL) {
			name = longer;
			drop_word(words);
		}
	}
	cli->command = command_named(name);
	return cli->command != NULL ? WR_OK : refuse_command(name, group);
}

static void consider_options(struct wr_suggestion *suggestion, const struct cli_option *options)
{
	for (; options->name != NULL; options++) {
		if (options->help != NULL)
			wr_suggestion_consider(suggestion, options->name);
	}
}

static int refuse_option(const struct cli *cli, const char *name)
{
	struct wr_suggestion suggestion = {.typed = name};

	if (cli->command != NULL)
		consider_options(&suggestion, cli->command->options);
	consider_options(&suggestion, cli_global_options);
	wr_error_set("there is no option %s%.80s here%s", strlen(name) == 1 ? "-" : "--", name,
		     wr_suggestion_text(&suggestion));
	if (suggestion.best != NULL)
		return WR_INVALID;
	return point_to_help(cli->command != NULL ? cli->command->name : cli->group);
}

/* A mistyped option's value looks like a command, so the option is the one to report. */
static int blame_option(const struct cli *cli, const struct line *line, int status)
{
	for (size_t i = 0; i < line->option_count; i++) {
		if (cli_find_any_option(line->options[i].name) == NULL)
			return refuse_option(cli, line->options[i].name);
	}
	return status;
}

/* The text is unchecked, because a path need not be UTF-8. */
static int keep_value(struct cli *cli, const struct cli_option *option, const char *value)
{
	json_t *text = json_string_nocheck(value);

	if (!option->repeats)
		return wr_json_set(cli->options, option->name, text);
	if (!cli_has(cli, option->name))
		json_object_set_new(cli->options, option->name, json_array());
	return json_array_append_new(cli_values(cli, option->name), text) == 0 ? WR_OK
									       : wr_no_memory();
}

static int take_option(struct cli *cli, const struct typed_option *typed)
{
	const struct cli_option *option = cli_find_option(cli_global_options, typed->name);

	if (option == NULL && cli->command != NULL)
		option = cli_find_option(cli->command->options, typed->name);
	if (option == NULL)
		return refuse_option(cli, typed->name);
	if (option->value == NULL && typed->value != NULL)
		return wr_fail(WR_INVALID, "--%s takes no value", typed->name);
	if (option->value != NULL && typed->value == NULL)
		return wr_fail(WR_INVALID, "--%s needs a value: --%s %s", typed->name, typed->name,
			       option->value);

	const char *value = typed->value != NULL ? typed->value : "";

	if (strcmp(cli_option_or(cli, option->name, value), value) != 0)
		return wr_fail(WR_INVALID, "--%s is given twice; give it once", option->name);
	return keep_value(cli, option, value);
}

static int check_values(const struct cli *cli, const struct line *line)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < line->option_count; i++) {
		const struct typed_option *typed = &line->options[i];
		const struct cli_option *option =
			cli_find_option(cli->command->options, typed->name);

		if (option != NULL && typed->value != NULL)
			status = cli_check_value(option, typed->value);
	}
	return status;
}

static int check_company(const struct cli *cli, const struct cli_option *option)
{
	bool is_given = cli_has(cli, option->name);

	if (!is_given && option->required) {
		wr_error_set("`warrant %s` needs --%s %s", cli->command->name, option->name,
			     option->value);
		return point_to_help(cli->command->name);
	}
	if (is_given && option->needs != NULL && !cli_has(cli, option->needs))
		return wr_fail(WR_INVALID, "--%s needs --%s", option->name, option->needs);
	if (is_given && option->excludes != NULL && cli_has(cli, option->excludes))
		return wr_fail(WR_INVALID, "give --%s or --%s, not both", option->name,
			       option->excludes);
	return WR_OK;
}

static int take_operands(struct cli *cli, const struct wr_texts *operands)
{
	const struct cli_command *command = cli->command;

	if (operands->count == 0 && command->operand != NULL && command->operand[0] != '[') {
		wr_error_set("`warrant %s` needs %s", command->name, command->operand);
		return point_to_help(command->name);
	}
	cli->operands = *operands;
	cli->operand = operands->count > 0 ? operands->items[0] : NULL;
	return WR_OK;
}

static int check_surplus(const struct cli *cli)
{
	size_t most = cli->command->operand != NULL ? 1 : 0;

	if (cli->operands.count <= most || cli->command->takes_program)
		return WR_OK;
	wr_error_set("\"%.80s\" is one argument too many", cli->operands.items[most]);
	return point_to_help(cli->command->name);
}

/* A surplus argument is often the value of a forgotten option, so that is reported first. */
static int check_usage(struct cli *cli, const struct line *line)
{
	const struct cli_option *option = cli->command->options;
	int status = check_values(cli, line);

	if (status == WR_OK)
		status = take_operands(cli, &line->words);
	for (; status == WR_OK && option->name != NULL; option++)
		status = check_company(cli, option);
	if (status == WR_OK)
		status = check_surplus(cli);
	if (status == WR_OK && cli->command->is_local && cli_server(cli) != NULL)
		return cli_refuse_server(cli);
	return status;
}

int cli_parse(struct cli *cli, int count, char **arguments)
{
	struct line line = {0};

	cli->options = wr_json_keep(&cli->arena, json_object());

	int status =
		cli->options == NULL ? wr_no_memory() : split(&line, &cli->arena, count, arguments);

	if (status != WR_OK)
		return status;
	if (line.words.count > 0 && strcmp(line.words.items[0], "help") == 0) {
		drop_word(&line.words);
		line.options[line.option_count++] = (struct typed_option){"help"};
	}
	if (line.words.count > 0)
		status = find_command(cli, &line.words);
	if (status != WR_OK)
		return arguments[1][0] == '-' ? blame_option(cli, &line, status) : status;

	for (size_t i = 0; status == WR_OK && i < line.option_count; i++)
		status = take_option(cli, &line.options[i]);
	cli->json = cli_has(cli, "json");
	if (status != WR_OK || cli->command == NULL || cli_has(cli, "help"))
		return status;
	return check_usage(cli, &line);
}
