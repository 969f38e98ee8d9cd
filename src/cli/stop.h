/* How a command that runs until SIGINT or SIGTERM waits for one. */
#ifndef WR_CLI_STOP_H
#define WR_CLI_STOP_H

#include <stdbool.h>

/* Makes SIGHUP one of them. Call it before cli_hold_stops(). */
void cli_stop_on_hangup(void);

/* Call before any thread starts, so that only cli_await_stop() receives them. */
void cli_hold_stops(void);

/* False when a quarter of a second passes with no such signal. */
bool cli_await_stop(void);

#endif
