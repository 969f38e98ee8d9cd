/* The requests and exceptions that follow a step, less those that would have come anyway. */
#include <stdarg.h>
#include <string.h>

#include "base/text.h"
#include "browse/page/difference.h"
#include "browse/page/tab.h"
#include "browse/page/words.h"

#define MOST_FAILURES 20
#define MOST_HABITS 1000
#define LONGEST_URL 200
#define GATEWAY_TIMEOUT 504

/* causes.js puts a function of this name on the stack of whatever the step did not cause. */
#define UNPROMPTED_MARK "warrantUnprompted"

int wr_episode_begin(struct wr_episode *out, struct wr_tab *tab, struct wr_arena *arena)
{
	*out = (struct wr_episode){
		.arena = arena,
		.document = tab->document,
		.requests = wr_json_keep(arena, json_object()),
		.responses = wr_json_keep(arena, json_object()),
	};
	if (out->requests == NULL || out->responses == NULL)
		return wr_no_memory();
	tab->episode = out;
	tab->cut_short = false;
	return WR_OK;
}

void wr_episode_fail(struct wr_tab *tab, const char *format, ...)
{
	struct wr_episode *episode = tab->episode;
	char text[WR_ERROR_SIZE];
	va_list values;

	if (episode == NULL || episode->failures.count == MOST_FAILURES)
		return;
	va_start(values, format);
	vsnprintf(text, sizeof(text), format, values);
	va_end(values);

	const char *line = wr_page_words(episode->arena, text, WR_PAGE_REMARK);

	if (line != NULL && wr_texts_contain(&episode->failures, line))
		return;
	if (wr_texts_add(&episode->failures, episode->arena, line) != WR_OK)
		episode->out_of_memory = true;
}

bool wr_episode_awaits(const struct wr_episode *episode, bool writes_only)
{
	const char *id;
	json_t *request;

	json_object_foreach (episode->requests, id, request) {
		if (!writes_only || wr_json_is_true(request, "writes"))
			return true;
	}
	return false;
}

static bool is_in_step(const struct wr_tab *tab)
{
	return tab->episode != NULL && tab->episode->is_step;
}

static bool is_marked_unprompted(const json_t *stack)
{
	const json_t *frames = wr_json_get(stack, "callFrames");

	for (size_t i = 0; i < json_array_size(frames); i++) {
		if (wr_text_equal(wr_json_text(json_array_get(frames, i), "functionName"),
				  UNPROMPTED_MARK))
			return true;
	}
	return false;
}

/* Counts a thing that is done outside a step, and gives how often it has been. */
static int64_t note_habit(struct wr_tab *tab, const char *thing)
{
	int64_t count = wr_json_integer(tab->habits, thing, 0);

	if (!is_in_step(tab) && json_object_size(tab->habits) < MOST_HABITS)
		json_object_set_new(tab->habits, thing, json_integer(count + 1));
	return count;
}

/* Such as "POST https://example.com/pay". A query may hold a secret, and is left out. */
static json_t *name_request(const json_t *request)
{
	const char *url = wr_json_text(request, "url");
	size_t length = url != NULL ? strcspn(url, "?#") : 0;

	return json_sprintf("%.20s %.*s", wr_json_text(request, "method"),
			    (int)(length < LONGEST_URL ? length : LONGEST_URL), url);
}

static bool is_from_service_worker(const struct wr_tab *tab)
{
	return json_object_get(tab->services, tab->devtools.speaker) != NULL;
}

/* A service worker that passes on a navigation is told of a redirect as of an abort. */
static bool awaits_navigation(const struct wr_episode *episode, const char *name)
{
	const char *id;
	json_t *request;

	json_object_foreach (episode->requests, id, request) {
		if (wr_text_equal(wr_json_text(request, "type"), "Document") &&
		    wr_text_equal(wr_json_text(request, "name"), name))
			return true;
	}
	return false;
}

/*
 * A write that a timer or a worker sends may carry what the step queued, so it is passed over only
 * if the page was sending it before. What a new document asks of other sites has no bearing on the
 * step, and a service worker may be passing on just that.
 */
static bool bears_on_step(struct wr_tab *tab, const json_t *params, const char *name, bool writes)
{
	const char *type = wr_json_text(params, "type");
	const char *frame = wr_json_text(params, "frameId");
	bool is_ours = wr_tab_may_load(tab, wr_json_text(wr_json_get(params, "request"), "url"));
	bool is_habit = writes && note_habit(tab, name) > 0;

	if (!is_in_step(tab))
		return false;
	if (wr_text_equal(type, "Document") && wr_text_equal(frame, tab->target))
		return true;
	if (is_from_service_worker(tab))
		return writes && is_ours && !is_habit && !awaits_navigation(tab->episode, name);
	if (wr_text_equal(wr_json_text(params, "loaderId"), ""))
		return writes && !is_habit;
	if (is_marked_unprompted(wr_json_get(wr_json_get(params, "initiator"), "stack")))
		return writes && is_ours && !is_habit;
	if (wr_text_equal(type, "Document"))
		return is_ours || wr_tab_binds(tab, frame);
	if (wr_text_equal(type, "Ping"))
		return is_ours;
	return is_ours || tab->document == tab->episode->document;
}

static void await_request(struct wr_tab *tab, const json_t *params, json_t *name, bool writes)
{
	struct wr_episode *episode = tab->episode;
	const char *type = wr_json_text(params, "type");
	const char *url = wr_json_text(wr_json_get(params, "request"), "url");
	bool is_stopped = wr_text_equal(type, "Document") && !wr_tab_may_load(tab, url);
	json_t *request =
		json_pack("{s:O, s:b, s:s, s:b, s:b}", "name", name, "writes", writes, "type", type,
			  "stopped", is_stopped, "lasts", is_from_service_worker(tab));

	if (writes || (wr_text_equal(type, "Document") && !wr_urls_match(url, episode->url, "#")))
		episode->asked_more = true;
	if (json_object_set_new(episode->requests, wr_json_text(params, "requestId"), request) != 0)
		episode->out_of_memory = true;
}

static void hear_request(struct wr_tab *tab, json_t *params)
{
	static const char *const types[] = {"Document", "Fetch", "XHR", "Ping", NULL};
	const json_t *request = wr_json_get(params, "request");
	bool writes = !wr_text_equal(wr_json_text(request, "method"), "GET");

	if (wr_json_position(params, "type", types) < 0)
		return;

	json_t *name = name_request(request);

	if (name != NULL && bears_on_step(tab, params, json_string_value(name), writes))
		await_request(tab, params, name, writes);
	json_decref(name);
}

static const json_t *awaited_request(const struct wr_tab *tab, const json_t *params)
{
	if (tab->episode == NULL)
		return NULL;
	return json_object_get(tab->episode->requests, wr_json_text(params, "requestId"));
}

static void hear_end(struct wr_tab *tab, json_t *params)
{
	if (tab->episode != NULL)
		json_object_del(tab->episode->requests, wr_json_text(params, "requestId"));
}

static void note_silence(struct wr_tab *tab, const json_t *request)
{
	if (wr_json_is_true(request, "writes") && !wr_json_is_true(request, "stopped"))
		tab->episode->in_doubt = true;
}

static void hear_response(struct wr_tab *tab, json_t *params)
{
	const json_t *request = awaited_request(tab, params);
	int64_t status = wr_json_integer(wr_json_get(params, "response"), "status", 0);

	if (request != NULL && status >= 400)
		wr_episode_fail(tab, "%s answered %d", wr_json_text(request, "name"), (int)status);
	if (status == GATEWAY_TIMEOUT)
		note_silence(tab, request);
	hear_end(tab, params);
}

/* A page may drop a read that it no longer needs. A write that it drops may or may not count. */
static void hear_failure(struct wr_tab *tab, json_t *params)
{
	static const char *const unsent[] = {"net::ERR_CONNECTION_REFUSED",
					     "net::ERR_NAME_NOT_RESOLVED",
					     "net::ERR_INTERNET_DISCONNECTED", NULL};
	const json_t *request = awaited_request(tab, params);

	if (wr_json_position(params, "errorText", unsent) < 0)
		note_silence(tab, request);
	if (request != NULL &&
	    (!wr_json_is_true(params, "canceled") || wr_json_is_true(request, "writes")))
		wr_episode_fail(tab, "%s failed: %.80s", wr_json_text(request, "name"),
				wr_json_text(params, "errorText"));
	hear_end(tab, params);
}

/* Once a document has been left, only a service worker's requests are still heard of. */
static void hear_arrival(struct wr_tab *tab, json_t *params)
{
	const char *id;
	json_t *request;
	void *next;

	if (tab->episode == NULL ||
	    !wr_text_equal(wr_json_text(wr_json_get(params, "frame"), "id"), tab->target))
		return;
	json_object_foreach_safe(tab->episode->requests, next, id, request)
	{
		if (wr_json_is_true(request, "lasts"))
			continue;
		if (wr_json_is_true(request, "writes") &&
		    !wr_text_equal(wr_json_text(request, "type"), "Ping")) {
			wr_episode_fail(tab, "the page was left before %s was answered",
					wr_json_text(request, "name"));
			note_silence(tab, request);
		}
		json_object_del(tab->episode->requests, id);
	}
}

static const char *message_of(const json_t *details)
{
	const json_t *thrown = wr_json_get(details, "exception");
	const char *const texts[] = {wr_json_text(thrown, "description"),
				     wr_json_text(thrown, "value"), wr_json_text(details, "text")};

	for (size_t i = 0; i < WR_COUNT(texts); i++) {
		if (texts[i] != NULL)
			return texts[i];
	}
	return "an exception";
}

/* A rejected promise has lost its stack, so one that keeps recurring is known by its words. */
static void hear_exception(struct wr_tab *tab, json_t *params)
{
	const json_t *details = wr_json_get(params, "exceptionDetails");
	struct wr_arena scratch = {0};
	const char *message = message_of(details);
	const char *line = wr_arena_copy(&scratch, message, strcspn(message, "\n"));
	const char *whole = wr_page_words(&scratch, message, WR_PAGE_REMARK);
	bool recurs = whole != NULL && note_habit(tab, whole) > 1;

	if (is_in_step(tab) && !recurs && !is_marked_unprompted(wr_json_get(details, "stackTrace")))
		wr_episode_fail(tab, "the page threw %s", line != NULL ? line : "an exception");
	wr_arena_free(&scratch);
}

/* These belong to no tab. Having the browser attach them would halt a page that opens a window. */
static void hear_target(struct wr_tab *tab, json_t *params)
{
	static const char *const types[] = {"shared_worker", "service_worker", NULL};
	const json_t *target = wr_json_get(params, "targetInfo");

	if (wr_json_position(target, "type", types) >= 0)
		wr_devtools_send(&tab->devtools, NULL, "Target.attachToTarget",
				 json_pack("{s:O, s:b}", "targetId",
					   wr_json_get(target, "targetId"), "flatten", true));
}

/* A worker's requests are told of in a session of its own. */
static void hear_worker(struct wr_tab *tab, json_t *params)
{
	static const char *const types[] = {"worker", "shared_worker", "service_worker", NULL};
	const char *session = wr_json_text(params, "sessionId");
	const json_t *target = wr_json_get(params, "targetInfo");

	if (wr_json_position(target, "type", types) < 0)
		return;
	if (wr_text_equal(wr_json_text(target, "type"), "service_worker"))
		json_object_set(tab->services, session, json_true());
	wr_devtools_send(&tab->devtools, session, "Network.enable", NULL);
	wr_devtools_send(&tab->devtools, session, "Runtime.runIfWaitingForDebugger", NULL);
}

/* A worker that starts again keeps its session, and waits to be let go. */
static void hear_restart(struct wr_tab *tab, json_t *params)
{
	(void)params;
	wr_devtools_send(&tab->devtools, tab->devtools.speaker, "Runtime.runIfWaitingForDebugger",
			 NULL);
}

static void hear_unreadable(struct wr_tab *tab, json_t *params)
{
	(void)params;
	if (is_in_step(tab))
		wr_episode_fail(tab, "the browser reported something too large to read");
}

const struct wr_listener wr_activity_listeners[] = {
	{"Network.requestWillBeSent", hear_request},
	{"Network.responseReceived", hear_response},
	{"Network.loadingFailed", hear_failure},
	{"Network.loadingFinished", hear_end},
	{"Page.frameNavigated", hear_arrival},
	{"Runtime.exceptionThrown", hear_exception},
	{"Target.targetCreated", hear_target},
	{"Target.attachedToTarget", hear_worker},
	{"Inspector.targetReloadedAfterCrash", hear_restart},
	{"unreadable", hear_unreadable},
	{0},
};
