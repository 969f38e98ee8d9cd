#include "cli/lazy/lazy.h"

#include <dlfcn.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"

static int failure_exit = CLI_FAILED;

void cli_lazy_set_failure_exit(int status)
{
	failure_exit = status;
}

/* RTLD_NEXT searches as the dynamic linker would have, so a preloaded library still comes first. */
void *cli_lazy_find(void *_Atomic *found, const char *library, const char *name)
{
	void *function = *found;

	if (function != NULL)
		return function;
	if (dlopen(library, RTLD_NOW | RTLD_GLOBAL) != NULL)
		function = dlsym(RTLD_NEXT, name);
	if (function == NULL) {
		cli_complain("this command needs %s; install or repair its package (%s)", library,
			     dlerror());
		_exit(failure_exit);
	}
	*found = function;
	return function;
}
