#include "cli/run_child.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

#define KILLED 128

static int start(pid_t *child, char *const *arguments, const sigset_t *mask)
{
	posix_spawnattr_t attributes;
	sigset_t defaults;

	/* Warrant ignores these for its own sake. */
	sigemptyset(&defaults);
	sigaddset(&defaults, SIGXFSZ);
	sigaddset(&defaults, SIGPIPE);

	int error = posix_spawnattr_init(&attributes);

	if (error != 0)
		return error;
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	unsetenv("WARRANT_KEY");
	unsetenv("WARRANT_DATABASE");
	error = posix_spawnp(child, arguments[0], NULL, &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	return error;
}

int cli_run_child(int *exit_status, char *const *arguments)
{
	static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	sigset_t signals;
	sigset_t before;
	siginfo_t about;
	pid_t child = 0;
	int status = 0;

	sigemptyset(&signals);
	for (size_t i = 0; i < WR_COUNT(numbers); i++)
		sigaddset(&signals, numbers[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);

	int error = start(&child, arguments, &before);

	if (error != 0)
		return wr_fail(WR_UNAVAILABLE, "%.256s: %s", arguments[0], strerror(error));
	while (waitpid(child, &status, WNOHANG) == 0) {
		int number = sigwaitinfo(&signals, &about);

		/* A key at the terminal has signalled the child already. */
		if (number > 0 && number != SIGCHLD &&
		    (about.si_code != SI_KERNEL || number == SIGHUP))
			kill(child, number);
	}
	*exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
	return WR_OK;
}
