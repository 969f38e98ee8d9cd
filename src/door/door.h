/*
 * What every door does around an action: propose it, wait for a person if asked to, redeem the
 * warrant, and afterwards record what happened. Threads may share the client.
 */
#ifndef WR_DOOR_DOOR_H
#define WR_DOOR_DOOR_H

#include "plane/client.h"

struct wr_passage {
	/* The caller sets these. */
	struct wr_client *client;
	struct wr_arena *arena; /* owns the results */
	const json_t *proposal;
	int64_t patience; /* how long to wait for a review; 0 for not at all */

	/* If set, is called when the action is held and each second after. False ends the wait. */
	bool (*keep_waiting)(void *context, const json_t *decision);
	void *context;

	const json_t *decision; /* the last one */

	/* Null unless a warrant was redeemed. Run this, and never what was proposed. */
	const json_t *granted;

	int64_t retry_after; /* in seconds, after WR_RATE_LIMITED or WR_OVER_QUOTA */
};

/* A block or a hold is WR_OK with no `granted`. After any other status, nothing may run. */
int wr_door_admit(struct wr_passage *passage);

/* For a limit on the key or the tenant: why nothing ran, as a model may see it. Otherwise null. */
const char *wr_door_limit(int status);

bool wr_door_was_narrowed(const struct wr_passage *passage);

/* A few sentences on the decision that a model may see. Null if memory runs out. */
const char *wr_door_explain(const struct wr_passage *passage);

/* Records a receipt for the decision with this id. `note` may be null. */
int wr_door_report(struct wr_client *client, const char *id, enum wr_receipt_status status,
		   const char *note);

/* Calls an operation that answers in JSON. It takes over `input`; the arena owns the answer. */
int wr_door_call(json_t **answer, struct wr_client *client, struct wr_arena *arena,
		 const char *operation, json_t *input);

#endif
