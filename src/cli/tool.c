/* The commands for pinned tool definitions. */
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"

static void say_member(struct wr_arena *arena, const char *label, const char *name,
		       const json_t *definition)
{
	const json_t *value = json_object_get(definition, name);
	const char *text = "absent";

	if (value != NULL)
		wr_json_canonical(&text, arena, value);
	cli_say("    %s %s: %s", label, name, text);
}

static void say_changes(struct wr_arena *arena, json_t *accepted, json_t *changed)
{
	json_t *both = wr_json_keep(arena, json_copy(accepted));
	const char *name;
	json_t *value;

	json_object_update_missing(both, changed);
	json_object_foreach (both, name, value) {
		if (json_equal(json_object_get(accepted, name), json_object_get(changed, name)))
			continue;
		say_member(arena, "was", name, accepted);
		say_member(arena, "now", name, changed);
	}
}

static void say_tool(struct cli *cli, const json_t *tool)
{
	const char *server = cli_text(tool, "server");

	if (cli->json) {
		cli_say_json(tool);
		return;
	}
	cli_say("%-8s %-9s %s%s%s", cli_text(tool, "id"), cli_text(tool, "status"),
		cli_text(tool, "tool"), server[0] != '\0' ? ", of " : "", server);
	say_changes(&cli->arena, wr_json_get(tool, "accepted"), wr_json_get(tool, "changed"));
}

static int list(struct cli *cli)
{
	const char *cursor = NULL;
	size_t count = 0;
	int status;

	do {
		json_t *page = NULL;

		status = cli_call(&page, cli, "tool-list", "after", cursor);

		const json_t *tools = wr_json_get(page, "tools");

		for (size_t i = 0; i < json_array_size(tools); i++, count++)
			say_tool(cli, json_array_get(tools, i));
		cursor = wr_json_text(page, "next");
	} while (status == WR_OK && cursor != NULL);
	if (status == WR_OK && count == 0 && !cli->json)
		cli_say("There are no pinned tools.");
	return status;
}

const struct cli_command cli_tool_list_command = {
	.name = "tool list",
	.summary = "List the pinned tool definitions, and show what has changed",
	.example = "warrant tool list",
	.run = list,
};

static int accept_change(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "tool-accept", "id", cli->operand);

	if (status == WR_OK)
		say_tool(cli, answer);
	return status;
}

const struct cli_command cli_tool_accept_command = {
	.name = "tool accept",
	.operand = "ID",
	.summary = "Accept a tool's changed definition",
	.example = "warrant tool accept e_12",
	.options = {CLI_IDEMPOTENCY_OPTION},
	.run = accept_change,
};
