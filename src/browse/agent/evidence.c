#include "browse/agent/evidence.h"

#include <string.h>

#include "base/text.h"
#include "browse/marks.h"
#include "browse/parts.h"

/* The length of the kind and name that start a ref, or 0 if `text` starts none. */
static size_t name_length(const char *text)
{
	if (wr_ref_kind(text) < 0)
		return 0;

	size_t kind = strcspn(text, ":") + 1;

	return kind + strcspn(text + kind, ":# ");
}

/* Drops what follows the name of each ref: its #n, and an object's id. */
static const char *without_ids(struct wr_arena *arena, const char *text)
{
	struct wr_buffer kept = {.arena = arena};

	while (*text != '\0') {
		size_t length = name_length(text);

		wr_buffer_add(&kept, text, length > 0 ? length : 1);
		text += length > 0 ? length : 1;
		while (length > 0 && *text != '\0' && *text != ' ' && strncmp(text, ": ", 2) != 0)
			text++;
	}
	return wr_buffer_finish(NULL, &kept) == WR_OK ? kept.data : NULL;
}

int wr_evidence_shows(bool *out, struct wr_arena *arena, const struct wr_texts *evidence,
		      const char *prediction)
{
	const char *wanted = without_ids(arena, prediction);

	*out = false;
	for (size_t i = 0; !*out && i < evidence->count; i++) {
		const char *line = without_ids(arena, evidence->items[i]);

		if (line == NULL || wanted == NULL)
			return wr_no_memory();
		*out = strstr(evidence->items[i], prediction) != NULL ||
		       strstr(line, wanted) != NULL;
	}
	return WR_OK;
}

const char *wr_evidence_shape(struct wr_arena *arena, const char *line)
{
	static const char *const aspects[] = {" changed", " label:", " state:"};
	const char *ref = line;

	if (wr_text_after(line, "url:") != NULL)
		return "url:";
	while (*ref != '\0' && name_length(ref) == 0)
		ref++;

	int length = (int)((size_t)(ref - line) + name_length(ref));
	const char *rest = line + length + strcspn(line + length, " ");
	const char *aspect = "";

	for (size_t i = 0; i < WR_COUNT(aspects); i++) {
		if (wr_text_after(rest, aspects[i]) != NULL)
			aspect = aspects[i];
	}
	return wr_arena_printf(arena, "%.*s%s", length, line, aspect);
}

void wr_evidence_quote(struct wr_buffer *out, const struct wr_buffer *lines)
{
	out->failed = out->failed || lines->failed;
	wr_marks_enclose(out, lines->data);
}
