/* Keeps the model's key out of what its endpoint answers. A null `secret` changes nothing. */
#ifndef WR_NET_MODEL_SECRET_H
#define WR_NET_MODEL_SECRET_H

#include "net/model_chat.h"

/* Overwrites it with stars in every string value. */
int wr_model_strike(json_t *json, const char *secret);

/* The same for a call's arguments. If it is still among them, the call gets a problem instead. */
int wr_model_strike_from_call(struct wr_tool_call *call, struct wr_arena *arena,
			      const char *secret);

#endif
