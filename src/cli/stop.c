#include "cli/stop.h"

#include <signal.h>
#include <stddef.h>

static bool hangup_stops;

static sigset_t stops(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	if (hangup_stops)
		sigaddset(&set, SIGHUP);
	return set;
}

void cli_stop_on_hangup(void)
{
	hangup_stops = true;
}

void cli_hold_stops(void)
{
	sigset_t set = stops();

	sigprocmask(SIG_BLOCK, &set, NULL);
}

bool cli_await_stop(void)
{
	const struct timespec interval = {.tv_nsec = 250L * 1000 * 1000};
	sigset_t set = stops();

	return sigtimedwait(&set, NULL, &interval) >= 0;
}
