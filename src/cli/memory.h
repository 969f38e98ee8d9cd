/* Running under a limit on address space, such as `ulimit -v` or systemd's LimitAS. */
#ifndef WR_CLI_MEMORY_H
#define WR_CLI_MEMORY_H

#include <stddef.h>

/* The limit in bytes, or SIZE_MAX if there is none. */
size_t cli_memory_cap(void);

/* Keeps threads from reserving what a small limit allows. Call it before any thread starts. */
void cli_fit_memory(void);

#endif
