#include "mcp/wire.h"

#include <string.h>

#include "base/json_load.h"
#include "base/json_write.h"
#include "mcp/message.h"

static void write_value(struct wr_buffer *out, const json_t *value);

static int add_text(const char *text, size_t length, void *out)
{
	wr_buffer_add(out, text, length);
	return 0;
}

static bool is_plain_ascii(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '\0' || (unsigned char)text[i] > 0x7f)
			return false;
	}
	return true;
}

/* Only jansson's writer escapes all that is not ASCII, and it is much the slower. */
static void write_string(struct wr_buffer *out, const char *text, size_t length)
{
	if (is_plain_ascii(text, length)) {
		wr_json_write_string(out, text);
		return;
	}

	json_t *string = json_stringn(text, length);

	if (json_dump_callback(string, add_text, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0)
		out->failed = true;
	json_decref(string);
}

static void write_object(struct wr_buffer *out, json_t *object)
{
	const char *separator = "";
	const char *name;
	json_t *member;

	wr_buffer_char(out, '{');
	json_object_foreach (object, name, member) {
		wr_buffer_text(out, separator);
		write_string(out, name, strlen(name));
		wr_buffer_char(out, ':');
		write_value(out, member);
		separator = ",";
	}
	wr_buffer_char(out, '}');
}

static void write_array(struct wr_buffer *out, const json_t *array)
{
	wr_buffer_char(out, '[');
	for (size_t i = 0; i < json_array_size(array); i++) {
		wr_buffer_text(out, i > 0 ? "," : "");
		write_value(out, json_array_get(array, i));
	}
	wr_buffer_char(out, ']');
}

static void write_value(struct wr_buffer *out, const json_t *value)
{
	if (json_is_object(value))
		write_object(out, (json_t *)value);
	else if (json_is_array(value))
		write_array(out, value);
	else if (json_is_string(value))
		write_string(out, json_string_value(value), json_string_length(value));
	else
		wr_json_write(out, value);
}

int wr_mcp_write(const char **out, struct wr_arena *arena, const json_t *message)
{
	struct wr_buffer text = {.arena = arena};

	if (message == NULL)
		return wr_no_memory();
	write_value(&text, message);
	return wr_buffer_finish(out, &text);
}

json_t *wr_mcp_read_loosely(const char *text, size_t length)
{
	json_t *message = wr_json_load(text, length, JSON_ALLOW_NUL, NULL);

	if (message != NULL)
		return message;
	return wr_json_load(text, length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
}

static const json_t *request_id(const json_t *message)
{
	const json_t *id = json_object_get(message, "id");

	if (json_object_get(message, "method") == NULL)
		return NULL;
	return json_is_string(id) || json_is_number(id) ? id : NULL;
}

/* The id is looked for all the same, since a client waits for ever on an error that lacks it. */
static json_t *refuse_unreadable(const char *text, size_t length)
{
	json_t *error = wr_mcp_error(WR_MCP_PARSE_ERROR, "%s", wr_error_message());
	json_t *loose = wr_mcp_read_loosely(text, length);

	wr_mcp_address(error, request_id(loose));
	json_decref(loose);
	return error;
}

static const char *fault_of(const json_t *message)
{
	const json_t *id = json_object_get(message, "id");
	const json_t *method = json_object_get(message, "method");
	const json_t *params = wr_json_get(message, "params");
	bool answers =
		wr_json_get(message, "result") != NULL || wr_json_get(message, "error") != NULL;

	if (!json_is_object(message))
		return "batches are not supported";
	if (!wr_text_equal(wr_json_text(message, "jsonrpc"), "2.0"))
		return "`jsonrpc` must be \"2.0\"";
	if (method == NULL)
		return answers ? NULL : "a message needs `method`, `result` or `error`";
	if (!json_is_string(method) || answers)
		return "a request has text as its `method`, and no `result` or `error`";
	if (id != NULL && !json_is_string(id) && !json_is_integer(id))
		return "`id` must be text or a whole number";
	return params == NULL || json_is_object(params) ? NULL : "`params` must be an object";
}

json_t *wr_mcp_read_client(json_t **out, struct wr_arena *arena, const char *text, size_t length)
{
	json_t *message = NULL;

	*out = NULL;
	if (wr_json_parse(&message, arena, text, length) != WR_OK)
		return refuse_unreadable(text, length);

	const char *fault = fault_of(message);

	if (fault != NULL)
		return wr_mcp_address(wr_mcp_error(WR_MCP_INVALID_REQUEST, "%s", fault),
				      request_id(message));
	*out = message;
	return NULL;
}

json_t *wr_mcp_read_line(json_t **out, struct wr_arena *arena, const char *line, size_t length)
{
	*out = NULL;
	if (line == NULL)
		return wr_mcp_error(WR_MCP_INVALID_REQUEST, "a message may be at most %d bytes",
				    WR_MCP_CLIENT_MESSAGE_LIMIT);
	return length > 0 ? wr_mcp_read_client(out, arena, line, length) : NULL;
}
