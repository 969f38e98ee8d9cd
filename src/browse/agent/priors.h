/* What each action did the last time that it ran on a page like this one. */
#ifndef WR_BROWSE_AGENT_PRIORS_H
#define WR_BROWSE_AGENT_PRIORS_H

#include "base/buffer.h"
#include "browse/agent/memory.h"
#include "browse/session.h"

enum wr_drift {
	WR_DRIFT_NONE,
	WR_DRIFT_ADOPTED, /* it missed twice, and what was confirmed instead is now the prior */
	WR_DRIFT_EVICTED, /* it missed twice, and nothing was confirmed */
};

/*
 * `name` is such as "action:resolve", and the step is confirmed, changed or unverified. Any
 * verified change can meet a prior, but only what a postcondition confirmed becomes one.
 */
int wr_priors_learn(enum wr_drift *out, struct wr_memory *memory, const char *signature,
		    const char *name, const struct wr_browse_step *step);

/* Adds a paragraph for the model, or nothing if there are none for the page. */
void wr_priors_describe(struct wr_buffer *out, const struct wr_memory *memory,
			const char *signature);

#endif
