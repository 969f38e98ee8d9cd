/*
 * The DevTools protocol over a pair of pipes: JSON messages that each end with a NUL. Events are
 * heard only while a call here waits. Once the browser is lost, all of these are WR_UNAVAILABLE.
 */
#ifndef WR_BROWSE_PAGE_DEVTOOLS_H
#define WR_BROWSE_PAGE_DEVTOOLS_H

#include "base/buffer.h"
#include "base/json.h"
#include "net/coprocess.h"

/* Start one with the first five members set and the rest zeroed. */
struct wr_devtools {
	const struct wr_coprocess *process;
	bool (*interrupted)(void); /* may be null */

	/* An event that is not wanted is dropped unparsed, however large. */
	bool (*wants)(const char *method);

	/* It may send, but not wait. Whatever it keeps of `params`, it must copy or hold. */
	void (*hear)(void *context, const char *method, json_t *params);
	void *context;

	const char *lost;    /* why; or null */
	const char *speaker; /* the session of the event being heard; null for the browser */
	int64_t last_id;
	int64_t awaited;
	json_t *reply;

	struct wr_arena arena;
	struct wr_buffer incoming;
	struct wr_buffer outgoing;
	bool skipping;
};

/* Queues a command, and gives its id. `session` is null for the browser. Takes over `params`. */
int64_t wr_devtools_send(struct wr_devtools *devtools, const char *session, const char *method,
			 json_t *params);

/*
 * Waits for the reply to a command. `*out` is its result, or null if the deadline came first. An
 * error for a reply is WR_REFUSED.
 */
int wr_devtools_await(json_t **out, struct wr_devtools *devtools, struct wr_arena *arena,
		      int64_t id, int64_t deadline);

/* Hears what has come, waiting at most `patience` for the first of it. */
int wr_devtools_listen(struct wr_devtools *devtools, int64_t patience);

/* Gives the browser up, unless it is already lost. `why` must be static. */
int wr_devtools_lose(struct wr_devtools *devtools, const char *why);

void wr_devtools_free(struct wr_devtools *devtools);

#endif
