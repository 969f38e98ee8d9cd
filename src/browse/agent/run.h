/* What the files of the agent share. */
#ifndef WR_BROWSE_AGENT_RUN_H
#define WR_BROWSE_AGENT_RUN_H

#include "base/buffer.h"
#include "browse/agent.h"
#include "browse/agent/recipes.h"

struct wr_agent_run {
	struct wr_arena *arena;
	struct wr_browse *browse;
	const struct wr_agent_settings *settings;

	struct wr_chat chat;
	struct wr_texts answers; /* each question to the user with its answer, for a summary */

	struct wr_memory memory;
	bool has_memory;
	char briefed[WR_HASH_HEX_SIZE]; /* the signature whose priors the model was last shown */

	struct wr_agent_recipe recipe; /* its program is null until one has run */
	bool program_was_refused;

	struct wr_ending ending;
	bool finish_was_refused;
	bool is_over;
};

/* step.c: ends the run. The first reason stands, and a null one is a failed allocation. */
void wr_run_cut_short(struct wr_agent_run *run, const char *why);

/* Ends the run if the user has asked for that, and says whether it is over. */
bool wr_run_must_stop(struct wr_agent_run *run);

/* Calls a page tool. `missed` is the first of its predictions that did not come true, or null. */
int wr_run_step(struct wr_browse_step *out, const char **missed, struct wr_agent_run *run,
		const char *tool, const json_t *arguments);

/* Records a call that was not tried, and gives the words for the model. */
int wr_run_refuse(const char **out, struct wr_agent_run *run, const char *tool,
		  const char *problem);

/* turn.c: runs a reply's calls in order. `results` gets a text for each. */
int wr_run_calls(const char **results, struct wr_agent_run *run, const struct wr_reply *reply);

/* program_run.c: runs a well-formed program, and gives the model's account of it. */
int wr_run_program(const char **out, struct wr_agent_run *run, const json_t *program);

/* learning.c: reads the memory, if there is to be one. */
int wr_learning_start(struct wr_agent_run *run);

/* Adds what is remembered of the page to `text`, unless the model was last told of the same. */
int wr_learning_brief(const char **text, struct wr_agent_run *run);

/* `signature` is of the page before the step. */
int wr_learning_step(struct wr_agent_run *run, const char *signature, const char *tool,
		     const struct wr_browse_step *step);

/* Keeps what was learnt, with the program if the run has completed. */
int wr_learning_end(struct wr_agent_run *run);

/* history.c: sets the tools that the model may call next. */
int wr_history_offer(struct wr_agent_run *run);

/* Tells the model the goal and the page. */
int wr_history_start(struct wr_agent_run *run, const char *page);

/* Once the chat is too long, puts a summary of the facts in place of its older turns. */
int wr_history_shorten(struct wr_agent_run *run, const struct wr_reply *last);

/* Says in words what has been verified so far, and what has not. */
int wr_history_add_facts(struct wr_buffer *out, const struct wr_agent_run *run);

#endif
