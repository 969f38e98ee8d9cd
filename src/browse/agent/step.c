/* One step on the page, and whether it went as the model said it would. */
#include "base/text.h"
#include "browse/agent/evidence.h"
#include "browse/agent/run.h"

void wr_run_cut_short(struct wr_agent_run *run, const char *why)
{
	if (run->ending.cut_short == NULL)
		run->ending.cut_short = why != NULL ? why : "out of memory";
	run->is_over = true;
}

bool wr_run_must_stop(struct wr_agent_run *run)
{
	if (!run->is_over && run->settings->interrupted != NULL && run->settings->interrupted())
		wr_run_cut_short(run, "interrupted");
	return run->is_over;
}

static int find_miss(const char **out, struct wr_arena *arena, const struct wr_texts *evidence,
		     const struct wr_texts *predictions)
{
	for (size_t i = 0; i < predictions->count; i++) {
		bool is_shown = false;
		int status = wr_evidence_shows(&is_shown, arena, evidence, predictions->items[i]);

		if (status != WR_OK || !is_shown) {
			*out = predictions->items[i];
			return status;
		}
	}
	return WR_OK;
}

static int check_predictions(const char **missed, struct wr_agent_run *run,
			     const struct wr_browse_step *step, const json_t *predict)
{
	struct wr_texts predictions = {0};
	int status = json_is_string(predict)
			     ? wr_texts_add(&predictions, run->arena, json_string_value(predict))
			     : wr_json_to_texts(&predictions, run->arena, predict);

	if (status == WR_OK)
		status = find_miss(missed, run->arena, &step->evidence, &predictions);
	if (status != WR_OK || predictions.count == 0)
		return status;

	json_t *detail = *missed != NULL ? json_sprintf("no evidence of \"%s\"", *missed)
					 : json_string("as predicted");

	return wr_browse_note(run->browse, *missed != NULL ? "mispredict" : "speculate",
			      json_pack("{s:o, s:o}", "detail", detail, "predicted",
					wr_json_from_texts(&predictions)));
}

int wr_run_step(struct wr_browse_step *out, const char **missed, struct wr_agent_run *run,
		const char *tool, const json_t *arguments)
{
	char signature[WR_HASH_HEX_SIZE];
	int status = wr_memory_signature(signature, run->arena, wr_browse_page(run->browse));

	*missed = NULL;
	if (status == WR_OK)
		status = wr_browse_call(out, run->browse, run->arena, tool, arguments);
	if (status == WR_OK)
		status = wr_learning_step(run, signature, tool, out);
	if (status != WR_OK)
		return status;
	if (out->fatal)
		wr_run_cut_short(run, "the browser or the ledger was lost");
	if (out->fatal || out->result > WR_STEP_CHANGED)
		return WR_OK;
	return check_predictions(missed, run, out, wr_json_get(arguments, "predict"));
}

int wr_run_refuse(const char **out, struct wr_agent_run *run, const char *tool, const char *problem)
{
	const char *kept = wr_arena_string(run->arena, problem);

	run->finish_was_refused = run->finish_was_refused || wr_text_equal(tool, "finish");
	*out = kept != NULL ? wr_arena_printf(run->arena, "error: %s", kept) : NULL;
	return *out == NULL ? wr_no_memory() : wr_browse_refuse(run->browse, tool, kept);
}
