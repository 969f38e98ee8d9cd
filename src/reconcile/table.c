#include "reconcile/table.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "reconcile/books.h"
#include "reconcile/table_rows.h"

#define LAST_HEADER_LINE 100
#define SEPARATORS ",;\t|"

struct header {
	size_t line;
	char separator;
	size_t width;
	size_t *places; /* of each wanted column in a row, or WR_NO_RECORD */
	const char **titles;
	size_t found;      /* how many of the wanted columns it has */
	size_t missing;    /* a required one that it lacks, or WR_NO_RECORD */
	const char *twice; /* a wanted title that it has twice, or null */
};

struct reading {
	struct wr_table *table;
	struct wr_remarks *remarks;
	const struct wr_column *columns;
	size_t column_count;
	char separator; /* being tried */
	struct header header;
	size_t first_width; /* of the rows below the header */
};

static const char *next_significant(const char *text)
{
	for (; *text != '\0'; text++) {
		char upper = wr_text_upper(*text);

		if (wr_text_is_digit(upper) || (upper >= 'A' && upper <= 'Z') ||
		    (unsigned char)upper >= 0x80)
			break;
	}
	return text;
}

bool wr_table_names_match(const char *left, const char *right)
{
	const char *one = next_significant(left);
	const char *other = next_significant(right);

	if (*one == '\0')
		return *left != '\0' && strcmp(left, right) == 0;
	while (*one != '\0' && wr_text_upper(*one) == wr_text_upper(*other)) {
		one = next_significant(one + 1);
		other = next_significant(other + 1);
	}
	if ((unsigned char)*one >= 0x80)
		return wr_text_equal_caseless(left, right);
	return *one == *other;
}

static size_t find_name(const struct wr_texts *cells, size_t from, const char *name)
{
	for (size_t i = from; i < cells->count; i++) {
		if (wr_table_names_match(cells->items[i], name))
			return i;
	}
	return WR_NO_RECORD;
}

static size_t find_column(const struct wr_texts *cells, const struct wr_column *column)
{
	size_t place = WR_NO_RECORD;

	for (size_t i = 0; place == WR_NO_RECORD && column->names && column->names[i]; i++)
		place = find_name(cells, 0, column->names[i]);
	return place;
}

static int consider_header(void *context, const struct wr_csv_row *row)
{
	struct reading *reading = context;
	struct wr_arena *arena = reading->remarks->arena;
	struct header header = {row->line, reading->separator, row->cells.count,
				.missing = WR_NO_RECORD};

	if (reading->header.found > 0 && reading->header.missing == WR_NO_RECORD)
		return WR_OK;
	header.places = wr_arena_array(arena, reading->column_count, sizeof(*header.places));
	header.titles = wr_arena_array(arena, reading->column_count, sizeof(*header.titles));
	if (header.places == NULL || header.titles == NULL)
		return wr_no_memory();

	for (size_t i = reading->column_count; i-- > 0;) {
		size_t place = find_column(&row->cells, &reading->columns[i]);

		header.places[i] = place;
		if (place == WR_NO_RECORD) {
			header.missing = reading->columns[i].required ? i : header.missing;
			continue;
		}
		header.found++;
		header.titles[i] = wr_arena_string(arena, row->cells.items[place]);
		if (header.titles[i] == NULL)
			return wr_no_memory();
		if (find_name(&row->cells, place + 1, header.titles[i]) != WR_NO_RECORD)
			header.twice = header.titles[i];
	}
	if (header.missing == WR_NO_RECORD || header.found > reading->header.found)
		reading->header = header;
	return WR_OK;
}

static int check_header(const struct reading *reading)
{
	const struct header *header = &reading->header;
	const char *file = reading->table->file;
	char choices[400];

	if (header->missing != WR_NO_RECORD) {
		const struct wr_column *column = &reading->columns[header->missing];

		return wr_fail(WR_INVALID, "%s:%zu: the header has no column called %s%s", file,
			       header->line,
			       wr_text_choices(choices, sizeof(choices), column->names),
			       column->advice != NULL ? column->advice : "");
	}
	if (header->twice != NULL)
		return wr_fail(WR_INVALID, "%s:%zu: two columns are called \"%.80s\"; rename one",
			       file, header->line, header->twice);
	return WR_OK;
}

static int find_header(struct reading *reading, struct wr_csv csv)
{
	csv.visit = consider_header;
	csv.last_line = LAST_HEADER_LINE;
	reading->header = (struct header){.line = 1};
	while (!reading->columns[reading->header.missing].required)
		reading->header.missing++;

	for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
		csv.separator = reading->separator = *separator;

		/* Under the wrong separator, quotes need not pair up. */
		int status = wr_csv_scan(&csv);

		if (status != WR_OK && status != WR_INVALID)
			return status;
	}
	return check_header(reading);
}

static const char *first_filled(const struct wr_texts *cells, size_t from)
{
	for (size_t i = from; i < cells->count; i++) {
		if (cells->items[i][0] != '\0')
			return cells->items[i];
	}
	return NULL;
}

static bool says_total(const char *cell)
{
	static const char *const words[] = {"total", "totals", "grand total", "subtotal", "sum"};

	for (size_t i = 0; i < WR_COUNT(words); i++) {
		if (wr_table_names_match(cell, words[i]))
			return true;
	}
	return false;
}

/* As where two exports were joined end to end. */
static bool repeats_header(const struct reading *reading, const struct wr_texts *cells)
{
	for (size_t i = 0; i < reading->column_count; i++) {
		size_t place = reading->header.places[i];

		if (place != WR_NO_RECORD &&
		    (place >= cells->count ||
		     strcmp(cells->items[place], reading->header.titles[i]) != 0))
			return false;
	}
	return true;
}

/* A separator inside a bare value moves every cell after it, and a cut file may end mid-number. */
static const char *shape_fault(const struct reading *reading, const struct wr_csv_row *row)
{
	size_t width = reading->header.width;

	if (row->cells.count > width &&
	    (row->cells.count != reading->first_width || first_filled(&row->cells, width) != NULL))
		return "put quotation marks round a value that holds the separator";
	if (row->cells.count < width && row->cells.count < reading->first_width &&
	    row->is_unterminated)
		return "the file may have been cut short";
	return NULL;
}

/* A stray quotation mark joins lines until the next one, and so would hide whole records. */
static bool hides_rows(const struct reading *reading, const struct wr_csv_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++) {
		const char *cell = row->cells.items[i];
		size_t separators = 0;

		if (strpbrk(cell, "\r\n") == NULL)
			continue;
		for (; *cell != '\0'; cell++)
			separators += *cell == reading->header.separator;
		if (separators + 1 >= reading->header.width)
			return true;
	}
	return false;
}

static int keep_row(struct reading *reading, const struct wr_csv_row *row)
{
	struct wr_arena *arena = reading->remarks->arena;
	struct wr_table *table = reading->table;
	const char **cells = wr_arena_array(arena, reading->column_count, sizeof(*cells));

	table->rows = wr_arena_extend(arena, table->rows, table->count, sizeof(*table->rows));
	if (cells == NULL || table->rows == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < reading->column_count; i++) {
		size_t place = reading->header.places[i];

		cells[i] = place < row->cells.count
				   ? wr_arena_string(arena, row->cells.items[place])
				   : "";
		if (cells[i] == NULL)
			return wr_no_memory();
	}
	table->rows[table->count++] =
		(struct wr_table_row){row->line, cells, says_total(first_filled(&row->cells, 0))};
	return WR_OK;
}

static int too_many_rows(const char *file)
{
	return wr_fail(WR_TOO_LARGE, "%s: a file may have at most %d rows", file, WR_MOST_RECORDS);
}

/* Counts the lines that end outside quotation marks and are not empty, without keeping them. */
static bool is_plainly_too_long(const char *text, size_t header_line)
{
	size_t rows = 0;
	bool is_quoted = false;
	bool is_filled = false;

	for (; *text != '\0'; text++) {
		is_quoted ^= *text == '"';
		is_filled |= (unsigned char)*text > ' ';
		if (*text == '\n' && !is_quoted) {
			rows += is_filled;
			is_filled = false;
		}
	}
	return rows + is_filled > WR_MOST_RECORDS + header_line;
}

static int take_row(void *context, const struct wr_csv_row *row)
{
	struct reading *reading = context;
	const char *file = reading->table->file;

	if (row->line <= reading->header.line || repeats_header(reading, &row->cells))
		return WR_OK;
	if (reading->table->count == WR_MOST_RECORDS)
		return too_many_rows(file);
	if (reading->first_width == 0)
		reading->first_width = row->cells.count;

	const char *fault = shape_fault(reading, row);

	if (fault != NULL)
		wr_remark_fault(reading->remarks, file, row->line,
				"the row has %zu values and the header %zu; %s", row->cells.count,
				reading->header.width, fault);
	else if (hides_rows(reading, row))
		wr_remark_fault(reading->remarks, file, row->line,
				"a quoted value runs over several lines and seems to hold whole "
				"rows; look for a stray quotation mark");
	else
		return keep_row(reading, row);
	return WR_OK;
}

int wr_table_read(struct wr_table *out, struct wr_remarks *remarks, const char *path,
		  const struct wr_column *columns, size_t column_count)
{
	struct wr_arena scratch = {0};
	struct reading reading = {out, remarks, columns, column_count};
	struct wr_csv csv = {path, .visit = take_row, .context = &reading};
	int status = wr_file_read_text(&csv.text, &scratch, path, WR_LARGEST_TABLE);

	*out = (struct wr_table){path};
	if (status == WR_OK && csv.text[strspn(csv.text, " \t\r\n")] == '\0')
		status = wr_fail(WR_INVALID, "%s: the file is empty", path);
	if (status == WR_OK)
		status = find_header(&reading, csv);
	if (status == WR_OK && is_plainly_too_long(csv.text, reading.header.line))
		status = too_many_rows(path);
	if (status == WR_OK) {
		out->titles = reading.header.titles;
		csv.separator = reading.header.separator;
		status = wr_csv_scan(&csv);
	}
	wr_arena_free(&scratch);
	return status;
}
