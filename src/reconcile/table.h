/*
 * CSV files, as people and spreadsheets save them. The separator is a comma, semicolon, tab or
 * bar. The header is the first row that names every required column, in any case and spacing.
 */
#ifndef WR_RECONCILE_TABLE_H
#define WR_RECONCILE_TABLE_H

#include "base/buffer.h"
#include "reconcile/remarks.h"

#define WR_LARGEST_TABLE ((size_t)512 * 1024 * 1024)

struct wr_column {
	const char *const *names; /* best first, and null-terminated; null if it is not wanted */
	bool required;
	const char *advice; /* ends the message if it is missing; may be null */
};

struct wr_table_row {
	size_t line;
	const char **cells; /* one for each wanted column: trimmed, in NFC, and never null */
	bool is_total;      /* its first cell is a word such as "Total" */
};

struct wr_table {
	const char *file;
	const char **titles; /* as the header spells each wanted column, or null if it is absent */
	struct wr_table_row *rows; /* without the empty ones */
	size_t count;
};

/* A row of the wrong width is a fault in `remarks`, whose arena holds the table. */
int wr_table_read(struct wr_table *out, struct wr_remarks *remarks, const char *path,
		  const struct wr_column *columns, size_t column_count);

/* Compares names by their letters and digits alone, in any case. */
bool wr_table_names_match(const char *left, const char *right);

/* table_write.c: cells, then the end of their row. No spreadsheet takes a text for a formula. */
void wr_table_add_text(struct wr_buffer *out, const char *text);
void wr_table_add_integer(struct wr_buffer *out, int64_t value);
void wr_table_end_row(struct wr_buffer *out);

/* Whether a spreadsheet would run this text, so that it is written after an apostrophe. */
bool wr_table_is_formula(const char *text);

/* The file appears whole or not at all. */
int wr_table_save(struct wr_buffer *content, const char *path);

/* Makes a folder, or takes an empty one, so that nobody's records are overwritten. */
int wr_table_make_folder(const char *folder);
int wr_table_save_in(struct wr_buffer *content, const char *folder, const char *name);

#endif
