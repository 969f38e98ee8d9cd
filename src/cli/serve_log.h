/*
 * The server's log, on standard error. A thread of its own writes it, so a reader that stalls or
 * a disk that is full costs lines and never holds up a request. Any thread may add to it.
 */
#ifndef WR_CLI_SERVE_LOG_H
#define WR_CLI_SERVE_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int cli_serve_log_start(bool as_json);

/* Adds a message for the operator, in the log's form. */
void cli_serve_log(const char *message);

/* Adds a line, which has no line end. What a terminal would act on or hide is escaped. */
void cli_serve_log_line(const char *line, size_t length);

int64_t cli_serve_log_lost(void);

/* Waits a short while for what was added to be written. */
void cli_serve_log_drain(void);

#endif
