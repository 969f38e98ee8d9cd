/* The Markdown that docs/ and the commands' details use, as parts of a page. */
#include <string.h>

#include "base/text.h"
#include "base/texts.h"
#include "page.h"

#define FENCE "```"

static bool starts(const char *text, const char *prefix)
{
	return wr_text_after(text, prefix) != NULL;
}

static struct wr_texts read_row(struct page *page, const char **rest)
{
	struct wr_arena *arena = page->text.arena;
	struct wr_texts cells = {0};
	char *line = page_next_line(page, rest) + 1;

	for (char *bar = strstr(line, " |"); bar != NULL; bar = strstr(line, " |")) {
		size_t length = 0;

		*bar = '\0';

		const char *cell = wr_text_trim(&length, line);

		if (wr_texts_add(&cells, arena, wr_arena_copy(arena, cell, length)) != WR_OK)
			page->text.failed = true;
		line = bar + 2;
	}
	return cells;
}

/* A terminal is too narrow for these tables, so each row is an item under its first cell. */
static void add_table(struct page *page, const char **rest)
{
	struct wr_texts titles = read_row(page, rest);

	page_next_line(page, rest);
	while (starts(*rest, "| ")) {
		struct wr_texts cells = read_row(page, rest);
		struct wr_buffer text = {.arena = page->text.arena};

		wr_buffer_text(&text, "");
		for (size_t i = 1; i < cells.count && i < titles.count; i++) {
			if (cells.items[i][0] == '\0')
				continue;
			if (titles.count > 2 && !wr_text_equal(titles.items[i], "Meaning"))
				wr_buffer_printf(&text, "%s: ", titles.items[i]);
			wr_buffer_printf(&text, "%s. ", cells.items[i]);
		}
		if (cells.count > 0)
			page_item(page, cells.items[0], text.data);
	}
}

static void add_fenced(struct page *page, const char **rest)
{
	page_next_line(page, rest);

	const char *start = *rest;

	while (**rest != '\0' && !starts(*rest, FENCE))
		page_next_line(page, rest);
	page_literal(page, wr_arena_copy(page->text.arena, start, (size_t)(*rest - start)));
	page_next_line(page, rest);
}

static void add_indented(struct page *page, const char **rest)
{
	const char *start = *rest;

	while (starts(*rest, " "))
		page_next_line(page, rest);
	page_literal(page, wr_arena_copy(page->text.arena, start, (size_t)(*rest - start)));
}

/* Each item of a list is a paragraph, and only there does an indented line continue one. */
static void add_paragraph(struct page *page, const char **rest)
{
	struct wr_buffer text = {.arena = page->text.arena};
	bool is_item = starts(*rest, "- ");

	wr_buffer_text(&text, page_next_line(page, rest));
	while (strchr(is_item ? "\n" : "\n ", **rest) == NULL && !starts(*rest, "- ")) {
		const char *line = page_next_line(page, rest);

		wr_buffer_printf(&text, " %s", line + strspn(line, " "));
	}
	page_paragraph(page, text.data);
}

void page_markdown(struct page *page, const char *text)
{
	for (const char *rest = text; *rest != '\0';) {
		if (starts(rest, "\n") || starts(rest, "# "))
			page_next_line(page, &rest);
		else if (starts(rest, "## "))
			page_heading(page, page_next_line(page, &rest) + strlen("## "));
		else if (starts(rest, "### "))
			page_subheading(page, page_next_line(page, &rest) + strlen("### "));
		else if (starts(rest, FENCE))
			add_fenced(page, &rest);
		else if (starts(rest, " "))
			add_indented(page, &rest);
		else if (starts(rest, "| "))
			add_table(page, &rest);
		else
			add_paragraph(page, &rest);
	}
}
