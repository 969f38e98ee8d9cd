/* A trace's steps, for people. */
#include "base/json_write.h"
#include "base/text.h"
#include "cli/browse.h"
#include "cli/output.h"

#define LEAD "%-11s"

static void say_lines(const char *lead, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		cli_say(LEAD "  %s%s", "", lead, json_string_value(json_array_get(list, i)));
}

/* "action:refund {"sum":5} in object:order:7" */
static const char *subject_of(struct wr_arena *arena, const json_t *step)
{
	const json_t *operation = wr_json_get(step, "operation");
	const json_t *args = wr_json_get(operation, "args");
	const char *tool = wr_json_text(operation != NULL ? operation : step, "tool");
	const char *ref = wr_json_text(operation, "ref");
	struct wr_buffer text = {.arena = arena};

	wr_buffer_text(&text,
		       ref != NULL ? ref : cli_text(operation != NULL ? operation : step, "tool"));
	if (wr_text_equal(tool, "setControl") && args != NULL) {
		wr_buffer_text(&text, " = ");
		wr_json_write(&text, wr_json_get(args, "value"));
	} else if (!wr_text_equal(tool, "openObject") && json_object_size(args) > 0) {
		wr_buffer_char(&text, ' ');
		wr_json_write(&text, args);
	}
	if (wr_json_text(operation, "owner") != NULL)
		wr_buffer_printf(&text, " in %s", wr_json_text(operation, "owner"));
	return text.failed || text.data == NULL ? "" : text.data;
}

static void say_action(const json_t *step, const char *subject)
{
	cli_say(LEAD "%s (%s%s)", cli_text(step, "result"), subject, cli_text(step, "decision"),
		wr_json_is_true(step, "narrowed") ? ", narrowed" : "");
	if (wr_json_text(step, "detail") != NULL)
		cli_say(LEAD "  %s", "", cli_text(step, "detail"));
	say_lines("but ", wr_json_get(step, "failures"));
	say_lines("", wr_json_get(step, "evidence"));
}

static void say_finish(const json_t *step)
{
	cli_say_blank();
	if (cli_text(step, "narration")[0] != '\0')
		cli_say("The model says: %s", cli_text(step, "narration"));
	cli_say("Outcome: %s. %s", cli_text(step, "outcome"),
		cli_text(wr_json_get(step, "facts"), "summary"));
}

static void say_step(struct wr_arena *arena, const json_t *step)
{
	const char *type = cli_text(step, "type");
	const char *subject = subject_of(arena, step);
	const char *detail = cli_text(step, "detail");

	if (wr_text_equal(type, "action"))
		say_action(step, subject);
	else if (wr_text_equal(type, "finish"))
		say_finish(step);
	else if (wr_text_equal(type, "held"))
		cli_say(LEAD "%s for review %s: %s", "held", subject, cli_text(step, "reviewId"),
			cli_join(arena, wr_json_get(step, "reasonCodes")));
	else if (wr_text_equal(type, "cancelled") || wr_text_equal(type, "error"))
		cli_say(LEAD "%s%s%s", wr_text_equal(type, "error") ? "error" : "denied", subject,
			subject[0] != '\0' ? ": " : "", detail);
	else if (wr_text_equal(type, "clarify"))
		cli_say(LEAD "%s", wr_json_is_true(step, "answered") ? "asked" : "unanswered",
			cli_text(step, "question"));
	else if (detail[0] != '\0')
		cli_say(LEAD "%s", wr_text_equal(type, "observation") ? "read" : type, detail);
}

void cli_browse_say_step(const json_t *line)
{
	struct wr_arena arena = {0};

	say_step(&arena, wr_json_get(line, "step"));
	wr_arena_free(&arena);
}
