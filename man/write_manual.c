/* write-manual FOLDER: writes the scdoc source of every manual page. Only the build runs it. */
#include <stdio.h>

#include "base/file.h"
#include "page.h"

static int write_policy_page(struct manual *manual)
{
	struct page page = page_start(manual, "warrant.yaml", 5, "what an agent's tools may do");
	const char *text = NULL;
	int status =
		wr_file_read_text(&text, &manual->arena, "docs/policy.md", MANUAL_LARGEST_SOURCE);

	if (status != WR_OK)
		return status;
	page_heading(&page, "Description");
	page_markdown(&page, text);
	page_heading(&page, "See also");
	page_paragraph(&page, "`warrant`(1), `warrant-policy-check`(1), and the guides that this "
			      "page names, in share/doc/warrant");
	return page_save(&page);
}

int main(int count, char **arguments)
{
	struct manual manual = {.folder = arguments[1]};
	int status = count == 2 ? WR_OK : wr_fail(WR_INVALID, "usage: write-manual FOLDER");

	if (status == WR_OK)
		status = manual_write_commands(&manual);
	if (status == WR_OK)
		status = manual_write_library(&manual);
	if (status == WR_OK)
		status = write_policy_page(&manual);
	if (status != WR_OK)
		fprintf(stderr, "write-manual: %s\n", wr_error_message());
	wr_arena_free(&manual.arena);
	return status == WR_OK ? 0 : 1;
}
