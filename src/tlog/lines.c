#include "tlog/lines.h"

#include <string.h>

#include "base/encoding.h"
#include "base/text.h"

static const char *take(struct wr_lines *lines, const char *prefix)
{
	if (lines->status != WR_OK)
		return NULL;

	const char *start = wr_text_after(lines->rest, prefix);
	const char *end = start == NULL ? NULL : strchr(start, '\n');

	if (end == NULL) {
		lines->status = WR_REFUSED;
		return NULL;
	}

	const char *line = wr_arena_copy(lines->arena, start, (size_t)(end - start));

	if (line == NULL)
		lines->status = WR_NO_MEMORY;
	lines->rest = end + 1;
	return line;
}

void wr_lines_expect(struct wr_lines *lines, const char *whole)
{
	const char *extra = take(lines, whole);

	if (extra != NULL && extra[0] != '\0')
		lines->status = WR_REFUSED;
}

void wr_lines_number(int64_t *out, struct wr_lines *lines, const char *prefix)
{
	const char *digits = take(lines, prefix);

	if (digits != NULL && !wr_text_to_count(out, digits))
		lines->status = WR_REFUSED;
}

void wr_lines_base64(struct wr_buffer *out, struct wr_lines *lines, const char *prefix)
{
	const char *text = take(lines, prefix);

	if (text == NULL)
		return;

	int status = wr_base64_decode(out, WR_BASE64, text, strlen(text));

	lines->status = status == WR_INVALID ? WR_REFUSED : status;
}

void wr_lines_hash(struct wr_hash *out, struct wr_lines *lines)
{
	char usual[2 * WR_HASH_SIZE];
	struct wr_buffer bytes = {lines->arena, usual, .capacity = sizeof(usual)};

	wr_lines_base64(&bytes, lines, "");
	if (lines->status != WR_OK)
		return;
	if (bytes.length == WR_HASH_SIZE)
		memcpy(out->bytes, bytes.data, WR_HASH_SIZE);
	else
		lines->status = WR_REFUSED;
}

void wr_lines_verifier(struct wr_verifier *out, struct wr_lines *lines, const char *prefix)
{
	const char *text = take(lines, prefix);

	if (text == NULL)
		return;

	int status = wr_verifier_parse(out, lines->arena, text);

	lines->status = status == WR_INVALID ? WR_REFUSED : status;
}

int wr_lines_finish(const struct wr_lines *lines, const char *what)
{
	if (lines->status == WR_NO_MEMORY)
		return wr_no_memory();
	if (lines->status != WR_OK)
		return wr_fail(WR_REFUSED, "not %s", what);
	return WR_OK;
}
