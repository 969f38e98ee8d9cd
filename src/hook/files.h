/* What the file system says about an action's paths. The gate cannot look, so the door does. */
#ifndef WR_HOOK_FILES_H
#define WR_HOOK_FILES_H

#include "base/json.h"

struct wr_workplace {
	const char *cwd; /* absolute */
	const char *root;
	const char *state; /* null with a server */
};

/* `facts.files` for a call of `tool`, in the arena. docs/rules.md describes it. */
int wr_files_observe(json_t **out, struct wr_arena *arena, const struct wr_workplace *site,
		     const char *tool, const json_t *args);

/* files_resolve.c: an absolute path with no links in it. It need not exist. Null if unclear. */
const char *wr_files_resolve(struct wr_arena *arena, const char *path);

/* Adds all that a wr_shell_file's pattern may name. False if that is unclear. */
bool wr_files_expand(struct wr_texts *out, struct wr_arena *arena, const char *cwd,
		     const char *pattern);

/* files_named.c: a new list of {path, access}, for the file tools that hosts have. */
json_t *wr_files_named(struct wr_arena *arena, const char *tool, const json_t *args);

#endif
