/* One manual page, written as scdoc(5). Whatever text it is given stays text. */
#ifndef WR_MAN_PAGE_H
#define WR_MAN_PAGE_H

#include "base/buffer.h"

struct manual {
	struct wr_arena arena;
	const char *folder;
};

struct page {
	struct wr_buffer text;
	const char *path;
};

struct page page_start(struct manual *manual, const char *name, int section, const char *summary);
int page_save(struct page *page);

void page_heading(struct page *page, const char *heading);
void page_subheading(struct page *page, const char *heading);

/* In these, `code` becomes bold and a [link](target) its text. Line ends are spaces. */
void page_paragraph(struct page *page, const char *text);
void page_item(struct page *page, const char *term, const char *text);

/* Lines that keep their layout. */
void page_literal(struct page *page, const char *text);

/* Takes the next line off `*rest`. */
char *page_next_line(struct page *page, const char **rest);

/* markdown.c: paragraphs, headings, fenced code, lists and tables. The title is left out. */
void page_markdown(struct page *page, const char *text);

/* command_pages.c and library_pages.c. They read files from the top of the repository. */
int manual_write_commands(struct manual *manual);
int manual_write_library(struct manual *manual);

#define MANUAL_LARGEST_SOURCE (1024 * 1024)

#endif
