#include "import/guardian_convert.h"

#include "base/json_make.h"
#include "import/guardian_cedar.h"
#include "import/literal.h"

static const char heading[] =
	"# Imported from Guardian. ALLOW admits, ESCALATE holds for review, and DENY or no match\n"
	"# blocks. An intent's metadata arrives as `args`, which nothing here reads yet.\n"
	"version: 1\n"
	"mode: enforce\n"
	"unknown_tools: block\n"
	"\n"
	"# Every action that some rule lets through. Limits go here.\n";

/* Writes `tools`, and gives `listed` a member for each name there. */
static int write_tools(json_t *listed, struct wr_buffer *out,
		       const struct wr_guardian_policy *policy)
{
	bool needs_pattern = false;

	wr_buffer_text(out, "tools:\n");
	for (size_t i = 0; i < policy->count; i++) {
		const struct wr_guardian_rule *rule = &policy->rules[i];
		const char *action = rule->fields[WR_GUARDIAN_ACTION];

		if (rule->hidden_by != 0 || rule->verdict == WR_BLOCK)
			continue;
		if (action == NULL || !wr_literal_is_tool_name(action)) {
			needs_pattern = true;
		} else if (json_object_get(listed, action) == NULL) {
			if (json_object_set_new(listed, action, json_true()) != 0)
				return wr_no_memory();
			wr_buffer_text(out, "  ");
			wr_literal_yaml(out, action);
			wr_buffer_text(out, ": {}\n");
		}
	}
	if (!needs_pattern)
		return WR_OK;
	wr_buffer_text(out, "  \"*\": {}  # any other action; the rules decide\n");
	return wr_json_set(listed, "*", json_true());
}

int wr_guardian_convert(struct wr_buffer *out, const struct wr_guardian_policy *policy)
{
	json_t *listed = wr_json_keep(out->arena, json_object());

	wr_buffer_text(out, heading);

	int status = listed == NULL ? wr_no_memory() : write_tools(listed, out, policy);
	size_t rules_start = out->length;

	/* With no tool, everything is blocked and there is nothing for a rule to say. */
	if (status == WR_OK && json_object_size(listed) > 0 &&
	    !wr_guardian_write_rules(out, policy, listed)) {
		wr_buffer_truncate(out, rules_start);
		status = wr_guardian_write_search(out, policy, listed);
	}
	return status == WR_OK ? wr_buffer_finish(NULL, out) : status;
}
