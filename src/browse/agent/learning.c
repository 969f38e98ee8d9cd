/* Where a run meets its memory. Trouble with the file is noted, and never ends the run. */
#include <string.h>

#include "base/text.h"
#include "browse/agent/priors.h"
#include "browse/agent/recipes.h"
#include "browse/agent/run.h"

static int give_up_memory(struct wr_agent_run *run, const char *consequence)
{
	run->has_memory = false;
	return wr_browse_note(run->browse, "plan",
			      json_pack("{s:o, s:b}", "detail",
					json_sprintf("%s: %s", consequence, wr_error_message()),
					"memory", false));
}

int wr_learning_start(struct wr_agent_run *run)
{
	run->memory.arena = run->arena;
	run->has_memory = run->settings->memory != NULL;
	if (!run->has_memory || wr_memory_load(&run->memory, run->settings->memory) == WR_OK)
		return WR_OK;
	return give_up_memory(run, "running without memory until its file is mended or removed");
}

int wr_learning_brief(const char **text, struct wr_agent_run *run)
{
	struct wr_buffer longer = {.arena = run->arena};
	char signature[WR_HASH_HEX_SIZE];

	if (!run->has_memory)
		return WR_OK;

	int status = wr_memory_signature(signature, run->arena, wr_browse_page(run->browse));

	if (status != WR_OK || wr_text_equal(signature, run->briefed))
		return status;
	memcpy(run->briefed, signature, sizeof(signature));
	wr_buffer_text(&longer, *text);
	if (run->settings->program)
		wr_recipes_describe(&longer, &run->memory, signature);
	wr_priors_describe(&longer, &run->memory, signature);
	return wr_buffer_finish(text, &longer);
}

/* A control needs no prior: it takes the value that it is given. */
static const char *prefix_for(const char *tool)
{
	if (wr_text_equal(tool, "openObject") || wr_text_equal(tool, "navigate"))
		return "object";
	return wr_text_equal(tool, "invokeAction") ? "action" : NULL;
}

int wr_learning_step(struct wr_agent_run *run, const char *signature, const char *tool,
		     const struct wr_browse_step *step)
{
	enum wr_drift drift = WR_DRIFT_NONE;

	/* A step that failed or was denied says nothing of what it does when it works. */
	if (!run->has_memory || prefix_for(tool) == NULL || step->result < WR_STEP_CONFIRMED ||
	    step->result > WR_STEP_UNVERIFIED)
		return WR_OK;

	const char *name = wr_arena_printf(run->arena, "%s:%s", prefix_for(tool), step->name);
	int status = name == NULL ? wr_no_memory()
				  : wr_priors_learn(&drift, &run->memory, signature, name, step);

	if (status != WR_OK || drift == WR_DRIFT_NONE)
		return status;
	return wr_browse_note(
		run->browse, "drift",
		json_pack("{s:o}", "detail",
			  json_sprintf("%s no longer does what it did; its prior is %s", name,
				       drift == WR_DRIFT_ADOPTED ? "replaced" : "dropped")));
}

static int keep_recipe(struct wr_agent_run *run)
{
	json_t *facts = NULL;

	if (run->recipe.program == NULL || run->ending.cut_short != NULL ||
	    run->ending.goal_missed || (run->finish_was_refused && !run->ending.goal_claimed))
		return WR_OK;

	int status = wr_browse_facts(&facts, run->browse, run->arena);

	if (status != WR_OK || !wr_text_equal(wr_json_text(facts, "outcome"), "completed"))
		return status;
	return wr_recipes_store(&run->memory, &run->recipe);
}

int wr_learning_end(struct wr_agent_run *run)
{
	if (!run->has_memory)
		return WR_OK;

	int status = keep_recipe(run);

	if (status == WR_OK)
		status = wr_memory_save(&run->memory, run->settings->memory);
	return status == WR_OK ? WR_OK : give_up_memory(run, "what this run learnt was not kept");
}
