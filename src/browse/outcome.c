#include "browse/outcome.h"

#include "base/buffer.h"
#include "base/text.h"

const char *const wr_step_result_names[] = {
	"read", "confirmed", "changed", "unverified", "failed", "unknown", "denied", "error", NULL,
};

/* The lists in the facts. A setback that a later success has cleared is in none. */
enum list {
	VERIFIED,
	MOVES,
	NARROWED,
	UNKNOWN,
	UNVERIFIED,
	WRITE_ERRORS,
	CANCELLED,
	UNANSWERED,
	LIST_COUNT,
};

static const char *const list_names[] = {
	"verified",   "moves",       "narrowed",  "unknown",
	"unverified", "writeErrors", "cancelled", "unanswered",
};

struct tally {
	json_t *lists[LIST_COUNT];
	json_int_t confirmed;
	json_int_t clarifications;
	const char *lost;    /* why the session could not go on */
	bool garbled_ending; /* `finish` was called in a way that could not be read */
	bool out_of_memory;
};

static bool is_a(const json_t *step, const char *type)
{
	return wr_text_equal(wr_json_text(step, "type"), type);
}

enum wr_step_result wr_outcome_of_action(const json_t *action)
{
	const json_t *held = wr_json_get(action, "postconditionHeld");

	if (!wr_json_is_true(action, "settled"))
		return WR_STEP_UNKNOWN;
	if (json_array_size(wr_json_get(action, "failures")) > 0)
		return WR_STEP_FAILED;
	if (held != NULL)
		return json_is_true(held) ? WR_STEP_CONFIRMED : WR_STEP_UNVERIFIED;
	if (wr_json_is_true(action, "reads"))
		return WR_STEP_READ;
	if (json_array_size(wr_json_get(action, "evidence")) > 0)
		return WR_STEP_CHANGED;
	return WR_STEP_UNVERIFIED;
}

/* Whether `whole` has all that `part` has. */
static bool covers(const json_t *whole, const json_t *part)
{
	const char *name;
	json_t *member;

	if (!json_is_object(part))
		return json_equal(whole, part);
	json_object_foreach ((json_t *)part, name, member) {
		if (!covers(json_object_get(whole, name), member))
			return false;
	}
	return true;
}

/* A control can keep a value that the page failed to save, so finding it there mends nothing. */
static bool can_clear(const json_t *later, const json_t *setback)
{
	enum wr_step_result result = wr_outcome_of_action(later);

	if (result == WR_STEP_CONFIRMED && json_array_size(wr_json_get(later, "evidence")) == 0)
		return json_array_size(wr_json_get(setback, "failures")) == 0;
	return result <= WR_STEP_CHANGED;
}

/* A call that could not be tried is known only in part, so a success need only fit that part. */
static bool is_cleared(const json_t *steps, size_t position)
{
	const json_t *setback = json_array_get(steps, position);
	const json_t *wanted = wr_json_get(setback, "operation");

	for (size_t i = position + 1; i < json_array_size(steps); i++) {
		const json_t *later = json_array_get(steps, i);
		const json_t *done = wr_json_get(later, "operation");

		if (!is_a(later, "action") || !can_clear(later, setback))
			continue;
		if (is_a(setback, "error") ? covers(done, wanted) : json_equal(done, wanted))
			return true;
	}
	return false;
}

static void enter(struct tally *tally, enum list list, const json_t *step)
{
	static const char *const shown[] = {"result",  "evidence", "detail",
					    "verdict", "decision", "question"};
	const json_t *operation = wr_json_get(step, "operation");
	json_t *item =
		json_pack("{s:O*, s:O*, s:O*}", "tool", wr_json_get(operation, "tool"), "ref",
			  wr_json_get(operation, "ref"), "owner", wr_json_get(operation, "owner"));

	for (size_t i = 0; i < WR_COUNT(shown); i++) {
		json_t *member = wr_json_get(step, shown[i]);

		if (member != NULL && json_object_set(item, shown[i], member) != 0)
			tally->out_of_memory = true;
	}
	if (json_array_append_new(tally->lists[list], item) != 0)
		tally->out_of_memory = true;
}

static void count_success(struct tally *tally, const json_t *action, enum wr_step_result result)
{
	bool did_something = result != WR_STEP_READ && !wr_json_is_true(action, "moves") &&
			     json_array_size(wr_json_get(action, "evidence")) > 0;

	enter(tally, did_something ? VERIFIED : MOVES, action);
	tally->confirmed += did_something && result == WR_STEP_CONFIRMED;
	if (wr_json_is_true(action, "narrowed"))
		enter(tally, NARROWED, action);
}

static void count_action(struct tally *tally, const json_t *steps, size_t position)
{
	const json_t *action = json_array_get(steps, position);
	enum wr_step_result result = wr_outcome_of_action(action);

	if (result <= WR_STEP_CHANGED)
		count_success(tally, action, result);
	else if (result == WR_STEP_UNKNOWN)
		enter(tally, UNKNOWN, action);
	else if (!is_cleared(steps, position))
		enter(tally, result == WR_STEP_FAILED ? WRITE_ERRORS : UNVERIFIED, action);
}

static void count_error(struct tally *tally, const json_t *steps, size_t position)
{
	const json_t *error = json_array_get(steps, position);

	if (wr_json_is_true(error, "fatal") && tally->lost == NULL)
		tally->lost = wr_json_text(error, "detail");
	if (wr_text_equal(wr_json_text(error, "tool"), "finish"))
		tally->garbled_ending = true;
	if (wr_json_get(error, "operation") != NULL && !is_cleared(steps, position))
		enter(tally, WRITE_ERRORS, error);
}

static void count_step(struct tally *tally, const json_t *steps, size_t position)
{
	const json_t *step = json_array_get(steps, position);
	const json_t *next = json_array_get(steps, position + 1);

	if (is_a(step, "action"))
		count_action(tally, steps, position);
	if (is_a(step, "error"))
		count_error(tally, steps, position);
	if (is_a(step, "cancelled") && !is_cleared(steps, position))
		enter(tally, CANCELLED, step);
	if (is_a(step, "dispatch") &&
	    !json_equal(wr_json_get(step, "decision"), wr_json_get(next, "decision")))
		enter(tally, UNKNOWN, step);
	if (is_a(step, "clarify") && !wr_json_is_true(step, "answered"))
		enter(tally, UNANSWERED, step);
	tally->clarifications += is_a(step, "clarify");
}

static size_t count_of(const struct tally *tally, enum list list)
{
	return json_array_size(tally->lists[list]);
}

/* Null if the run ended by itself, or has not ended. */
static const char *why_cut_short(const struct tally *tally, const json_t *finish)
{
	return tally->lost != NULL ? tally->lost : wr_json_text(finish, "cutShort");
}

static bool is_goal_missed(const struct tally *tally, const json_t *finish)
{
	const json_t *met = wr_json_get(finish, "goalMet");

	return met != NULL ? !json_is_true(met) : tally->garbled_ending;
}

static const char *choose_outcome(const struct tally *tally, const json_t *finish)
{
	bool did_something = count_of(tally, VERIFIED) > 0;
	size_t faults = count_of(tally, UNVERIFIED) + count_of(tally, WRITE_ERRORS) +
			count_of(tally, UNANSWERED);
	size_t refusals = count_of(tally, CANCELLED) + count_of(tally, NARROWED);

	if (count_of(tally, UNKNOWN) > 0)
		return "unknown";
	if (!did_something && faults == 0 && refusals > 0)
		return "cancelled";
	if (why_cut_short(tally, finish) != NULL)
		return "failed";
	if (faults + refusals > 0)
		return did_something ? "partial" : "failed";
	if (is_goal_missed(tally, finish))
		return "failed";
	return did_something ? "completed" : "answered";
}

static void add_count(struct wr_buffer *out, size_t count, const char *noun, const char *rest)
{
	if (count > 0)
		wr_buffer_printf(out, "%s%zu %s%s %s.", out->length > 0 ? " " : "", count, noun,
				 count == 1 ? "" : "s", rest);
}

static void summarize(struct wr_buffer *out, const struct tally *tally, const json_t *finish)
{
	size_t confirmed = (size_t)tally->confirmed;

	if (count_of(tally, VERIFIED) == 0)
		wr_buffer_text(out, "No write was verified.");
	add_count(out, confirmed, "write", "confirmed");
	add_count(out, count_of(tally, VERIFIED) - confirmed, "write",
		  "changed the page, with no postcondition to check");
	add_count(out, count_of(tally, NARROWED), "write", "ran for less than was asked");
	add_count(out, count_of(tally, UNKNOWN), "step", "may or may not have taken effect");
	add_count(out, count_of(tally, UNVERIFIED), "step", "could not be verified");
	add_count(out, count_of(tally, WRITE_ERRORS), "step", "failed");
	add_count(out, count_of(tally, CANCELLED), "step", "denied");
	add_count(out, count_of(tally, UNANSWERED), "question", "went unanswered");
	if (why_cut_short(tally, finish) != NULL)
		wr_buffer_printf(out, " Cut short: %s.", why_cut_short(tally, finish));
	if (finish != NULL && is_goal_missed(tally, finish))
		wr_buffer_text(out, " The model did not say that the goal was met.");
}

int wr_outcome_facts(json_t **out, struct wr_arena *arena, const json_t *steps,
		     const json_t *finish)
{
	struct wr_buffer summary = {.arena = arena};
	struct tally tally = {0};

	for (size_t i = 0; i < LIST_COUNT; i++)
		tally.lists[i] = wr_json_keep(arena, json_array());
	for (size_t i = 0; i < json_array_size(steps); i++)
		count_step(&tally, steps, i);
	summarize(&summary, &tally, finish);
	if (tally.out_of_memory || summary.failed)
		return wr_no_memory();

	json_int_t changed = (json_int_t)count_of(&tally, VERIFIED) - tally.confirmed;

	*out = wr_json_keep(arena, json_pack("{s:s, s:s, s:I, s:I, s:I}", "outcome",
					     choose_outcome(&tally, finish), "summary",
					     summary.data, "confirmed", tally.confirmed, "changed",
					     changed, "clarifications", tally.clarifications));
	for (size_t i = 0; i < LIST_COUNT; i++) {
		if (json_object_set(*out, list_names[i], tally.lists[i]) != 0)
			return wr_no_memory();
	}
	return WR_OK;
}
