#include "cli/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/output.h"

#define GAP "  "

struct layout {
	size_t count;
	const char *headings[CLI_MOST_COLUMNS];
	int widths[CLI_MOST_COLUMNS];
};

void cli_table_add(struct cli_table *table, const char *format, ...)
{
	va_list arguments;
	char *text = NULL;

	va_start(arguments, format);

	int length = vasprintf(&text, format, arguments);

	va_end(arguments);
	if (length < 0) {
		table->failed = true;
		return;
	}

	const char *cell = wr_arena_string(table->arena, text);

	if (cell == NULL || wr_texts_add(&table->cells, table->arena, cell) != WR_OK)
		table->failed = true;
	free(text);
}

/* In characters: UTF-8's continuation bytes take no room. */
static int width_of(const char *text)
{
	int width = 0;

	for (; *text != '\0'; text++)
		width += ((unsigned char)*text & 0xC0U) != 0x80U;
	return width;
}

static struct layout lay_out(const struct cli_table *table)
{
	struct layout layout = {0};

	for (; table->columns[layout.count].heading != NULL; layout.count++)
		layout.headings[layout.count] = table->columns[layout.count].heading;
	for (size_t column = 0; column < layout.count; column++) {
		int *width = &layout.widths[column];

		*width = width_of(layout.headings[column]);
		for (size_t i = column; i < table->cells.count; i += layout.count) {
			if (width_of(table->cells.items[i]) > *width)
				*width = width_of(table->cells.items[i]);
		}
	}
	return layout;
}

static int say_row(const struct cli_table *table, const struct layout *layout,
		   const char *const *cells)
{
	struct wr_buffer line = {.arena = table->arena};

	for (size_t i = 0; i < layout->count; i++) {
		int padding = layout->widths[i] - width_of(cells[i]);
		int before = table->columns[i].is_number ? padding : 0;

		wr_buffer_printf(&line, "%*s%s", before, "", cells[i]);
		if (i + 1 < layout->count)
			wr_buffer_printf(&line, "%*s" GAP, padding - before, "");
	}
	return cli_say_buffer(&line);
}

int cli_table_say(const struct cli_table *table, const char *if_empty)
{
	if (table->failed)
		return wr_no_memory();
	if (table->cells.count == 0) {
		cli_say("%s", if_empty);
		return WR_OK;
	}

	struct layout layout = lay_out(table);
	int status = say_row(table, &layout, layout.headings);

	for (size_t i = 0; status == WR_OK && i < table->cells.count; i += layout.count)
		status = say_row(table, &layout, table->cells.items + i);
	return status;
}
