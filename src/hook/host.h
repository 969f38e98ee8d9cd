/* Each host's protocol: what it sends, and what it takes as an answer. */
#ifndef WR_HOOK_HOST_H
#define WR_HOOK_HOST_H

#include "base/json.h"

enum wr_host {
	WR_HOST_CLAUDE,
	WR_HOST_CODEX,
	WR_HOST_CURSOR,
};

extern const char *const wr_host_names[];

enum wr_moment {
	WR_BEFORE,
	WR_AFTER,
	WR_AFTER_FAILURE,
};

struct wr_event {
	enum wr_host host;
	enum wr_moment moment;
	const char *session;
	const char *call; /* the host's id for this use of the tool, if it gives one */
	const char *cwd;
	const char *workspace; /* the project, if the host names one */
	const char *tool;
	json_t *args;
	bool can_ask;
	bool can_rewrite;
};

enum wr_answer {
	WR_ANSWER_DENY,
	WR_ANSWER_ASK,
	WR_ANSWER_PASS,  /* the host's own permissions decide */
	WR_ANSWER_ALLOW, /* they are skipped */
};

struct wr_host_reply {
	enum wr_answer answer;
	const char *reason;
	const json_t *args; /* if set, these replace the proposed ones */
};

/* WR_INVALID for anything but an event of this host that warrant knows. */
int wr_event_read(struct wr_event *out, struct wr_arena *arena, enum wr_host host, const char *text,
		  size_t length);

/* What to print, which is null for nothing. */
int wr_host_reply_write(const json_t **out, struct wr_arena *arena, const struct wr_event *event,
			const struct wr_host_reply *reply);

#endif
