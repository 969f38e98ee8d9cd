/* libwarrant(3) from docs/c-api.md, and a page for each function of include/warrant.h. */
#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "page.h"

struct library {
	struct manual *manual;
	const char *header;
	const char *guide;
};

/* The text from `start` to just after `end`, or null if either is missing. */
static const char *excerpt(struct wr_arena *arena, const char *start, const char *end)
{
	const char *found = start == NULL ? NULL : strstr(start, end);

	return found ? wr_arena_copy(arena, start, (size_t)(found - start) + strlen(end)) : NULL;
}

/* The first sentence of the function's row in the guide's table. */
static const char *summary_of(const struct library *library, const char *name)
{
	struct wr_arena *arena = &library->manual->arena;
	const char *row = strstr(library->guide, wr_arena_printf(arena, "| `%s(", name));

	if (row == NULL)
		return "a function of libwarrant";

	const char *cell = strstr(row, " | ") + strlen(" | ");
	const char *end = strstr(cell, " |");
	const char *stop = strstr(cell, ". ");

	return wr_arena_copy(arena, cell, (size_t)((stop && stop < end ? stop : end) - cell));
}

/* A comment without its stars, as Markdown. */
static void add_comment(struct page *page, const char *comment)
{
	struct wr_buffer text = {.arena = page->text.arena};

	for (const char *rest = comment; *rest != '\0';) {
		char *line = page_next_line(page, &rest);
		char *end = strstr(line, "*/");

		if (end != NULL)
			*end = '\0';
		wr_buffer_printf(&text, "%s\n", line + strspn(line, " /*"));
	}
	page_markdown(page, text.data);
}

static int write_function(const struct library *library, const char *declaration,
			  const char *comment)
{
	struct wr_arena *arena = &library->manual->arena;
	const char *end = strchr(declaration, '(');
	const char *start = end;

	while (isalnum((unsigned char)start[-1]) || start[-1] == '_')
		start--;

	const char *name = wr_arena_copy(arena, start, (size_t)(end - start));
	const char *summary = summary_of(library, name);
	struct page page = page_start(library->manual, name, 3, summary);

	page_heading(&page, "Synopsis");
	page_literal(&page, wr_arena_printf(arena, "#include <warrant.h>\n\n%s", declaration));
	page_paragraph(&page, "Compile and link with `pkg-config --cflags --libs warrant`.");
	page_heading(&page, "Description");
	if (comment == NULL || strstr(comment, summary) == NULL)
		page_paragraph(&page, wr_arena_printf(arena, "%s.", summary));
	if (comment != NULL)
		add_comment(&page, comment);
	if (wr_text_after(declaration, "int ") != NULL) {
		page_heading(&page, "Return value");
		page_paragraph(&page,
			       "One of these. After a failure, `wr_error_message`(3) says why.");
		page_literal(&page,
			     excerpt(arena, strstr(library->header, "enum wr_status {"), "};"));
	}
	page_heading(&page, "See also");
	page_paragraph(&page, "`libwarrant`(3), `warrant`(1)");
	return page_save(&page);
}

/* A declaration starts in the first column, and its comment ends on the line above. */
static int write_functions(const struct library *library)
{
	struct wr_arena *arena = &library->manual->arena;
	const char *comment = NULL;
	int status = WR_OK;

	for (const char *line = library->header; status == WR_OK && *line != '\0';) {
		const char *part = excerpt(arena, line, "\n");

		if (wr_text_after(line, "/*") != NULL) {
			part = comment = excerpt(arena, line, "*/\n");
		} else if (islower((unsigned char)line[0]) && line[strcspn(line, "(\n")] == '(' &&
			   wr_text_after(line, "typedef") == NULL) {
			part = excerpt(arena, line, ";\n");
			status = part != NULL ? write_function(library, part, comment) : WR_OK;
		} else {
			comment = NULL;
		}
		if (part == NULL)
			return wr_fail(WR_INVALID, "include/warrant.h: \"%.40s\" has no end", line);
		line += strlen(part);
	}
	return status;
}

int manual_write_library(struct manual *manual)
{
	struct page page = page_start(manual, "libwarrant", 3, "the C API of warrant");
	struct library library = {manual};
	int status = wr_file_read_text(&library.header, &manual->arena, "include/warrant.h",
				       MANUAL_LARGEST_SOURCE);

	if (status == WR_OK)
		status = wr_file_read_text(&library.guide, &manual->arena, "docs/c-api.md",
					   MANUAL_LARGEST_SOURCE);
	if (status != WR_OK)
		return status;
	page_heading(&page, "Description");
	page_markdown(&page, library.guide);
	status = page_save(&page);
	return status == WR_OK ? write_functions(&library) : status;
}
