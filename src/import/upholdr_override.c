#include "import/upholdr_override.h"

#include <string.h>

#include "base/text.h"
#include "base/time.h"

bool wr_upholdr_demotes(const struct wr_foreign_record *record)
{
	return record->override == WR_OVERRIDE_REJECT || record->override == WR_OVERRIDE_REVERSE;
}

bool wr_upholdr_names_tool(const char *category, const char *tool)
{
	for (const char *colon = strchr(category, ':'); colon; colon = strchr(colon + 1, ':')) {
		if (strcmp(colon + 1, tool) == 0)
			return true;
	}
	return false;
}

int wr_upholdr_demotion(json_t **out, struct wr_arena *arena, const char *category,
			const char *ladder_name, const json_t *ladder)
{
	bool is_pinned = wr_json_is_true(wr_json_get(ladder, "needs"), "override");

	*out = NULL;
	if (wr_text_equal(wr_json_text(ladder, "level"), "report_only"))
		return WR_OK;
	*out = wr_json_keep(arena, json_pack("{ss ss sb so}", "category", ladder_name, "level",
					     "suggest", "pin", is_pinned, "note",
					     json_sprintf("Upholdr's log overrides %s", category)));
	return *out == NULL ? wr_no_memory() : WR_OK;
}

/*
 * A simulation rejects only what it holds, and the overridden action may have been blocked or may
 * have run. So a stand-in takes the rejection. With no type it is held and counts for nothing, and
 * with a target of its own its rejection blocks no real action.
 */
json_t *wr_upholdr_stand_in(struct wr_arena *arena, const struct wr_foreign_history *history,
			    const char *category, size_t line)
{
	const json_t *latest = json_object_get(history->latest, category);
	const char *tool =
		latest != NULL ? wr_json_text(latest, "action") : strchr(category, ':') + 1;
	char time[WR_TIME_SIZE];

	json_t *proposal =
		json_pack("{ss ss so sO* s{ss}}", "actor", WR_UPHOLDR_ACTOR, "action", tool,
			  "target", json_sprintf("override on line %zu", line), "args",
			  wr_json_get(latest, "args"), "facts", "action_type", "");

	return wr_json_keep(arena,
			    json_pack("{so ss* ss ss}", "proposal", proposal, "time",
				      history->now > 0 ? wr_time_format(time, history->now) : NULL,
				      "review", "reject", "receipt", "reversed"));
}
