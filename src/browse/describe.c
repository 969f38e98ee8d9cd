/* Words for the model. All that comes from a page stands between two marks that it cannot write. */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/internal.h"
#include "browse/marks.h"
#include "browse/outcome.h"
#include "browse/parts.h"
#include "browse/schema.h"

#define SHORT_TEXT 120
#define LONG_TEXT 8000
#define LONGEST_LINE 1200
#define LONGEST_PAGE 24000

/* Adds at most `most` characters, on one line. */
static void quote(struct wr_buffer *out, const char *text, size_t most)
{
	for (size_t characters = 0; text != NULL && *text != '\0'; text++) {
		if ((*text & 0xC0) != 0x80 && characters++ == most) {
			wr_buffer_text(out, "…");
			return;
		}
		if ((unsigned char)*text < ' ')
			wr_buffer_char(out, ' ');
		else
			wr_marks_add_byte(out, text);
	}
}

static void quote_after(struct wr_buffer *out, const char *lead, const char *text, size_t most)
{
	if (text == NULL || text[0] == '\0')
		return;
	wr_buffer_text(out, lead);
	quote(out, text, most);
}

static void quote_line(struct wr_buffer *out, const char *lead, const char *text, size_t most)
{
	quote_after(out, lead, text, most);
	wr_buffer_text(out, text != NULL && text[0] != '\0' ? "\n" : "");
}

static void describe_parameters(struct wr_buffer *out, const struct wr_part *part)
{
	struct wr_buffer text = {.arena = out->arena};
	const json_t *choices = wr_json_get(part->schema, "enum");

	if (part->kind == WR_PART_ACTION)
		wr_schema_describe(&text, part->schema);
	else if (choices != NULL)
		wr_json_write(&text, choices);
	out->failed = out->failed || text.failed;
	quote_after(out, part->kind == WR_PART_ACTION ? "(" : " (one of ", text.data, LONGEST_LINE);
	wr_buffer_text(out, text.length > 0 ? ")" : "");
}

static void describe_part(struct wr_buffer *out, const struct wr_part *part)
{
	wr_buffer_printf(out, "%s ", wr_ref_prefix(part->kind));
	quote(out, part->ref, LONGEST_LINE);
	if (part->kind == WR_PART_CONTROL)
		quote_after(out, " = ", part->text, SHORT_TEXT);
	describe_parameters(out, part);
	wr_buffer_text(out, part->risk != WR_PART_PLAIN ? " [high-risk]" : "");
	quote_after(out, " [", part->state, SHORT_TEXT);
	wr_buffer_text(out, part->state != NULL && part->state[0] != '\0' ? "]" : "");
	if (part->kind == WR_PART_SURFACE)
		quote_after(out, " — ", part->text, SHORT_TEXT);
	else
		quote_after(out, " — ", part->label, LONGEST_LINE);
	quote_after(out, " — in ", part->owner, LONGEST_LINE);
	wr_buffer_char(out, '\n');
}

void wr_describe_page(struct wr_buffer *out, const struct wr_snapshot *page, size_t first)
{
	size_t next = first;

	wr_buffer_text(out, WR_MARK_OPENING);
	quote_line(out, "url ", page->url, LONGEST_LINE);
	quote_line(out, "title ", page->title, SHORT_TEXT);
	for (; next < page->part_count && out->length < LONGEST_PAGE; next++)
		describe_part(out, &page->parts[next]);
	wr_buffer_text(out, WR_MARK_CLOSING);

	if (page->http_status >= 400)
		wr_buffer_printf(out, "\nThe server answered %d for this page.", page->http_status);
	if (page->part_count == 0)
		wr_buffer_text(out, "\nThe page offers nothing to read or act on.");
	if (next < page->part_count)
		wr_buffer_printf(out, "\n%zu more lines; call observePage with from=%zu.",
				 page->part_count - next, next);
}

void wr_describe_surface(struct wr_buffer *out, const struct wr_part *surface)
{
	wr_buffer_text(out, WR_MARK_OPENING);
	quote_line(out, "", surface->text, LONG_TEXT);
	wr_buffer_text(out, WR_MARK_CLOSING);
}

static void quote_list(struct wr_buffer *out, const char *lead, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		quote_line(out, lead, json_string_value(json_array_get(list, i)), LONGEST_LINE);
}

static void quote_value(struct wr_buffer *out, const char *lead, const json_t *value)
{
	const char *text = NULL;

	if (value != NULL && wr_json_canonical(&text, out->arena, value) != WR_OK)
		out->failed = true;
	quote_line(out, lead, text, LONG_TEXT);
}

void wr_describe_action(struct wr_buffer *out, const json_t *action)
{
	static const char *const verdicts[] = {
		[WR_STEP_READ] = "the page answered, and says that this changes nothing.",
		[WR_STEP_CONFIRMED] = "its postcondition holds.",
		[WR_STEP_CHANGED] = "the page changed. It declares no postcondition for this.",
		[WR_STEP_UNVERIFIED] =
			"it ran, but nothing shows that it worked. Read the page; do "
			"not repeat it.",
		[WR_STEP_FAILED] = "it ran and went wrong, whatever else the page shows.",
		[WR_STEP_UNKNOWN] = "it was sent, and may or may not have taken effect. Do not "
				    "repeat it.",
	};
	enum wr_step_result result = wr_outcome_of_action(action);

	wr_buffer_printf(out, "%s: %s\n", wr_step_result_names[result], verdicts[result]);
	if (wr_json_is_true(action, "narrowed"))
		wr_buffer_text(out,
			       "The policy narrowed it. Do not ask for the rest separately.\n");
	wr_buffer_text(out, WR_MARK_OPENING);
	quote_value(out, "ran with: ", wr_json_get(action, "granted"));
	quote_line(out, "", wr_json_text(action, "detail"), LONGEST_LINE);
	quote_list(out, "failure: ", wr_json_get(action, "failures"));
	quote_list(out, "", wr_json_get(action, "evidence"));
	quote_value(out, "returned: ", wr_json_get(action, "returned"));
	quote_line(out, "alert: ", wr_json_text(action, "notice"), LONGEST_LINE);
	wr_buffer_text(out, WR_MARK_CLOSING);
}

void wr_describe_error(struct wr_buffer *out, const char *detail)
{
	wr_buffer_text(out, "error: it could not be tried. If the page has changed, call "
			    "observePage.\n" WR_MARK_OPENING);
	quote_line(out, "", detail, LONGEST_LINE);
	wr_buffer_text(out, WR_MARK_CLOSING);
}
