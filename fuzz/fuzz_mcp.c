/* A stream of MCP messages: cut into lines or server-sent events, read, and written again. */
#include "harness.h"
#include "mcp/headers.h"
#include "mcp/message.h"
#include "mcp/wire.h"
#include "net/sse.h"

#define LIMIT 700

static void check_header(struct wr_arena *arena, const json_t *value)
{
	if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value))
		return;

	const char *line = wr_mcp_header_line(arena, "Name", value);

	REQUIRE(line != NULL && strpbrk(line, "\r\n") == NULL);
	if (wr_text_after(line, "Name: ") != NULL)
		REQUIRE(wr_mcp_header_matches(wr_text_after(line, "Name: "), value));
	if (json_is_string(value))
		wr_mcp_header_matches(json_string_value(value), value);
}

static void check_headers(struct wr_arena *arena, const json_t *params)
{
	json_t *mirrored = wr_mcp_mirrored_arguments(wr_json_get(params, "inputSchema"),
						     wr_json_get(params, "arguments"));
	const char *name;
	json_t *value;

	check_header(arena, wr_json_get(params, "name"));
	wr_json_keep(arena, mirrored);
	json_object_foreach (mirrored, name, value) {
		REQUIRE(wr_mcp_is_header_name(name));
		check_header(arena, value);
	}
}

static const char *write_message(struct wr_arena *arena, const json_t *message)
{
	const char *text = NULL;

	REQUIRE(wr_mcp_write(&text, arena, message) == WR_OK);
	for (const char *next = text; *next != '\0'; next++)
		REQUIRE(*next >= ' ');
	return text;
}

/* What is passed on is the message that was read. */
static void check_message(struct wr_arena *arena, const char *text, size_t length)
{
	json_t *loose = wr_json_keep(arena, wr_mcp_read_loosely(text, length));
	json_t *message = NULL;
	json_t *again = NULL;
	json_t *error = wr_json_keep(arena, wr_mcp_read_client(&message, arena, text, length));

	REQUIRE((error == NULL) != (message == NULL));
	if (loose != NULL)
		write_message(arena, loose);
	if (error != NULL) {
		REQUIRE(wr_mcp_error_code(error) < 0);
		write_message(arena, error);
		return;
	}

	const char *written = write_message(arena, message);

	REQUIRE(wr_mcp_read_client(&again, arena, written, strlen(written)) == NULL);
	REQUIRE(strcmp(fuzz_canonical(arena, again), fuzz_canonical(arena, message)) == 0);
	check_headers(arena, wr_json_get(message, "params"));
}

struct transcript {
	struct wr_buffer seen;
	bool reads_messages;
};

static void take(void *context, const char *text, size_t length)
{
	struct transcript *transcript = context;

	if (text == NULL) {
		wr_buffer_text(&transcript->seen, "too long;");
		return;
	}
	REQUIRE(length <= LIMIT);
	wr_buffer_printf(&transcript->seen, "%zu:", length);
	wr_buffer_add(&transcript->seen, text, length);
	if (transcript->reads_messages)
		check_message(transcript->seen.arena, text, length);
}

/* The lines and then the events, when the bytes arrive `step` at a time. */
static struct wr_buffer frame(const struct fuzz_input *input, size_t step, bool reads_messages)
{
	struct transcript lines = {{input->arena}, reads_messages};
	struct transcript events = lines;
	struct wr_line_reader reader = {LIMIT, take, &lines};
	struct wr_sse sse;

	wr_sse_start(&sse, LIMIT, take, &events);
	for (size_t at = 0; at < input->length; at += step) {
		size_t length = input->length - at < step ? input->length - at : step;

		wr_line_reader_feed(&reader, input->bytes + at, length);
		wr_sse_feed(&sse, input->bytes + at, length);
	}
	wr_buffer_printf(&events.seen, "%s %lld", sse.last_id, (long long)sse.retry_milliseconds);
	wr_buffer_add(&lines.seen, events.seen.data, events.seen.length);
	wr_line_reader_free(&reader);
	wr_sse_free(&sse);
	return lines.seen;
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_buffer whole = frame(input, input->length, true);
	struct wr_buffer pieces = frame(input, 1 + input->length % 13, false);

	REQUIRE(whole.length == pieces.length);
	REQUIRE(memcmp(whole.data, pieces.data, whole.length) == 0);
}
