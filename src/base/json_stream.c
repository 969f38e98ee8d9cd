#include "base/json_stream.h"

#include "base/text.h"

/* Finds where an object ends. Whether it is valid is for the parser to say. */
struct scanner {
	size_t length;
	size_t depth;
	bool in_string;
	bool escaped;
	bool complete;
};

static void scan(struct scanner *scanner, const char *text, size_t available)
{
	while (!scanner->complete && scanner->length < available) {
		char next = text[scanner->length++];

		if (scanner->escaped) {
			scanner->escaped = false;
		} else if (scanner->in_string) {
			scanner->escaped = next == '\\';
			scanner->in_string = next != '"';
			scanner->complete = next == '\n';
		} else if (next == '"') {
			scanner->in_string = true;
		} else if (next == '{' || next == '[') {
			scanner->depth++;
		} else if (next == '}' || next == ']') {
			scanner->complete = --scanner->depth == 0;
		}
	}
}

static int complain(const struct wr_json_stream *stream, const char *problem)
{
	return wr_fail(WR_INVALID, "%s:%zu: %s", stream->file->name, stream->file->line, problem);
}

/* Consumes spaces and the array's own punctuation, up to an object or the end of what is read. */
static int skip_to_object(struct wr_json_stream *stream)
{
	struct wr_file *file = stream->file;

	for (; file->start < file->bytes.length; wr_file_consume(file, 1)) {
		char next = file->bytes.data[file->start];
		bool after_item = stream->place == WR_STREAM_AFTER_ITEM;

		if (wr_text_is_space(next))
			continue;
		if (next == '{' && !after_item)
			return WR_OK;

		if (next == '[' && stream->place == WR_STREAM_TOP)
			stream->place = WR_STREAM_FIRST_ITEM;
		else if (next == ']' && (after_item || stream->place == WR_STREAM_FIRST_ITEM))
			stream->place = WR_STREAM_TOP;
		else if (next == ',' && after_item)
			stream->place = WR_STREAM_NEXT_ITEM;
		else if (after_item)
			return complain(stream,
					"invalid JSON: expected a comma or a closing bracket");
		else if (next == ',' || next == ']')
			return complain(stream,
					"invalid JSON: a stray or trailing comma or bracket");
		else if (next == '`')
			return complain(stream, "this is a Markdown code fence; remove its lines");
		else
			return complain(stream,
					"expected a JSON object, as UTF-8 text without comments");
	}
	return WR_OK;
}

static int take_object(json_t **out, struct wr_json_stream *stream, struct wr_arena *arena,
		       size_t length)
{
	struct wr_file *file = stream->file;
	const char *text = file->bytes.data + file->start;
	int status = length > stream->limit
			     ? wr_fail(WR_TOO_LARGE, "the object is larger than %zu bytes",
				       stream->limit)
			     : wr_json_parse_at(out, arena, text, length, file->line);

	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", file->name, file->line);
	stream->line = file->line;
	stream->size = length;
	if (stream->place != WR_STREAM_TOP)
		stream->place = WR_STREAM_AFTER_ITEM;
	wr_file_consume(file, length);
	return WR_OK;
}

int wr_json_stream_next(json_t **out, struct wr_json_stream *stream, struct wr_arena *arena,
			bool wait)
{
	struct wr_file *file = stream->file;
	struct scanner scanner = {0};

	*out = NULL;
	for (;;) {
		int status = skip_to_object(stream);

		if (status != WR_OK)
			return status;
		scan(&scanner, file->bytes.data + file->start, file->bytes.length - file->start);

		bool cut_short = file->ended && scanner.length > 0;

		if (scanner.complete || cut_short || scanner.length > stream->limit)
			return take_object(out, stream, arena, scanner.length);
		if (file->ended && stream->place != WR_STREAM_TOP)
			return complain(stream, "invalid JSON: the array has no closing bracket");
		if (file->ended || (!wait && !wr_file_is_ready(file)))
			return WR_OK;

		status = wr_file_fill(file);
		if (status != WR_OK)
			return status;
	}
}
