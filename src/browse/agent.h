/* The model's side of a run: turns, lookahead, programs, and what is remembered between runs. */
#ifndef WR_BROWSE_AGENT_H
#define WR_BROWSE_AGENT_H

#include "browse/session.h"
#include "net/model.h"

#define WR_AGENT_TURNS 12

struct wr_agent_settings {
	struct wr_model *model;
	const char *goal;
	const char *memory; /* the file of priors and recipes, or null to keep none */
	int64_t turns;
	int64_t patience; /* for one reply, retries included */
	bool program;     /* offer only runProgram and finish */
	bool (*interrupted)(void);
};

/*
 * Lets the model work until it finishes or cannot go on. Whatever happens, `out` says how it
 * ended, in texts that the arena owns, and the caller finishes the session.
 */
void wr_agent_run(struct wr_ending *out, struct wr_browse *browse, struct wr_arena *arena,
		  const struct wr_agent_settings *settings);

#endif
