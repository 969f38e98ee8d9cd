/* The tools that a page registers through WebMCP, which the browser lists and calls. */
#include <string.h>

#include "base/text.h"
#include "browse/page/contract.h"
#include "browse/page/tab.h"

#define MOST_TOOLS 200

/* Above the number of any element. */
#define FIRST_NUMBER (INT64_C(1) << 31)

static bool is_of_top_origin(const struct wr_tab *tab, const json_t *tool)
{
	return json_equal(wr_json_get(tab->frames, wr_json_text(tool, "frameId")),
			  wr_json_get(tab->frames, tab->target));
}

static void hear_added(struct wr_tab *tab, json_t *params)
{
	size_t i;
	json_t *tool;

	json_array_foreach (wr_json_get(params, "tools"), i, tool) {
		if (!is_of_top_origin(tab, tool) || json_object_size(tab->tools) >= MOST_TOOLS)
			continue;
		if (json_object_set_new(tool, "number",
					json_integer(FIRST_NUMBER + tab->tool_count++)) == 0)
			json_object_set(tab->tools, wr_json_text(tool, "name"), tool);
	}
}

static void hear_removed(struct wr_tab *tab, json_t *params)
{
	size_t i;
	json_t *tool;

	json_array_foreach (wr_json_get(params, "tools"), i, tool) {
		const char *name = wr_json_text(tool, "name");

		if (json_equal(wr_json_get(json_object_get(tab->tools, name), "frameId"),
			       wr_json_get(tool, "frameId")))
			json_object_del(tab->tools, name);
	}
}

/* MCP's own way to fail is {isError: true}, and VOIX's is {error}. */
static const char *error_in(const json_t *response)
{
	const json_t *output = wr_json_get(response, "output");
	const json_t *error = wr_json_get(output, "error");
	const char *const texts[] = {
		wr_json_text(wr_json_get(response, "exception"), "description"),
		wr_json_text(response, "errorText"),
		json_string_value(error),
		wr_json_text(error, "message"),
		wr_json_text(json_array_get(wr_json_get(output, "content"), 0), "text"),
	};

	if (wr_text_equal(wr_json_text(response, "status"), "Completed") &&
	    !wr_json_is_true(output, "isError") &&
	    (error == NULL || json_is_false(error) || wr_text_equal(json_string_value(error), "")))
		return NULL;
	for (size_t i = 0; i < WR_COUNT(texts); i++) {
		if (texts[i] != NULL && texts[i][0] != '\0')
			return texts[i];
	}
	return "it gave no reason";
}

static void hear_response(struct wr_tab *tab, json_t *params)
{
	if (tab->episode != NULL)
		json_object_set_new(tab->episode->responses, wr_json_text(params, "invocationId"),
				    json_pack("{s:O*, s:s*}", "value",
					      wr_json_get(params, "output"), "error",
					      error_in(params)));
}

const struct wr_listener wr_webmcp_listeners[] = {
	{"WebMCP.toolsAdded", hear_added},
	{"WebMCP.toolsRemoved", hear_removed},
	{"WebMCP.toolResponded", hear_response},
	{0},
};

int wr_webmcp_invoke(const char **invocation, struct wr_tab *tab, struct wr_arena *arena,
		     const struct wr_gesture *gesture)
{
	const json_t *tool = json_object_get(tab->tools, gesture->part->name);
	json_t *result = NULL;

	if (wr_json_integer(tool, "number", 0) != wr_contract_number(gesture->part))
		return wr_fail(WR_NOT_FOUND, "it is gone from the page");

	int status = wr_tab_call(&result, tab, arena, "WebMCP.invokeTool",
				 json_pack("{s:O, s:s, s:O}", "frameId",
					   wr_json_get(tool, "frameId"), "toolName",
					   gesture->part->name, "input", gesture->arguments));

	*invocation = wr_json_text(result, "invocationId");
	return status;
}

const json_t *wr_webmcp_answer(const struct wr_tab *tab, const char *invocation)
{
	return json_object_get(tab->episode->responses, invocation);
}
