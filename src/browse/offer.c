/* Which tools a session offers. */
#include <string.h>

#include "base/text.h"
#include "browse/internal.h"

extern const char wr_browse_tool_list[];

/* An MCP client has a user of its own to ask, and no command line to name a page on. */
static bool is_offered(const char *name, const struct wr_browse_settings *settings)
{
	static const char *const writers[] = {"setControl", "invokeAction", NULL};

	if (settings->read_only && wr_text_find(writers, name) >= 0)
		return false;
	return !wr_text_equal(name, settings->for_client ? "askUser" : "visit");
}

int wr_browse_all_tools(json_t **out, struct wr_arena *arena)
{
	return wr_json_parse(out, arena, wr_browse_tool_list, strlen(wr_browse_tool_list));
}

int wr_browse_offer(json_t **out, struct wr_arena *arena, const struct wr_browse_settings *settings)
{
	int status = wr_browse_all_tools(out, arena);

	for (size_t i = status == WR_OK ? json_array_size(*out) : 0; i > 0; i--) {
		if (!is_offered(wr_json_text(json_array_get(*out, i - 1), "name"), settings))
			json_array_remove(*out, i - 1);
	}
	return status;
}
