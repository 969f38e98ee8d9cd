/* The filters of `log`, which `export` and `packet` take too. */
#ifndef WR_CLI_LOG_H
#define WR_CLI_LOG_H

#include "cli/cli.h"
#include "ledger/entry.h"

/* clang-format off */
#define CLI_FILTER_OPTIONS \
	{"kind", "KIND", "Only this kind, such as decision, refusal or receipt", \
	 .choices = wr_kind_names}, \
	{"decision", "WORD", "Only admit, narrow, review or block", .choices = wr_verdict_names}, \
	{"actor", "PATTERN", "Only decisions for these actors"}, \
	{"tool", "PATTERN", "Only decisions for these tools"}, \
	{"since", "TIME", "Only from this day or time on, or this long ago, such as 7d"}, \
	{"until", "TIME", "Only up to this day or time, and including it"}
/* clang-format on */

/* Puts the filters that were given in a call's input. */
int cli_set_filters(struct wr_call *call, const struct cli *cli);

/* log_csv.c: adds the row of an entry, or of the columns' names. */
void cli_csv_header(struct wr_buffer *out);
void cli_csv_entry(struct wr_buffer *out, const json_t *entry, const char *detail);

/* Prints the entries that pass the filters. */
int cli_log_as_csv(struct cli *cli);

#endif
