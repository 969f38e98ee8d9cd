/*
 * A client for any endpoint that speaks OpenAI's chat completions. There is no default host. The
 * key goes into one header and nowhere else: it is struck from whatever the endpoint sends back.
 */
#ifndef WR_NET_MODEL_H
#define WR_NET_MODEL_H

#include "net/model_chat.h"

#define WR_MODEL_LARGEST_ANSWER (4 * 1024 * 1024)

struct wr_model_settings {
	const char *base_url; /* such as https://host/v1 */
	const char *name;
	const char *key;      /* or null, for an endpoint that needs none */
	long timeout_seconds; /* of one attempt; 0 for 60 */

	/* If set, is asked while waiting for an answer or to try again. True gives up. */
	bool (*interrupted)(void);
};

/* The arena owns it, and one thread uses it at a time. */
struct wr_model;

/* Checks the settings and contacts nothing. */
int wr_model_open(struct wr_model **out, struct wr_arena *arena,
		  const struct wr_model_settings *settings);

/*
 * Asks for the chat's next message, which lives in the chat's arena and is not yet part of it.
 * A passing fault is tried again three times, but no attempt or wait runs more than a second past
 * `deadline`, which is on the steady clock. With no answer it is WR_UNAVAILABLE, and `fault` and
 * `attempts` are set.
 */
int wr_model_ask(struct wr_reply *out, struct wr_model *model, const struct wr_chat *chat,
		 int64_t deadline);

#endif
