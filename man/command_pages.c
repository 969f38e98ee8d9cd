/* warrant(1) and a page for each command, from the table that `--help` prints. */
#include <string.h>

#include "base/file.h"
#include "cli/help.h"
#include "cli/topics.h"
#include "page.h"

/* Such as "warrant-policy-check". */
static const char *page_name(struct manual *manual, const struct cli_command *command)
{
	char *name = wr_arena_printf(&manual->arena, "warrant-%s", command->name);

	for (char *space = strchr(name, ' '); space != NULL; space = strchr(space, ' '))
		*space = '-';
	return name;
}

static void add_options(struct page *page, const struct cli_option *options)
{
	for (const struct cli_option *option = options; option->name != NULL; option++) {
		const char *term = wr_arena_printf(page->text.arena, "`--%s` %s", option->name,
						   option->value ? option->value : "");

		if (option->help != NULL)
			page_item(page, term, option->help);
	}
}

static int write_command(struct manual *manual, const struct cli_command *command)
{
	struct page page = page_start(manual, page_name(manual, command), 1, command->summary);
	struct wr_buffer usage = {.arena = &manual->arena};
	struct wr_buffer details = {.arena = &manual->arena};

	cli_usage_write(&usage, command);
	page_heading(&page, "Synopsis");
	page_paragraph(&page, usage.data);

	page_heading(&page, "Description");
	page_paragraph(&page, wr_arena_printf(&manual->arena, "%s.", command->summary));
	cli_details_write(&details, command);
	if (details.length > 0)
		page_markdown(&page, details.data);

	page_heading(&page, "Options");
	add_options(&page, command->options);
	add_options(&page, cli_global_options);

	page_heading(&page, "Example");
	page_literal(&page, command->example);
	page_heading(&page, "See also");
	page_paragraph(&page, "`warrant`(1), `warrant.yaml`(5)");
	return page_save(&page);
}

static void add_topic(struct page *page, struct manual *manual, const struct cli_topic *topic)
{
	const struct cli_command *command;

	for (size_t i = 0; (command = cli_topic_command(topic, i)) != NULL; i++) {
		const char *name = page_name(manual, command);

		if (i == 0)
			page_subheading(page, topic->heading);
		page_item(page, wr_arena_printf(&manual->arena, "`%s`(1)", name), command->summary);
	}
}

static int write_overview(struct manual *manual)
{
	struct page page =
		page_start(manual, "warrant", 1, "gate and record an AI agent's actions");
	const char *text = NULL;
	int status =
		wr_file_read_text(&text, &manual->arena, "man/warrant.md", MANUAL_LARGEST_SOURCE);

	if (status != WR_OK)
		return status;
	page_markdown(&page, text);
	page_heading(&page, "Options");
	add_options(&page, cli_global_options);
	page_heading(&page, "Commands");
	for (size_t i = 0; i < cli_topic_count; i++)
		add_topic(&page, manual, &cli_topics[i]);
	page_heading(&page, "See also");
	page_paragraph(&page, "`warrant.yaml`(5), `libwarrant`(3), and the guides in "
			      "share/doc/warrant under the prefix that warrant is installed in");
	return page_save(&page);
}

int manual_write_commands(struct manual *manual)
{
	int status = write_overview(manual);

	for (size_t i = 0; status == WR_OK && cli_commands[i] != NULL; i++)
		status = write_command(manual, cli_commands[i]);
	return status;
}
