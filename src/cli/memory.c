#include "cli/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>

#include "store/sqlite_files.h"

#define ROOMY ((size_t)4 * 1024 * 1024 * 1024)
#define SMALL_STACK (1024 * 1024)

size_t cli_memory_cap(void)
{
	struct rlimit limit = {RLIM_INFINITY};

	getrlimit(RLIMIT_AS, &limit);
	return limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

/* Left alone, glibc reserves 64 MiB of heap and 8 MiB of stack for each thread. */
void cli_fit_memory(void)
{
	pthread_attr_t defaults;

	wr_sqlite_skip_accounting();
	if (cli_memory_cap() >= ROOMY)
		return;
	mallopt(M_ARENA_MAX, 1);
	pthread_attr_init(&defaults);
	pthread_attr_setstacksize(&defaults, SMALL_STACK);
	pthread_setattr_default_np(&defaults);
	pthread_attr_destroy(&defaults);
}
