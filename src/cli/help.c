#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/output.h"
#include "cli/topics.h"

#define USAGE_SIZE 64
#define USUAL_WIDTH 22
#define LINE_WIDTH 80

static int write_usage(char out[USAGE_SIZE], const struct cli_option *option)
{
	return snprintf(out, USAGE_SIZE, "--%s %s", option->name,
			option->value != NULL ? option->value : "");
}

static int column_width(const struct cli_option *options)
{
	char usage[USAGE_SIZE];
	int width = USUAL_WIDTH;

	for (const struct cli_option *option = options; option->name != NULL; option++) {
		int length = write_usage(usage, option);

		if (option->help != NULL && length >= width)
			width = length + 1;
	}
	return width;
}

static void list_options(const struct cli_option *options, int width)
{
	char usage[USAGE_SIZE];

	for (const struct cli_option *option = options; option->name != NULL; option++) {
		if (option->help == NULL)
			continue;
		write_usage(usage, option);
		cli_say("  %-*s %s", width, usage, option->help);
	}
}

void cli_usage_write(struct wr_buffer *out, const struct cli_command *command)
{
	wr_buffer_printf(out, "warrant %s", command->name);
	for (const struct cli_option *option = command->options; option->name != NULL; option++) {
		if (option->required)
			wr_buffer_printf(out, " --%s %s", option->name, option->value);
	}
	wr_buffer_text(out, " [OPTIONS]");
	if (command->operand != NULL)
		wr_buffer_printf(out, " %s", command->operand);
}

void cli_details_write(struct wr_buffer *out, const struct cli_command *command)
{
	size_t count = 0;

	wr_buffer_text(out, command->details != NULL ? command->details : "");
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		const char *word = cli_second_word(cli_commands[i], command->name);

		if (word == NULL)
			continue;
		if (count++ == 0)
			wr_buffer_printf(out, "%sIts subcommands: `%s`", out->length > 0 ? " " : "",
					 word);
		else
			wr_buffer_printf(out, ", `%s`", word);
	}
	wr_buffer_text(out, count > 0 ? "." : "");
}

/* One paragraph, in which a line end counts as a space. */
static void say_wrapped(struct wr_arena *arena, const char *text)
{
	struct wr_buffer line = {.arena = arena};

	while (*text != '\0') {
		size_t length = strcspn(text, " \n");

		if (line.length > 0 && line.length + 1 + length > LINE_WIDTH)
			cli_say_buffer(&line);
		wr_buffer_printf(&line, "%s%.*s", line.length > 0 ? " " : "", (int)length, text);
		text += length + strspn(text + length, " \n");
	}
	if (line.length > 0)
		cli_say_buffer(&line);
}

static void describe_command(const struct cli_command *command)
{
	struct wr_arena arena = {0};
	struct wr_buffer text = {.arena = &arena};
	int width = column_width(command->options);

	wr_buffer_text(&text, "Usage: ");
	cli_usage_write(&text, command);
	cli_say_buffer(&text);
	cli_say_blank();
	cli_say("%s.", command->summary);
	cli_details_write(&text, command);
	if (text.length > 0)
		say_wrapped(&arena, text.data);
	wr_arena_free(&arena);

	cli_say_text("\nOptions:\n");
	list_options(command->options, width);
	list_options(cli_global_options, width);
	cli_say_text("\nExample:\n");
	cli_say("  %s", command->example);
}

static void list_topic(const struct cli_topic *topic, const char *group)
{
	const struct cli_command *command;
	bool has_heading = false;

	for (size_t i = 0; (command = cli_topic_command(topic, i)) != NULL; i++) {
		if (group != NULL && cli_second_word(command, group) == NULL)
			continue;
		if (!has_heading) {
			cli_say_blank();
			cli_say("%s:", topic->heading);
		}
		has_heading = true;
		cli_say("  %-18s %s", command->name, command->summary);
	}
}

static void list_commands(const char *group)
{
	cli_say_text("warrant: no action without a warrant.\n\n"
		     "Usage: warrant COMMAND [OPTIONS]\n");
	for (size_t i = 0; i < cli_topic_count; i++)
		list_topic(&cli_topics[i], group);
	cli_say_text("\nOptions:\n");
	list_options(cli_global_options, USUAL_WIDTH);
	cli_say_text("\nExit status: 0 done, 1 refused or failed, 2 bad input; for `decide`,\n"
		     "3 narrowed, 4 held, 5 blocked. `warrant COMMAND --help` says more.\n\n"
		     "Example:\n  warrant demo\n");
}

void cli_help(const struct cli *cli)
{
	if (cli->command != NULL)
		describe_command(cli->command);
	else
		list_commands(cli->group);
}
