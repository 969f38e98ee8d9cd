/* One pass over a program's arguments. shell_operands.c makes it, and shell_options.c helps. */
#ifndef WR_INSPECT_SHELL_SCAN_H
#define WR_INSPECT_SHELL_SCAN_H

#include "inspect/shell_parts.h"
#include "inspect/shell_usage.h"

/* Which list of a wr_usage an option is in. */
enum wr_option_role {
	WR_OPTION_UNLISTED,
	WR_OPTION_TEXT,
	WR_OPTION_EMPTIES,
	WR_OPTION_SCRIPT,
	WR_OPTION_READS,
	WR_OPTION_FILTERS,
	WR_OPTION_WRITES,
	WR_OPTION_ENTERS,
	WR_OPTION_SUFFIXED,
	WR_OPTION_REFUSED,
	WR_OPTION_ROLE_COUNT,
};

struct wr_shell_scan {
	struct wr_reader *reader;
	struct wr_shell_command *command;
	const struct wr_shell_usage *usage;
	struct wr_shell_words args;
	size_t next;
	struct wr_shell_words operands;
	bool has_script;
	bool has_subcommand;
};

/* Whether the program is among the space-separated `programs`. */
bool wr_scan_runs(const struct wr_shell_scan *scan, const char *programs);

/* Whether the command has the short option `letter`, or any prefix of the long one `word`. */
bool wr_scan_has_flag(const struct wr_shell_scan *scan, const char *letter, const char *word);

struct wr_word wr_scan_tail_of(const struct wr_shell_scan *scan, struct wr_word word,
			       const char *rest);

/* A file may also be named inside an argument, as in `@file`, `key=file` and `HEAD:file`. */
void wr_scan_touch_any(const struct wr_shell_scan *scan, struct wr_word word);

void wr_scan_see_script(struct wr_shell_scan *scan, struct wr_word script);
void wr_scan_see_value(struct wr_shell_scan *scan, enum wr_option_role role, struct wr_word value);

/* False if the option is not listed, so that the next word may or may not be its value. */
bool wr_scan_see_option(struct wr_shell_scan *scan, struct wr_word word);

#endif
