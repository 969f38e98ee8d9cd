/* What the arguments of well-known programs mean. */
#ifndef WR_INSPECT_SHELL_USAGE_H
#define WR_INSPECT_SHELL_USAGE_H

#include <stdbool.h>

enum wr_operands {
	WR_OPERANDS_READ,
	WR_OPERANDS_LISTED,
	WR_OPERANDS_WRITTEN,
	WR_OPERANDS_DELETED,
	WR_OPERANDS_TEXT,   /* they name no files */
	WR_OPERANDS_SCRIPT, /* a script or pattern, unless an option gave it; then files to read */
	WR_OPERANDS_FILTERED, /* one to read, then one to write */
	WR_OPERANDS_COPIED,   /* sources, then where they go */
	WR_OPERANDS_MOVED,
	WR_OPERANDS_LINKED,
};

/* Each string is a list of words. All the options but `suffixed` and `refused` take a value. */
struct wr_shell_usage {
	const char *programs; /* "git:add" is that subcommand */
	enum wr_operands operands;
	bool whole_words; /* `-abc` is one option and not three */
	bool builds;      /* the line does not choose the contents of what it writes */
	const char *texts;
	const char *empties; /* a folder whose contents it deletes */
	const char *scripts;
	const char *reads;
	const char *filters; /* a pattern for the names of the files that it reads */
	const char *writes;
	const char *enters;
	const char *suffixed; /* the rest of the word, if any, is its value */
	const char *refused;  /* it runs another program, or touches files that are not named */
};

/* Null if the program is not listed. */
const struct wr_shell_usage *wr_usage_find(const char *program);

/* For any other program: every argument may name a file that it reads. */
extern const struct wr_shell_usage wr_common_usage;

#endif
