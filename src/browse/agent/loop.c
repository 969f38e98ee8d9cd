/* Asking the model, and doing what it says, until one of them ends the run. */
#include <inttypes.h>

#include "base/time.h"
#include "browse/agent/run.h"

/* The model's words are left out: they may hold a password that the session has yet to learn of. */
static int note_turn(struct wr_agent_run *run, const struct wr_reply *reply, int64_t turn,
		     int64_t took)
{
	static const char *const remarks[] = {
		[WR_FINISH_WHOLE] = "",
		[WR_FINISH_CUT_OFF] = ", cut off",
		[WR_FINISH_FILTERED] = ", filtered",
	};

	return wr_browse_note(
		run->browse, "thinking",
		json_pack("{s:o, s:I, s:i, s:I, s:o*, s:o*}", "detail",
			  json_sprintf("turn %" PRId64 ": %zu call%s%s", turn, reply->call_count,
				       reply->call_count == 1 ? "" : "s", remarks[reply->finish]),
			  "turn", (json_int_t)turn, "attempts", reply->attempts, "milliseconds",
			  (json_int_t)(took / WR_MILLISECOND), "promptTokens",
			  reply->has_usage ? json_integer(reply->prompt_tokens) : NULL,
			  "completionTokens",
			  reply->has_usage ? json_integer(reply->completion_tokens) : NULL));
}

static int ask(struct wr_reply *out, struct wr_agent_run *run, int64_t turn)
{
	int64_t start = wr_time_steady();
	int status = wr_model_ask(out, run->settings->model, &run->chat,
				  start + run->settings->patience);

	if (status != WR_OK)
		return wr_fail_within(status, "the model gave no answer");
	return note_turn(run, out, turn, wr_time_steady() - start);
}

static int take_words(struct wr_agent_run *run, const struct wr_reply *reply)
{
	if (reply->finish == WR_FINISH_WHOLE) {
		run->ending.narration = reply->content;
		run->is_over = true;
		return WR_OK;
	}

	int status = wr_chat_add_turn(&run->chat, reply, NULL);

	if (status != WR_OK)
		return status;
	return wr_chat_say(&run->chat, "user",
			   "That reply was cut off or filtered. Go on, briefly, with a tool call.");
}

static int take_calls(struct wr_agent_run *run, const struct wr_reply *reply)
{
	const char **results = wr_arena_array(run->arena, reply->call_count, sizeof(*results));
	int status = results == NULL ? wr_no_memory() : wr_run_calls(results, run, reply);

	if (status != WR_OK || run->is_over)
		return status;

	/* Some chat templates refuse a user's message after a tool's, so priors join the last. */
	if (run->recipe.program == NULL)
		status = wr_learning_brief(&results[reply->call_count - 1], run);
	return status == WR_OK ? wr_chat_add_turn(&run->chat, reply, results) : status;
}

static int take_turn(struct wr_agent_run *run, int64_t turn)
{
	struct wr_reply reply = {0};
	int status = wr_history_offer(run);

	if (status == WR_OK)
		status = ask(&reply, run, turn);

	if (wr_run_must_stop(run) || status != WR_OK)
		return status;
	status = reply.call_count > 0 ? take_calls(run, &reply) : take_words(run, &reply);
	return status == WR_OK && !run->is_over ? wr_history_shorten(run, &reply) : status;
}

static int work(struct wr_agent_run *run)
{
	int64_t turns = run->settings->turns;
	struct wr_browse_step page = {0};
	const char *missed = NULL;
	int status = wr_learning_start(run);

	if (status == WR_OK)
		status = wr_run_step(&page, &missed, run, "observePage", NULL);
	if (status == WR_OK)
		status = wr_history_start(run, page.text);
	for (int64_t turn = 1; status == WR_OK && !wr_run_must_stop(run); turn++) {
		if (turn > turns)
			return wr_fail(WR_REFUSED, "the model did not finish in %" PRId64 " turn%s",
				       turns, turns == 1 ? "" : "s");
		status = take_turn(run, turn);
	}
	return status;
}

void wr_agent_run(struct wr_ending *out, struct wr_browse *browse, struct wr_arena *arena,
		  const struct wr_agent_settings *settings)
{
	struct wr_agent_run run = {arena, browse, settings, .chat.arena = arena};

	if (work(&run) != WR_OK)
		wr_run_cut_short(&run, wr_arena_string(arena, wr_error_message()));
	if (run.program_was_refused && run.recipe.program == NULL)
		wr_run_cut_short(&run, "the model wrote no well-formed program");
	if (wr_learning_end(&run) != WR_OK)
		wr_run_cut_short(&run, wr_arena_string(arena, wr_error_message()));
	*out = run.ending;
}
