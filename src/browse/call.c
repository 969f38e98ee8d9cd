/* The way from a call to its tool, and how one that cannot be tried ends. */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/internal.h"
#include "browse/marks.h"
#include "browse/schema.h"

#define LARGEST_INPUT (64 * 1024)
#define DEEPEST_INPUT 32

static const struct tool {
	const char *name;
	int (*run)(struct wr_attempt *attempt);
	bool only_reads;
} tools[] = {
	{"observePage", wr_tool_observe, true},
	{"readSurface", wr_tool_read, true},
	{"askUser", wr_tool_ask, true},
	{"finish", NULL, true},
	{"openObject", wr_tool_open},
	{"navigate", wr_tool_open},
	{"setControl", wr_tool_set},
	{"invokeAction", wr_tool_invoke},
	{"visit", wr_tool_visit},
};

static const struct tool *tool_named(const char *name)
{
	for (size_t i = 0; i < WR_COUNT(tools); i++) {
		if (wr_text_equal(tools[i].name, name))
			return &tools[i];
	}
	return NULL;
}

static const json_t *schema_in(const json_t *list, const char *name)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		if (wr_text_equal(wr_json_text(json_array_get(list, i), "name"), name))
			return wr_json_get(json_array_get(list, i), "inputSchema");
	}
	return NULL;
}

static int end_in_error(struct wr_attempt *attempt, bool fatal)
{
	const char *detail = wr_arena_string(&attempt->browse->arena, wr_error_message());
	const json_t *decision = wr_json_get(attempt->passage.decision, "id");

	if (detail == NULL)
		return wr_no_memory();
	if (fatal)
		attempt->browse->lost = detail;
	attempt->step->result = WR_STEP_ERROR;
	attempt->step->text = wr_arena_printf(attempt->arena, "error: %s", detail);
	return wr_browse_record(attempt->browse, "error",
				json_pack("{s:s*, s:s, s:O*, s:O*, s:O*}", "tool", attempt->tool,
					  "detail", detail, "operation", attempt->operation,
					  "decision", decision, "fatal",
					  fatal ? json_true() : NULL));
}

/* An error that comes of a page may quote it. */
static int tell_error(struct wr_attempt *attempt, const char *detail)
{
	struct wr_buffer text = {.arena = attempt->arena};

	wr_describe_error(&text, detail);
	return wr_buffer_finish(&attempt->step->text, &text);
}

int wr_attempt_end(struct wr_attempt *attempt, int status)
{
	status = end_in_error(attempt, status != WR_INVALID && status != WR_REFUSED);
	if (status != WR_OK)
		return status;
	return tell_error(attempt, wr_json_text(wr_browse_last_step(attempt->browse), "detail"));
}

int wr_browse_lose(struct wr_browse *browse)
{
	struct wr_browse_step unused = {0};

	return end_in_error(&(struct wr_attempt){browse, &browse->arena, &unused}, true);
}

/* Models write null for what they leave out. */
static int check_input(json_t **out, struct wr_arena *arena, const json_t *schema,
		       const json_t *input)
{
	const char *name = NULL;
	const char *text = NULL;
	json_t *value;
	void *next;

	if (input != NULL && !json_is_object(input))
		return wr_fail(WR_INVALID, "the arguments must be an object");
	if (wr_json_depth(input) > DEEPEST_INPUT)
		return wr_fail(WR_INVALID, "the arguments may nest %d deep", DEEPEST_INPUT);
	*out = wr_json_keep(arena, input != NULL ? json_copy((json_t *)input) : json_object());
	if (*out == NULL || wr_json_canonical(&text, arena, *out) != WR_OK)
		return wr_no_memory();
	if (strlen(text) > LARGEST_INPUT)
		return wr_fail(WR_INVALID, "the arguments may be %d bytes", LARGEST_INPUT);
	json_object_foreach_safe(*out, next, name, value)
	{
		if (json_is_null(value))
			json_object_del(*out, name);
	}
	return wr_schema_check(&name, schema, *out);
}

/* A call of anything but a reading tool counts against the outcome until it has succeeded. */
static int name_attempt(struct wr_attempt *attempt, const char *name)
{
	const struct tool *tool = tool_named(name);

	wr_error_set("%.80s", name != NULL ? name : "");
	attempt->tool = wr_arena_string(attempt->arena, wr_error_message());
	if (attempt->tool == NULL)
		return wr_no_memory();
	if (tool != NULL && tool->only_reads)
		return WR_OK;

	/* `navigate` and `openObject` are one operation, so a success of either mends both. */
	const char *kind = tool != NULL && tool->run == wr_tool_open ? "openObject" : attempt->tool;

	attempt->operation = wr_json_keep(attempt->arena, json_pack("{s:s}", "tool", kind));
	return attempt->operation == NULL ? wr_no_memory() : WR_OK;
}

static int run_tool(struct wr_attempt *attempt, const json_t *arguments)
{
	struct wr_browse *browse = attempt->browse;
	const struct tool *tool = tool_named(attempt->tool);
	json_t *input = NULL;

	/* A tool that --read-only hides is still known, so that calling it is a denial. */
	bool is_known = schema_in(browse->tools, attempt->tool) != NULL ||
			(tool != NULL && tool->run != wr_tool_visit && !tool->only_reads);

	if (!is_known || tool == NULL || tool->run == NULL) {
		wr_error_set("there is no tool \"%s\"", attempt->tool);
		return end_in_error(attempt, false);
	}
	if (check_input(&input, attempt->arena, schema_in(browse->all_tools, tool->name),
			arguments) != WR_OK)
		return end_in_error(attempt, false);
	attempt->input = input;
	return tool->run(attempt);
}

/* The page may show a password that it was given. The marks must outlast any password. */
static int strike_secrets(struct wr_attempt *attempt)
{
	const char *text = attempt->step->text;
	const char *start = text != NULL ? strstr(text, WR_MARK_OPENING) : NULL;
	const char *end = start != NULL ? strstr(start, WR_MARK_CLOSING) : NULL;

	if (end == NULL)
		return text != NULL ? WR_OK : wr_no_memory();
	start += strlen(WR_MARK_OPENING);

	json_t *words = wr_json_keep(attempt->arena, json_stringn(start, (size_t)(end - start)));

	if (words == NULL || wr_secrets_strike(words, attempt->browse, attempt->arena) != WR_OK)
		return wr_no_memory();
	attempt->step->text = wr_arena_printf(attempt->arena, "%.*s%s%s", (int)(start - text), text,
					      json_string_value(words), end);
	return attempt->step->text != NULL ? WR_OK : wr_no_memory();
}

int wr_browse_call(struct wr_browse_step *out, struct wr_browse *browse, struct wr_arena *arena,
		   const char *tool, const json_t *arguments)
{
	struct wr_attempt attempt = {browse, arena, out};
	int status = name_attempt(&attempt, tool);

	*out = (struct wr_browse_step){WR_STEP_ERROR};
	if (status == WR_OK && browse->lost != NULL) {
		status = tell_error(&attempt, browse->lost);
	} else if (status == WR_OK && wr_browse_is_full(browse)) {
		wr_error_set("a run may have %d steps", WR_BROWSE_MOST_STEPS);
		status = end_in_error(&attempt, true);
	} else if (status == WR_OK) {
		status = run_tool(&attempt, arguments);
	}
	if (status == WR_OK)
		status = strike_secrets(&attempt);
	if (status != WR_OK && browse->lost == NULL)
		browse->lost = "a step could not be recorded";
	out->fatal = browse->lost != NULL;
	return status;
}

int wr_browse_refuse(struct wr_browse *browse, const char *tool, const char *problem)
{
	struct wr_browse_step step = {0};
	struct wr_attempt attempt = {browse, &browse->arena, &step};
	const char *kept = wr_arena_string(&browse->arena, problem);
	int status = kept == NULL ? wr_no_memory() : name_attempt(&attempt, tool);

	if (status != WR_OK || browse->lost != NULL)
		return status;
	wr_error_set("%s", kept);
	return end_in_error(&attempt, wr_browse_is_full(browse));
}

int wr_browse_read_ending(struct wr_ending *out, const struct wr_browse *browse,
			  const json_t *arguments)
{
	struct wr_arena scratch = {0};
	json_t *input = NULL;
	int status = check_input(&input, &scratch, schema_in(browse->tools, "finish"), arguments);

	wr_arena_free(&scratch);
	if (status != WR_OK)
		return status;
	*out = (struct wr_ending){
		.narration = wr_json_text(arguments, "answer"),
		.goal_missed = json_is_false(wr_json_get(arguments, "goalMet")),
		.goal_claimed = wr_json_is_true(arguments, "goalMet"),
	};
	return WR_OK;
}
