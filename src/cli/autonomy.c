/* Showing ladders, and overriding one. */
#include "policy/autonomy.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/status.h"

static void add_clause(struct wr_buffer *out, const char *clause)
{
	wr_buffer_printf(out, "%s%s", out->length > 0 ? ", then " : "; needs ", clause);
}

static const char *describe_needs(struct wr_arena *arena, const json_t *needs)
{
	int64_t proposals = wr_json_integer(needs, "proposals", 0);
	int64_t approvals = wr_json_integer(needs, "approvals", 0);
	struct wr_buffer text = {.arena = arena};

	if (wr_json_is_true(needs, "override"))
		return "; stays there until `warrant autonomy set`";
	if (proposals > 0)
		add_clause(&text, cli_count(arena, proposals, "more proposal", "more proposals"));
	if (approvals > 0)
		add_clause(&text, cli_count(arena, approvals, "more approval", "more approvals"));
	if (wr_json_get(needs, "cooldownEnds") != NULL)
		wr_buffer_printf(&text, "; cooling down until %.19sZ",
				 cli_text(needs, "cooldownEnds"));
	return text.length > 0 ? text.data : "";
}

static void say_ladder(struct wr_arena *arena, const char *indent, const char *name,
		       const json_t *ladder)
{
	struct wr_buffer more = {.arena = arena};
	int64_t settling = wr_json_integer(ladder, "settling", 0);
	const char *joint = ", ceiling";
	const char *currency;
	json_t *amount;

	json_object_foreach (wr_json_get(ladder, "ceiling"), currency, amount) {
		wr_buffer_printf(&more, "%s %s %s", joint, json_string_value(amount), currency);
		joint = " or";
	}
	if (settling > 0)
		wr_buffer_printf(&more, ", %lld settling", (long long)settling);
	cli_say("%s%s: %s, trust %.3g of 20%s%s", indent, name, cli_text(ladder, "level"),
		json_number_value(wr_json_get(ladder, "trust")), more.length > 0 ? more.data : "",
		describe_needs(arena, wr_json_get(ladder, "needs")));
}

void cli_say_ladders(struct wr_arena *arena, const json_t *ladders)
{
	const char *category;
	json_t *ladder;

	if (json_object_size(ladders) > 0)
		cli_say_text("\nAutonomy\n");
	json_object_foreach ((json_t *)ladders, category, ladder) {
		json_t *actors = wr_json_get(ladder, "actors");
		const char *actor;
		json_t *own;

		if (json_object_size(actors) == 0)
			say_ladder(arena, "  ", category, ladder);
		else
			cli_say("  %s, by actor%s:", category,
				wr_json_is_true(ladder, "truncated") ? " (not all)" : "");
		json_object_foreach (actors, actor, own)
			say_ladder(arena, "    ", actor, own);
	}
}

static int set(struct cli *cli)
{
	static const char *const options[] = {"level", "actor", "note", "pin", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "autonomy-set", "category", options);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("%s went from %s to %s, recorded as %s.", cli_text(answer, "category"),
			cli_text(answer, "from"), cli_text(answer, "level"),
			cli_text(answer, "id"));
	return status;
}

const struct cli_command cli_autonomy_set_command = {
	.name = "autonomy set",
	.operand = "CATEGORY",
	.summary = "Override a category's level",
	.details =
		"Below auto, its trust starts again. At auto it has no ceiling, as it earned none.",
	.example = "warrant autonomy set refunds --level suggest --note 'New model'",
	.options =
		{
			{"level", "LEVEL", "report_only, suggest or auto", true,
			 .choices = wr_level_names},
			{"actor", "NAME", "Whose ladder, where it is `per: actor`"},
			{"pin", NULL, "Keep it from climbing until the next override"},
			CLI_NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = set,
	.listed_by = "status",
};
