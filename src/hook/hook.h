/* The door for coding agents: what happens before a tool runs, and after. */
#ifndef WR_HOOK_HOOK_H
#define WR_HOOK_HOOK_H

#include "hook/files.h"
#include "hook/host.h"
#include "plane/client.h"

struct wr_hook {
	struct wr_client *client;
	struct wr_arena *arena;
	struct wr_event event;
	struct wr_workplace site;
	const char *actor;
	const char *memos; /* a folder; see memo.h */
	bool widens;       /* the operator asked that what is admitted skip the host's prompt */
};

/* After a failure, the tool must not run. */
int wr_hook_before(struct wr_host_reply *out, const struct wr_hook *hook);
int wr_hook_after(const struct wr_hook *hook);

#endif
