#include "mcp/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const wr_mcp_log_levels[] = {
	"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency", NULL,
};

bool wr_mcp_is_legacy_revision(const char *revision)
{
	return wr_text_equal(revision, WR_MCP_NEWEST_LEGACY) ||
	       wr_text_equal(revision, "2025-06-18");
}

bool wr_mcp_is_request(const json_t *message)
{
	return wr_json_text(message, "method") != NULL && wr_json_get(message, "id") != NULL;
}

json_t *wr_mcp_request(const json_t *id, const char *method, json_t *params)
{
	return json_pack("{s:s, s:O*, s:s, s:o*}", "jsonrpc", "2.0", "id", id, "method", method,
			 "params", params);
}

json_t *wr_mcp_result(json_t *result)
{
	return json_pack("{s:s, s:n, s:o}", "jsonrpc", "2.0", "id", "result", result);
}

json_t *wr_mcp_error(int code, const char *format, ...)
{
	char text[WR_ERROR_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text[wr_text_valid_length(text, strlen(text))] = '\0';
	return json_pack("{s:s, s:n, s:{s:i, s:s}}", "jsonrpc", "2.0", "id", "error", "code", code,
			 "message", text);
}

json_t *wr_mcp_with_data(json_t *error, json_t *data)
{
	json_object_set_new(json_object_get(error, "error"), "data", data);
	return error;
}

json_t *wr_mcp_address(json_t *response, const json_t *id)
{
	if (id != NULL)
		json_object_set(response, "id", (json_t *)id);
	return response;
}

json_t *wr_mcp_failure(void)
{
	return wr_mcp_error(WR_MCP_INTERNAL_ERROR, "warrant: %s", wr_error_message());
}

json_t *wr_mcp_copy_response(const json_t *response)
{
	json_t *error = wr_json_get(response, "error");
	json_t *result = wr_json_get(response, "result");

	if (json_is_object(error))
		return json_pack("{s:s, s:n, s:O}", "jsonrpc", "2.0", "id", "error", error);
	if (json_is_object(result) && error == NULL)
		return wr_mcp_result(json_incref(result));
	return wr_mcp_error(WR_MCP_INTERNAL_ERROR, "warrant: the response was malformed");
}

json_t *wr_mcp_pick(const json_t *object, const char *const *names)
{
	json_t *picked = json_object();

	for (; *names != NULL; names++) {
		json_t *member = wr_json_get(object, *names);

		if (member != NULL)
			json_object_set(picked, *names, member);
	}
	return picked;
}

json_t *wr_mcp_meta(const json_t *holder)
{
	json_t *meta = json_object_get(holder, "_meta");

	return json_is_object(meta) ? meta : NULL;
}

json_t *wr_mcp_ensure_meta(json_t *holder)
{
	if (wr_mcp_meta(holder) == NULL)
		json_object_set_new(holder, "_meta", json_object());
	return wr_mcp_meta(holder);
}

int wr_mcp_error_code(const json_t *response)
{
	return (int)wr_json_integer(wr_json_get(response, "error"), "code", 0);
}

const char *wr_mcp_capability_for(const char *method)
{
	if (wr_text_equal(method, "sampling/createMessage"))
		return "sampling";
	if (wr_text_equal(method, "elicitation/create"))
		return "elicitation";
	return wr_text_equal(method, "roots/list") ? "roots" : NULL;
}

json_t *wr_mcp_passable_capabilities(const json_t *capabilities)
{
	static const char *const names[] = {"sampling", "elicitation", "roots", NULL};

	return wr_mcp_pick(capabilities, names);
}
