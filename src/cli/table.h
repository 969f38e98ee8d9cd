/* A table for people, with each column as wide as its widest cell. */
#ifndef WR_CLI_TABLE_H
#define WR_CLI_TABLE_H

#include "base/error.h"
#include "base/texts.h"

#define CLI_MOST_COLUMNS 8

struct cli_column {
	const char *heading; /* null ends a list */
	bool is_number;      /* so it is aligned to the right */
};

/* Start one as `{arena, columns}`. */
struct cli_table {
	struct wr_arena *arena;
	const struct cli_column *columns;
	struct wr_texts cells;
	bool failed;
};

/* Adds the next cell, row by row. */
void cli_table_add(struct cli_table *table, const char *format, ...) WR_PRINTF(2, 3);

/* Prints the table, or the sentence `if_empty` in place of one with no rows. */
int cli_table_say(const struct cli_table *table, const char *if_empty);

#endif
