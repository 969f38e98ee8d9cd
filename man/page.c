#include "page.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Past a link's "[", gives its "](", or null if this is some other bracket. */
static const char *find_link_end(const char *text)
{
	const char *end = text + strcspn(text, "[]");

	return end[0] == ']' && end[1] == '(' && strchr(end, ')') != NULL ? end : NULL;
}

static void add_inline(struct wr_buffer *out, const char *text)
{
	const char *link_end = NULL;
	bool is_code = false;

	/* An empty bold span, so that scdoc takes no first character for markup. */
	if (!isalnum((unsigned char)text[0]) && text[0] != '`')
		wr_buffer_text(out, "**");

	for (const char *next = text; *next != '\0'; next++) {
		if (next == link_end) {
			next = strchr(next, ')');
		} else if (*next == '`') {
			is_code = !is_code;
			wr_buffer_char(out, '*');
		} else if (*next == '[' && !is_code && find_link_end(next + 1) != NULL) {
			link_end = find_link_end(next + 1);
		} else if (strchr("\\*_", *next) != NULL) {
			wr_buffer_printf(out, "\\%c", *next);
		} else if (*next == '\n') {
			wr_buffer_char(out, ' ');
		} else {
			wr_buffer_char(out, *next);
		}
	}
	wr_buffer_text(out, is_code ? "*\n" : "\n");
}

struct page page_start(struct manual *manual, const char *name, int section, const char *summary)
{
	struct wr_arena *arena = &manual->arena;
	struct page page = {
		.text = {.arena = arena},
		.path = wr_arena_printf(arena, "%s/%s.%d.scd", manual->folder, name, section),
	};

	wr_buffer_printf(&page.text, "%s(%d) \"warrant " WR_VERSION "\"\n\n", name, section);
	page_heading(&page, "Name");
	page_paragraph(&page, wr_arena_printf(arena, "%s - %s", name, summary));
	return page;
}

int page_save(struct page *page)
{
	int status = wr_buffer_finish(NULL, &page->text);

	if (status != WR_OK)
		return status;

	FILE *file = fopen(page->path, "w");
	bool is_written = file != NULL && fputs(page->text.data, file) >= 0;

	if ((file != NULL && fclose(file) != 0) || !is_written)
		return wr_fail(WR_UNAVAILABLE, "%s: %s", page->path, strerror(errno));
	return WR_OK;
}

void page_heading(struct page *page, const char *heading)
{
	wr_buffer_text(&page->text, "# ");
	for (const char *next = heading; *next != '\0'; next++)
		wr_buffer_char(&page->text, (char)toupper((unsigned char)*next));
	wr_buffer_text(&page->text, "\n\n");
}

void page_subheading(struct page *page, const char *heading)
{
	wr_buffer_printf(&page->text, "## %s\n\n", heading);
}

void page_paragraph(struct page *page, const char *text)
{
	add_inline(&page->text, text);
	wr_buffer_char(&page->text, '\n');
}

void page_item(struct page *page, const char *term, const char *text)
{
	add_inline(&page->text, term);
	wr_buffer_char(&page->text, '\t');
	page_paragraph(page, text);
}

void page_literal(struct page *page, const char *text)
{
	wr_buffer_text(&page->text, "```\n");
	for (const char *rest = text; *rest != '\0';) {
		for (const char *next = page_next_line(page, &rest); *next != '\0'; next++) {
			if (strchr("\\`", *next) != NULL)
				wr_buffer_char(&page->text, '\\');
			wr_buffer_char(&page->text, *next);
		}
		wr_buffer_char(&page->text, '\n');
	}
	wr_buffer_text(&page->text, "```\n\n");
}

char *page_next_line(struct page *page, const char **rest)
{
	size_t length = strcspn(*rest, "\n");
	char *line = wr_arena_copy(page->text.arena, *rest, length);

	*rest += (*rest)[length] == '\n' ? length + 1 : length;
	return line;
}
