/* One step: aim, dispatch, wait, and compare. */
#include <string.h>

#include "base/text.h"
#include "base/time.h"
#include "browse/page/contract.h"
#include "browse/page/difference.h"
#include "browse/page/tab.h"
#include "browse/page/words.h"
#include "browse/parts.h"

/* Timers that the step sets are awaited up to this, so a later rollback is not seen. */
#define HORIZON (1500 * WR_MILLISECOND)

/* For a tool's answer, once the page is otherwise at rest. */
#define ANSWER_WAIT (3 * WR_SECOND)

#define ENTER_KEY 13

struct step {
	struct wr_tab *tab;
	struct wr_arena *arena;
	const struct wr_gesture *gesture;
	struct wr_aftermath *aftermath;
	struct wr_episode episode;
	json_t *plan; /* what `prepare` gave */
	const char *invocation;
	const json_t *answer;
	int64_t deadline;
};

static bool is_webmcp(const struct step *step)
{
	return step->gesture->part->source == WR_FROM_WEBMCP;
}

static int refuse(const struct step *step, const char *why)
{
	return wr_fail(WR_REFUSED, "%.200s was not touched: %s", step->gesture->part->ref, why);
}

/* Input is not bound to a document, so none is sent while another is on its way. */
static bool is_in_its_document(const struct step *step)
{
	const struct wr_part *part = step->gesture->part;

	return !step->tab->navigating && part->element - wr_contract_number(part) ==
						 wr_contract_element(step->tab->document, NULL);
}

/* For `aim` and `prepare`, which give the page nothing but a pointer over it. */
static int ask_ahead(json_t **out, struct step *step, const char *name)
{
	const struct wr_gesture *gesture = step->gesture;
	int64_t half = step->tab->settings.patience / 2;
	int64_t horizon = (half < HORIZON ? half : HORIZON) / WR_MILLISECOND;
	int64_t number = is_webmcp(step) ? 0 : wr_contract_number(gesture->part);
	int status = WR_NOT_FOUND;

	if (is_in_its_document(step))
		status = wr_tab_ask(out, step->tab, step->arena, name,
				    json_pack("{s:I, s:I, s:s*, s:O*}", "element",
					      (json_int_t)number, "horizon", (json_int_t)horizon,
					      "value", gesture->value, "values",
					      gesture->arguments));
	if (status == WR_NOT_FOUND || (status == WR_OK && !is_in_its_document(step)))
		return refuse(step, "the page has been left");
	if (status == WR_OK && wr_json_text(*out, "refusal") != NULL)
		return refuse(step, wr_json_text(*out, "refusal"));
	return status;
}

static json_t *mouse_event(const char *type, const json_t *point, bool presses)
{
	return json_pack("{s:s, s:O, s:O, s:s, s:i}", "type", type, "x", wr_json_get(point, "x"),
			 "y", wr_json_get(point, "y"), "button", presses ? "left" : "none",
			 "clickCount", presses ? 1 : 0);
}

static json_t *enter_event(const char *type, const char *text)
{
	return json_pack("{s:s, s:s, s:s, s:s*, s:i}", "type", type, "key", "Enter", "code",
			 "Enter", "text", text, "windowsVirtualKeyCode", ENTER_KEY);
}

/* The pointer arrives before the step begins, so that what hovering shows is no evidence. */
static int prepare(struct step *step)
{
	json_t *aim = NULL;
	json_t *unused = NULL;
	int status = wr_devtools_listen(&step->tab->devtools, 0);

	if (status == WR_OK && step->gesture->part->source != WR_FROM_VOIX && !is_webmcp(step))
		status = ask_ahead(&aim, step, "aim");
	if (status == WR_OK && wr_json_get(aim, "point") != NULL)
		status = wr_tab_call(&unused, step->tab, step->arena, "Input.dispatchMouseEvent",
				     mouse_event("mouseMoved", wr_json_get(aim, "point"), false));
	return status == WR_OK ? ask_ahead(&step->plan, step, "prepare") : status;
}

/* Takes over both events. */
static int press(struct step *step, const char *method, json_t *down, json_t *up)
{
	json_t *landing = NULL;

	wr_devtools_send(&step->tab->devtools, step->tab->session, method, down);

	int status = wr_tab_call(&landing, step->tab, step->arena, method, up);

	if (status == WR_OK)
		status = wr_tab_ask(&landing, step->tab, step->arena, "landing", NULL);
	if (status != WR_OK || step->tab->document != step->episode.document ||
	    wr_json_is_true(landing, "landed"))
		return status;
	if (wr_json_is_true(landing, "strayed")) {
		step->aftermath->dispatched = false;
		return refuse(step, "something else took its place");
	}
	wr_episode_fail(step->tab, "the input was not seen to reach %s", step->gesture->part->ref);
	return WR_OK;
}

static int dispatch(struct step *step)
{
	const json_t *point = wr_json_get(step->plan, "point");
	json_t *acted = NULL;
	int status = WR_OK;

	step->aftermath->dispatched = true;
	if (is_webmcp(step)) {
		status = wr_webmcp_invoke(&step->invocation, step->tab, step->arena, step->gesture);
		step->aftermath->dispatched = status != WR_NOT_FOUND;
		return status == WR_NOT_FOUND ? refuse(step, "it is gone from the page") : status;
	}
	if (point != NULL)
		status = press(step, "Input.dispatchMouseEvent",
			       mouse_event("mousePressed", point, true),
			       mouse_event("mouseReleased", point, true));
	else
		status = wr_tab_ask(&acted, step->tab, step->arena, "act", NULL);
	if (wr_json_text(acted, "refusal") != NULL) {
		step->aftermath->dispatched = false;
		return refuse(step, wr_json_text(acted, "refusal"));
	}
	if (status == WR_OK && wr_json_is_true(step->plan, "enters"))
		status = press(step, "Input.dispatchKeyEvent", enter_event("keyDown", "\r"),
			       enter_event("keyUp", NULL));
	step->answer = wr_json_get(acted, "answer");
	return status == WR_NOT_FOUND ? WR_OK : status;
}

static int look_for_answer(struct step *step)
{
	json_t *answer = NULL;

	if (is_webmcp(step)) {
		step->answer = wr_webmcp_answer(step->tab, step->invocation);
		return WR_OK;
	}

	int status = wr_tab_ask(&answer, step->tab, step->arena, "answer", NULL);

	step->answer = answer;
	return status == WR_NOT_FOUND ? WR_OK : status;
}

static bool lacks_answer(const struct step *step)
{
	return step->gesture->part->returns && step->answer == NULL;
}

static int await_answer(struct step *step)
{
	int64_t deadline = wr_time_steady() + ANSWER_WAIT;
	int status = look_for_answer(step);

	if (status != WR_OK || !lacks_answer(step))
		return status;
	while (status == WR_OK && lacks_answer(step) && wr_time_steady() < deadline &&
	       wr_time_steady() < step->deadline) {
		status = wr_devtools_listen(&step->tab->devtools, 20 * WR_MILLISECOND);
		if (status == WR_OK)
			status = look_for_answer(step);
	}
	if (status == WR_OK && !lacks_answer(step))
		return wr_tab_settle(&step->aftermath->settled, step->tab, step->deadline);
	if (step->invocation != NULL)
		wr_devtools_send(&step->tab->devtools, step->tab->session,
				 "WebMCP.cancelInvocation",
				 json_pack("{s:s}", "invocationId", step->invocation));
	step->aftermath->settled = false;
	return status;
}

static int follow_window(struct step *step)
{
	json_t *result = NULL;
	int status = wr_tab_call(&result, step->tab, step->arena, "Page.navigate",
				 json_pack("{s:s}", "url", step->episode.window_url));

	if (status != WR_OK)
		return status;
	return wr_tab_settle(&step->aftermath->settled, step->tab, step->deadline);
}

static int await_rest(struct step *step)
{
	int status = wr_tab_settle(&step->aftermath->settled, step->tab, step->deadline);

	if (status == WR_OK && lacks_answer(step))
		status = await_answer(step);
	if (status == WR_OK && step->aftermath->settled && step->episode.window_url != NULL)
		status = follow_window(step);
	return status;
}

static int add_restless(struct wr_restless *restless, struct wr_arena *arena, int64_t document,
			const json_t *numbers)
{
	for (size_t i = 0; i < json_array_size(numbers); i++) {
		restless->elements = wr_arena_extend(arena, restless->elements, restless->count,
						     sizeof(*restless->elements));
		if (restless->elements == NULL)
			return wr_no_memory();
		restless->elements[restless->count++] =
			wr_contract_element(document, json_array_get(numbers, i));
	}
	return WR_OK;
}

/* After a mere reload, what differs may as well be the time or a random choice. */
static int compare(struct step *step, const json_t *report)
{
	bool stayed = step->tab->document == step->episode.document;
	struct wr_restless restless = {
		.parts = !stayed && !step->episode.asked_more &&
			 wr_urls_match(step->episode.url, step->aftermath->after.url, "#"),
		.expect = step->gesture->part->expect,
		.url = wr_json_is_true(report, "wanders"),
		.tools = stayed && !wr_json_is_true(report, "calm"),
	};
	int status = add_restless(&restless, step->arena, step->tab->document,
				  wr_json_get(report, "restless"));

	if (status == WR_OK && !stayed)
		status = add_restless(&restless, step->arena, step->episode.document,
				      wr_json_get(step->plan, "restless"));
	if (status != WR_OK)
		return status;
	return wr_differences_find(step->aftermath, step->arena, step->gesture->baseline,
				   &restless);
}

static bool is_invalid(const struct wr_part *part)
{
	return part->state != NULL && strstr(part->state, "invalid") != NULL;
}

static void note_invalid_fields(struct step *step)
{
	for (size_t i = 0; i < step->aftermath->change_count; i++) {
		const struct wr_difference *change = &step->aftermath->changes[i];

		if (change->kind == WR_DIFFERENCE_STATE && is_invalid(change->after) &&
		    !is_invalid(change->before))
			wr_episode_fail(step->tab, "the page marked %s as invalid",
					change->after->ref);
	}
}

/* A control that loads another document has taken its value if its namesake there holds it. */
static bool took_value(const struct step *step, const json_t *report)
{
	const struct wr_part *part = step->gesture->part;
	const struct wr_part *heir = wr_part_find(&step->aftermath->after, part->ref);

	if (step->tab->document == step->episode.document)
		return wr_json_is_true(report, "took");
	return heir != NULL && !heir->secret && step->gesture->value != NULL &&
	       wr_text_equal(heir->text, step->gesture->value);
}

static int conclude(struct step *step)
{
	struct wr_aftermath *aftermath = step->aftermath;
	const char *error = wr_json_text(step->answer, "error");
	const json_t *value = wr_json_get(step->answer, "value");
	json_t *report = NULL;
	json_t *failure;
	size_t i;
	int status = wr_tab_read(&aftermath->after, &report, step->tab, step->arena, "conclude");

	if (status == WR_OK)
		status = compare(step, report);
	if (status != WR_OK)
		return status;
	if (step->gesture->part->kind == WR_PART_ACTION)
		note_invalid_fields(step);
	json_array_foreach (wr_json_get(report, "failures"), i, failure)
		wr_episode_fail(step->tab, "%s", json_string_value(failure));
	if (error != NULL)
		wr_episode_fail(step->tab, "the tool reported an error: %.*s",
				(int)strcspn(error, "\n"), error);
	aftermath->settled = aftermath->settled && !step->tab->cut_short && !step->episode.in_doubt;
	aftermath->failures = step->episode.failures;
	aftermath->question = step->episode.question;
	aftermath->notice = step->episode.notice;
	aftermath->took_value = took_value(step, report);
	aftermath->returned = value != NULL ? wr_page_value(step->arena, value) : NULL;
	return step->episode.out_of_memory ? wr_no_memory() : WR_OK;
}

int wr_tab_perform(struct wr_aftermath *out, struct wr_tab *tab, struct wr_arena *arena,
		   const struct wr_gesture *gesture)
{
	struct step step = {tab, arena, gesture, out};

	*out = (struct wr_aftermath){0};

	int status = prepare(&step);

	if (status == WR_OK)
		status = wr_episode_begin(&step.episode, tab, arena);
	step.episode.is_step = true;
	step.episode.url = gesture->baseline->url;
	step.episode.confirms = gesture->confirms;
	step.deadline = wr_time_steady() + tab->settings.patience;
	if (status == WR_OK)
		status = dispatch(&step);
	if (status == WR_OK)
		status = await_rest(&step);
	if (status == WR_OK)
		status = conclude(&step);
	tab->episode = NULL;
	return status;
}
