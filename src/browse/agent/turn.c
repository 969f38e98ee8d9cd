/* The calls of one reply. They were planned together, so a surprise skips those that are left. */
#include "base/text.h"
#include "browse/agent/program.h"
#include "browse/agent/run.h"

#define SKIPPED "skipped: an earlier call of this reply did not go as planned, so this did not run."
#define NOT_LAST "skipped: finish must be the last call of its reply, so the task is still open."

struct call {
	const char *tool;
	const json_t *arguments;
	const char *result;
	bool goes_on; /* the next call of the reply may run */
};

static int finish(struct call *call, struct wr_agent_run *run)
{
	struct wr_ending ending = {0};
	int status = wr_browse_read_ending(&ending, run->browse, call->arguments);

	if (status == WR_INVALID)
		return wr_run_refuse(&call->result, run, call->tool, wr_error_message());
	if (status != WR_OK)
		return status;
	ending.cut_short = run->ending.cut_short;
	run->ending = ending;
	run->is_over = true;
	return WR_OK;
}

static int keep_answer(struct wr_agent_run *run, const struct call *call)
{
	return wr_texts_add(&run->answers, run->arena,
			    wr_arena_printf(run->arena, "You asked: %s\n%s",
					    wr_json_text(call->arguments, "question"),
					    call->result));
}

static int use_page(struct call *call, struct wr_agent_run *run)
{
	struct wr_browse_step step = {0};
	const char *missed = NULL;
	int status = wr_run_step(&step, &missed, run, call->tool, call->arguments);

	if (status != WR_OK)
		return status;
	call->result = step.text;
	if (step.result > WR_STEP_CHANGED)
		return WR_OK;

	/* What follows a question was planned without its answer. */
	if (wr_text_equal(call->tool, "askUser"))
		return keep_answer(run, call);
	call->goes_on = missed == NULL;
	if (missed != NULL)
		call->result = wr_arena_printf(
			run->arena, "%s\nThe step ran, but not as you predicted. Do not repeat it.",
			step.text);
	return call->result == NULL ? wr_no_memory() : WR_OK;
}

/* An error in the trace would outlast the mended program, so it counts only if none follows. */
static int return_program(struct call *call, struct wr_agent_run *run, const char *problem)
{
	run->program_was_refused = true;
	call->result = wr_arena_printf(run->arena, "error: %s", problem);
	if (call->result == NULL)
		return wr_no_memory();
	return wr_browse_note(
		run->browse, "plan",
		json_pack("{s:o}", "detail",
			  json_sprintf("a malformed program did not run: %s", problem)));
}

static int use_program(struct call *call, struct wr_agent_run *run)
{
	int status = wr_program_check(run->arena, call->arguments);

	if (status == WR_INVALID)
		return return_program(call, run, wr_error_message());
	if (status != WR_OK)
		return status;
	return wr_run_program(&call->result, run, wr_json_get(call->arguments, "program"));
}

static int run_call(struct call *call, struct wr_agent_run *run, const char *problem)
{
	bool is_program = run->settings->program && run->recipe.program == NULL &&
			  wr_text_equal(call->tool, "runProgram");

	if (call->arguments == NULL) {
		const char *bare = wr_text_after(problem, "Error: ");

		problem = bare != NULL ? bare : problem;
		return is_program ? return_program(call, run, problem)
				  : wr_run_refuse(&call->result, run, call->tool, problem);
	}
	if (is_program)
		return use_program(call, run);
	if (wr_text_equal(call->tool, "finish"))
		return finish(call, run);
	if (!run->settings->program)
		return use_page(call, run);
	return wr_run_refuse(&call->result, run, call->tool,
			     run->recipe.program != NULL
				     ? "the program has run; only finish is left"
				     : "the only tools are runProgram and finish");
}

static int note_skipped(struct wr_agent_run *run, size_t count)
{
	return wr_browse_note(run->browse, "plan",
			      json_pack("{s:o, s:I}", "detail",
					json_sprintf("%zu later call%s of that reply did not run",
						     count, count == 1 ? "" : "s"),
					"skipped", (json_int_t)count));
}

int wr_run_calls(const char **results, struct wr_agent_run *run, const struct wr_reply *reply)
{
	size_t count = reply->call_count;
	size_t next = 0;
	int status = WR_OK;

	for (size_t i = 0; i < count; i++)
		results[i] = SKIPPED;
	for (bool goes_on = true; goes_on && next < count && !wr_run_must_stop(run); next++) {
		struct call call = {reply->calls[next].name, reply->calls[next].arguments};

		/* Ending here would pass the run off as whole, with the model's later steps lost.
		 */
		if (wr_text_equal(call.tool, "finish") && next + 1 < count) {
			results[next] = NOT_LAST;
			break;
		}
		status = run_call(&call, run, reply->calls[next].problem);
		if (status != WR_OK)
			return status;
		results[next] = call.result;
		goes_on = call.goes_on;
	}
	return next < count ? note_skipped(run, count - next) : WR_OK;
}
