/* Files that are read again, so every id must come back whole. base/csv_write.h escapes some. */
#include <csv.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file_write.h"
#include "reconcile/table.h"

bool wr_table_is_formula(const char *text)
{
	text += strspn(text, "'");
	return text[0] != '\0' && strchr("=+-@\t\r", text[0]) != NULL;
}

void wr_table_add_text(struct wr_buffer *out, const char *text)
{
	if (text != NULL && wr_table_is_formula(text)) {
		text = wr_arena_printf(out->arena, "'%s", text);
		out->failed |= text == NULL;
	}
	if (text != NULL && strpbrk(text, ",;\"\r\n\t") != NULL) {
		size_t size = csv_write(NULL, 0, text, strlen(text));
		char *quoted = wr_buffer_grow(out, size);

		if (quoted == NULL)
			return;
		csv_write(quoted, size, text, strlen(text));
	} else if (text != NULL) {
		wr_buffer_text(out, text);
	}
	wr_buffer_char(out, ',');
}

void wr_table_add_integer(struct wr_buffer *out, int64_t value)
{
	wr_buffer_integer(out, value);
	wr_buffer_char(out, ',');
}

void wr_table_end_row(struct wr_buffer *out)
{
	if (!out->failed)
		out->data[out->length - 1] = '\n';
}

int wr_table_save(struct wr_buffer *content, const char *path)
{
	int status = wr_buffer_finish(NULL, content);

	if (status != WR_OK)
		return status;
	return wr_file_replace(content->arena, path, content->data, WR_OWNER_ONLY);
}

int wr_table_make_folder(const char *folder)
{
	DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
	bool is_empty = true;

	if (listing == NULL)
		return wr_fail_on_path(folder);
	for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
		is_empty &= entry->d_name[0] == '.';
	closedir(listing);
	if (!is_empty)
		return wr_fail(WR_INVALID, "%s has files in it; name a new or empty folder",
			       folder);
	return WR_OK;
}

int wr_table_save_in(struct wr_buffer *content, const char *folder, const char *name)
{
	const char *path = wr_arena_printf(content->arena, "%s/%s", folder, name);

	return path == NULL ? wr_no_memory() : wr_table_save(content, path);
}
