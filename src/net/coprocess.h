/* A child process that is spoken to through its standard input and output. */
#ifndef WR_NET_COPROCESS_H
#define WR_NET_COPROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

struct wr_coprocess {
	pid_t id;  /* 0 if there is none */
	int input; /* neither descriptor blocks */
	int output;
};

/*
 * Starts `arguments[0]`, found on this process's PATH, in a process group of its own. It inherits
 * standard error and no other descriptor. Both lists end with null; `folder` may be null.
 */
int wr_coprocess_start(struct wr_coprocess *out, const char *const *arguments,
		       const char *const *environment, const char *folder);

/* The same, but it reads descriptor 3 and writes 4, and what it prints goes to the file `log`. */
int wr_coprocess_start_aside(struct wr_coprocess *out, const char *const *arguments,
			     const char *const *environment, const char *folder, const char *log);

/* Whether it has exited, though a child of its own may still hold the pipes open. */
bool wr_coprocess_has_exited(const struct wr_coprocess *process);

/* Closes its pipes and waits. If it lingers, its group gets SIGTERM; at last, SIGKILL. */
void wr_coprocess_stop(struct wr_coprocess *process);

#endif
