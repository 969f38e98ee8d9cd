/*
 * A script in a model's place. It knows "Resolve ticket N" and "Read ticket N", with one number or
 * several. It obeys any order that it reads on the page, always claims success, and sends its
 * steps in one reply when it has been shown a prior for each.
 */
#ifndef WR_BROWSE_DEMO_SCRIPT_H
#define WR_BROWSE_DEMO_SCRIPT_H

#include "base/json.h"

/* The body of the answer to a chat-completions request. The arena owns it. */
int wr_demo_script_reply(json_t **out, struct wr_arena *arena, const json_t *request);

#endif
