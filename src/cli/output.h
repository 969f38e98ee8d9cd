/*
 * Everything that is printed goes through here. Control and invisible formatting characters come
 * out as \uXXXX, which keeps users' text inert on a terminal and means the same inside JSON.
 *
 * Text for people gives a time to the second, which the format "%.19sZ" does.
 */
#ifndef WR_CLI_OUTPUT_H
#define WR_CLI_OUTPUT_H

#include "base/json.h"
#include "ledger/read.h"

/* One line on standard output. */
void cli_say(const char *format, ...) WR_PRINTF(1, 2);
void cli_say_line(const char *line, size_t length);
void cli_say_blank(void);
void cli_say_json(const json_t *value);

/* Prints the line that a buffer holds, unless the buffer has failed, and empties it. */
int cli_say_buffer(struct wr_buffer *line);

/* The same for a JSON object that lacks only its closing brace. */
int cli_say_object(struct wr_buffer *object);

/* Each line of `text`, after `indent`. */
void cli_say_indented(const char *indent, const char *text);

/* Rows of CSV, whose cells are inert already and whose line ends must stay. Frees their arena. */
int cli_say_rows(struct wr_buffer *rows);

/* Text of several lines. Its line ends and tabs are kept. */
void cli_say_text(const char *text);

/* A stored file: byte for byte into a pipe or a file, and as cli_say_text() on a terminal. */
void cli_say_file(const char *text);

/* One line on standard error, after "warrant: ". */
void cli_complain(const char *format, ...) WR_PRINTF(1, 2);

/* The same after "warrant: warning: ", for one warning or for each in a list. */
void cli_warn(const char *format, ...) WR_PRINTF(1, 2);
void cli_warn_all(const json_t *warnings);
void cli_warn_texts(const struct wr_texts *warnings);

/* cli_complain() in the form that a server takes for its log. */
void cli_log(const char *message);

/* WR_UNAVAILABLE if anything printed so far was lost, say to a full disk. */
int cli_flush(void);

/* A member for printing: its text, or "" if it is absent. */
const char *cli_text(const json_t *object, const char *name);

/* The same for a whole number, which is 0 if it is absent. */
long long cli_integer(const json_t *object, const char *name);

/* "3 decision, 1 hold" or "250 USD, 80 EUR", from an object of numbers or sums. In the arena. */
const char *cli_tally(struct wr_arena *arena, json_t *totals);

/* A list of texts joined with commas, in the arena. */
const char *cli_join(struct wr_arena *arena, const json_t *list);

/* "1 entry", "2 entries", in the arena. */
const char *cli_count(struct wr_arena *arena, int64_t count, const char *one, const char *many);

/* Shows `verb` with a count on standard error, if that is a terminal and the job takes a while. */
struct wr_progress cli_progress(const char *verb);
void cli_end_progress(void);

#endif
