#include "mcp/headers.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "base/text.h"

#define OPENING "=?base64?"
#define CLOSING "?="

bool wr_mcp_is_header_name(const char *name)
{
	static const char token[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
				    "0123456789!#$%&'*+-.^_`|~";

	return name[0] != '\0' && name[strspn(name, token)] == '\0';
}

const char *wr_mcp_header_key(struct wr_arena *arena, const char *name)
{
	char *key = wr_arena_string(arena, name);

	for (char *letter = key; letter != NULL && *letter != '\0'; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return key;
}

const char *wr_mcp_mirrored_name(const char *method, const json_t *params)
{
	if (wr_text_equal(method, "tools/call") || wr_text_equal(method, "prompts/get"))
		return wr_json_text(params, "name");
	return wr_text_equal(method, "resources/read") ? wr_json_text(params, "uri") : NULL;
}

static void gather(json_t *found, const json_t *schema, const json_t *arguments)
{
	const char *name;
	json_t *property;

	json_object_foreach (wr_json_get(schema, "properties"), name, property) {
		const char *mark = wr_json_text(property, "x-mcp-header");
		json_t *value = wr_json_get(arguments, name);
		char header[256];

		if (json_is_object(value)) {
			gather(found, property, value);
		} else if (mark != NULL && value != NULL && !json_is_array(value)) {
			snprintf(header, sizeof(header), "Mcp-Param-%s", mark);
			if (wr_mcp_is_header_name(header))
				json_object_set(found, header, value);
		}
	}
}

json_t *wr_mcp_mirrored_arguments(const json_t *schema, const json_t *arguments)
{
	json_t *found = json_object();

	gather(found, schema, arguments);
	return found;
}

static const char *text_of(struct wr_arena *arena, const json_t *value)
{
	const char *text = json_string_value(value);

	if (text == NULL && wr_json_canonical(&text, arena, value) != WR_OK)
		return NULL;
	return text;
}

static bool is_wrapped(const char *text)
{
	const char *rest = wr_text_after(text, OPENING);

	return rest != NULL && strlen(rest) >= strlen(CLOSING) &&
	       wr_text_equal(rest + strlen(rest) - strlen(CLOSING), CLOSING);
}

static bool travels_plainly(const char *text)
{
	size_t length = strlen(text);

	for (size_t i = 0; i < length; i++) {
		if ((unsigned char)text[i] < ' ' || (unsigned char)text[i] > '~')
			return false;
	}
	return length > 0 && text[0] != ' ' && text[length - 1] != ' ' && !is_wrapped(text);
}

const char *wr_mcp_header_line(struct wr_arena *arena, const char *name, const json_t *value)
{
	struct wr_buffer line = {.arena = arena};
	const char *text = text_of(arena, value);

	if (text == NULL)
		return NULL;
	if (travels_plainly(text))
		return wr_arena_printf(arena, "%s: %s", name, text);
	wr_buffer_printf(&line, "%s: " OPENING, name);
	wr_base64_encode(&line, WR_BASE64, text, strlen(text));
	wr_buffer_text(&line, CLOSING);
	return line.failed ? NULL : line.data;
}

static const char *unwrap(struct wr_arena *arena, const char *header)
{
	struct wr_buffer decoded = {.arena = arena};
	const char *text = NULL;

	if (!is_wrapped(header))
		return header;
	if (wr_base64_decode(&decoded, WR_BASE64, header + strlen(OPENING),
			     strlen(header) - strlen(OPENING CLOSING)) != WR_OK ||
	    wr_buffer_finish(&text, &decoded) != WR_OK)
		return NULL;
	return strlen(text) == decoded.length ? text : NULL;
}

bool wr_mcp_header_matches(const char *header, const json_t *value)
{
	struct wr_arena arena = {0};
	const char *given = header != NULL ? unwrap(&arena, header) : NULL;
	bool matches = given != NULL && wr_text_equal(given, text_of(&arena, value));

	wr_arena_free(&arena);
	return matches;
}
