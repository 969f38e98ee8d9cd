/* Chromium's process and its throwaway profile. */
#ifndef WR_BROWSE_PAGE_PROCESS_H
#define WR_BROWSE_PAGE_PROCESS_H

#include "base/arena.h"
#include "net/coprocess.h"

struct wr_browser_process {
	struct wr_coprocess browser; /* its pipes carry the DevTools protocol */
	struct wr_coprocess janitor;
	const char *program;
	const char *folder;
	const char *log;
};

/* The program that wr_browser_start() would run. One that is `given` is not looked for. */
int wr_browser_find(const char **out, struct wr_arena *arena, const char *given);

/* A null `program` is looked for on PATH. Call wr_browser_stop() whatever this returns. */
int wr_browser_start(struct wr_browser_process *out, struct wr_arena *arena, const char *program,
		     bool visible);

/* The last line that it printed, or an empty text. */
const char *wr_browser_last_words(const struct wr_browser_process *process, struct wr_arena *arena);

void wr_browser_stop(struct wr_browser_process *process);

#endif
