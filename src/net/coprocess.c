#include "net/coprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/time.h"

#define GRACE WR_SECOND
#define ASIDE_INPUT 3
#define ASIDE_OUTPUT 4

/* The parent blocks and ignores signals that the child needs. */
static int describe_process(posix_spawnattr_t *attributes)
{
	sigset_t none;
	sigset_t ignored;

	sigemptyset(&none);
	sigemptyset(&ignored);
	sigaddset(&ignored, SIGPIPE);
	sigaddset(&ignored, SIGXFSZ);
	posix_spawnattr_setsigmask(attributes, &none);
	posix_spawnattr_setsigdefault(attributes, &ignored);
	return posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
							    POSIX_SPAWN_SETPGROUP);
}

static int move_pipes_aside(posix_spawn_file_actions_t *actions, const char *log)
{
	int error = posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, ASIDE_INPUT);

	if (error == 0)
		error = posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, ASIDE_OUTPUT);
	if (error == 0)
		error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null",
							 O_RDONLY, 0);
	if (error == 0)
		error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log,
							 O_WRONLY | O_CREAT | O_APPEND, 0600);
	if (error == 0)
		error = posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
	return error;
}

static int describe_files(posix_spawn_file_actions_t *actions, int input, int output,
			  const char *folder)
{
	int error = posix_spawn_file_actions_adddup2(actions, input, STDIN_FILENO);

	if (error == 0)
		error = posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
	if (error == 0)
		error = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
	if (error == 0 && folder != NULL)
		error = posix_spawn_file_actions_addchdir_np(actions, folder);
	return error;
}

static int start(struct wr_coprocess *out, const char *const *arguments,
		 const char *const *environment, const char *folder, const char *log)
{
	int input[2] = {-1, -1};
	int output[2] = {-1, -1};
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	pid_t id = 0;
	int error = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 ? 0 : errno;

	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	if (error == 0)
		error = describe_files(&actions, input[0], output[1], folder);
	if (error == 0 && log != NULL)
		error = move_pipes_aside(&actions, log);
	if (error == 0)
		error = describe_process(&attributes);
	if (error == 0)
		error = posix_spawnp(&id, arguments[0], &actions, &attributes,
				     (char *const *)arguments, (char *const *)environment);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	close(input[0]);
	close(output[1]);
	if (error != 0) {
		close(input[1]);
		close(output[0]);
		return wr_fail(WR_UNAVAILABLE, "cannot start %s: %s", arguments[0],
			       strerror(error));
	}
	fcntl(input[1], F_SETFL, O_NONBLOCK);
	fcntl(output[0], F_SETFL, O_NONBLOCK);
	*out = (struct wr_coprocess){id, input[1], output[0]};
	return WR_OK;
}

int wr_coprocess_start(struct wr_coprocess *out, const char *const *arguments,
		       const char *const *environment, const char *folder)
{
	return start(out, arguments, environment, folder, NULL);
}

int wr_coprocess_start_aside(struct wr_coprocess *out, const char *const *arguments,
			     const char *const *environment, const char *folder, const char *log)
{
	return start(out, arguments, environment, folder, log);
}

/* It is not reaped here, so that its id cannot pass to another process before it is signalled. */
bool wr_coprocess_has_exited(const struct wr_coprocess *process)
{
	siginfo_t state = {0};

	return waitid(P_PID, (id_t)process->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       state.si_pid != 0;
}

static bool exits_in_time(const struct wr_coprocess *process)
{
	int64_t deadline = wr_time_steady() + GRACE;

	while (!wr_coprocess_has_exited(process) && wr_time_steady() < deadline)
		wr_time_sleep(10 * WR_MILLISECOND);
	return wr_coprocess_has_exited(process);
}

void wr_coprocess_stop(struct wr_coprocess *process)
{
	if (process->id == 0)
		return;
	close(process->input);
	if (!exits_in_time(process)) {
		kill(-process->id, SIGTERM);
		if (!exits_in_time(process)) {
			kill(-process->id, SIGKILL);
			kill(process->id, SIGKILL);
		}
	}
	close(process->output);
	waitpid(process->id, NULL, 0);
	process->id = 0;
}
