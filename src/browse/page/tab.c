/* Opening the tab, following which document it holds, and calling into that. */
#include "browse/page/tab.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/page/contract.h"

#define WORLD_NAME "warrant"
#define HTTP_OK 200
#define STARTING_TIME WR_MINUTE
#define ANSWERING_TIME (10 * WR_SECOND)

extern const char wr_page_causes_script[];
extern const char wr_page_gestures_script[];
extern const char wr_page_unprompted_script[];
extern const char wr_page_world_script[];

static bool is_top(const struct wr_tab *tab, const json_t *params)
{
	return wr_text_equal(wr_json_text(params, "frameId"), tab->target);
}

static void forget_world(struct wr_tab *tab, json_t *params)
{
	(void)params;
	json_decref(tab->world);
	tab->world = NULL;
}

static void hear_context(struct wr_tab *tab, json_t *params)
{
	const json_t *context = wr_json_get(params, "context");

	if (!wr_text_equal(wr_json_text(context, "name"), WORLD_NAME) ||
	    !is_top(tab, wr_json_get(context, "auxData")))
		return;
	forget_world(tab, NULL);
	tab->world = json_incref(wr_json_get(context, "uniqueId"));
	tab->document++;
}

static void hear_context_end(struct wr_tab *tab, json_t *params)
{
	if (json_equal(wr_json_get(params, "executionContextUniqueId"), tab->world))
		forget_world(tab, NULL);
}

static void hear_departure(struct wr_tab *tab, json_t *params)
{
	static const char *const within[] = {"sameDocument", "historySameDocument", NULL};

	if (!is_top(tab, params) || wr_json_position(params, "navigationType", within) >= 0)
		return;
	json_decref(tab->loader);
	tab->loader = json_incref(wr_json_get(params, "loaderId"));
	tab->navigating = true;
	tab->next_http_status = 0;
}

/* As after a download or a 204, no document comes. Any other failure brings an error page. */
static void hear_failure(struct wr_tab *tab, json_t *params)
{
	if (!json_equal(wr_json_get(params, "requestId"), tab->loader) ||
	    !wr_json_is_true(params, "canceled"))
		return;
	if (tab->next_http_status == HTTP_OK && !tab->cut_short)
		wr_tab_expect_download(tab);
	tab->navigating = false;
}

static void hear_response(struct wr_tab *tab, json_t *params)
{
	if (is_top(tab, params) && wr_text_equal(wr_json_text(params, "type"), "Document"))
		tab->next_http_status =
			(int)wr_json_integer(wr_json_get(params, "response"), "status", 0);
}

static void hear_arrival(struct wr_tab *tab, json_t *params)
{
	const json_t *frame = wr_json_get(params, "frame");
	const char *id = wr_json_text(frame, "id");

	if (wr_text_equal(id, tab->target)) {
		json_object_clear(tab->frames);
		json_object_clear(tab->tools);
		json_object_clear(tab->habits);
		tab->http_status = tab->next_http_status;
		tab->arrived = wr_time_steady();
		tab->navigating = false;
		tab->loading = true;
	}
	json_object_set(tab->frames, id, wr_json_get(frame, "securityOrigin"));
}

static void hear_detachment(struct wr_tab *tab, json_t *params)
{
	json_object_del(tab->frames, wr_json_text(params, "frameId"));
}

static void hear_parsed(struct wr_tab *tab, json_t *params)
{
	(void)params;
	tab->arrived = wr_time_steady();
	tab->loading = false;
}

static void hear_stop(struct wr_tab *tab, json_t *params)
{
	if (!is_top(tab, params))
		return;
	tab->navigating = false;
	tab->loading = false;
}

/* A worker that merely ends is told of in the same words. */
static void hear_crash(struct wr_tab *tab, json_t *params)
{
	(void)params;
	if (wr_text_equal(tab->devtools.speaker, tab->session))
		wr_devtools_lose(&tab->devtools, "the page has crashed");
}

static void hear_closing(struct wr_tab *tab, json_t *params)
{
	if (wr_text_equal(wr_json_text(params, "sessionId"), tab->session))
		wr_devtools_lose(&tab->devtools, "the page was closed");
}

static const struct wr_listener document_listeners[] = {
	{"Runtime.executionContextCreated", hear_context},
	{"Runtime.executionContextDestroyed", hear_context_end},
	{"Runtime.executionContextsCleared", forget_world},
	{"Page.frameStartedNavigating", hear_departure},
	{"Network.loadingFailed", hear_failure},
	{"Network.responseReceived", hear_response},
	{"Page.frameNavigated", hear_arrival},
	{"Page.frameDetached", hear_detachment},
	{"Page.domContentEventFired", hear_parsed},
	{"Page.frameStoppedLoading", hear_stop},
	{"Inspector.targetCrashed", hear_crash},
	{"Target.detachedFromTarget", hear_closing},
	{0},
};

static const struct wr_listener *const listeners[] = {
	document_listeners,
	wr_bounds_listeners,
	wr_activity_listeners,
	wr_webmcp_listeners,
};

static const struct wr_listener *find_listener(const struct wr_listener *list, const char *method)
{
	while (list->method != NULL && strcmp(list->method, method) != 0)
		list++;
	return list->method != NULL ? list : NULL;
}

static bool wants(const char *method)
{
	for (size_t i = 0; i < WR_COUNT(listeners); i++) {
		if (find_listener(listeners[i], method) != NULL)
			return true;
	}
	return false;
}

static void hear(void *tab, const char *method, json_t *params)
{
	for (size_t i = 0; i < WR_COUNT(listeners); i++) {
		const struct wr_listener *listener = find_listener(listeners[i], method);

		if (listener != NULL)
			listener->hear(tab, params);
	}
}

void wr_tab_stop_loading(struct wr_tab *tab)
{
	wr_devtools_send(&tab->devtools, tab->session, "Page.stopLoading", NULL);
	tab->navigating = false;
	tab->cut_short = true;
}

/* The browser holds a command back for as long as the tab waits for a document. */
int wr_tab_call(json_t **out, struct wr_tab *tab, struct wr_arena *arena, const char *method,
		json_t *params)
{
	int64_t id = wr_devtools_send(&tab->devtools, tab->session, method, params);
	int status = wr_devtools_await(out, &tab->devtools, arena, id,
				       wr_time_steady() + tab->settings.patience);

	if (status != WR_OK || *out != NULL)
		return status;
	if (tab->navigating)
		wr_tab_stop_loading(tab);
	status = wr_devtools_await(out, &tab->devtools, arena, id,
				   wr_time_steady() + ANSWERING_TIME);
	if (status == WR_OK && *out == NULL)
		return wr_devtools_lose(&tab->devtools, "the page has stopped answering");
	return status;
}

/* The argument goes as text, so that a key such as "__proto__" stays a key. */
int wr_tab_ask(json_t **out, struct wr_tab *tab, struct wr_arena *arena, const char *name,
	       json_t *argument)
{
	const json_t *given = wr_json_keep(arena, argument != NULL ? argument : json_object());
	const char *text = NULL;
	json_t *reply = NULL;

	if (given == NULL || wr_json_canonical(&text, arena, given) != WR_OK)
		return wr_no_memory();

	int status = WR_REFUSED;

	if (tab->world != NULL)
		status = wr_tab_call(
			&reply, tab, arena, "Runtime.callFunctionOn",
			json_pack("{s:s, s:[{s:s}, {s:s}], s:O, s:b, s:b}", "functionDeclaration",
				  "(name, text) => warrant[name](JSON.parse(text))", "arguments",
				  "value", name, "value", text, "uniqueContextId", tab->world,
				  "returnByValue", true, "awaitPromise", true));
	if (status == WR_REFUSED)
		return wr_fail(WR_NOT_FOUND, "the page has been left");

	const json_t *result = wr_json_get(reply, "result");
	const char *problem = wr_json_text(result, "description");

	if (status == WR_OK && wr_json_get(reply, "exceptionDetails") != NULL)
		return wr_fail(WR_REFUSED, "the page could not be read: %.*s",
			       problem ? (int)strcspn(problem, "\n") : 0, problem ? problem : "");
	*out = wr_json_get(result, "value");
	return status;
}

static int call_at_start(json_t **out, struct wr_tab *tab, const char *session, const char *method,
			 json_t *params)
{
	int64_t id = wr_devtools_send(&tab->devtools, session, method, params);
	int status = wr_devtools_await(out, &tab->devtools, &tab->arena, id,
				       wr_time_steady() + STARTING_TIME);

	if (status == WR_OK && *out == NULL)
		return wr_devtools_lose(&tab->devtools, "it does not answer on the DevTools pipe");
	return status == WR_REFUSED ? wr_fail_within(WR_UNAVAILABLE, "%s", method) : status;
}

static int attach(struct wr_tab *tab)
{
	json_t *result = NULL;
	int status = call_at_start(&result, tab, NULL, "Target.createTarget",
				   json_pack("{s:s}", "url", "about:blank"));

	tab->target = wr_json_text(result, "targetId");
	if (status == WR_OK)
		status = call_at_start(
			&result, tab, NULL, "Target.attachToTarget",
			json_pack("{s:s?, s:b}", "targetId", tab->target, "flatten", true));
	tab->session = wr_json_text(result, "sessionId");
	return status;
}

static json_t *world_script(struct wr_arena *arena)
{
	struct wr_buffer script = {.arena = arena};

	wr_buffer_text(&script, "if (window === top) (() => {\n\"use strict\";\n");
	wr_contract_script(&script);
	wr_buffer_text(&script, wr_page_gestures_script);
	wr_buffer_text(&script, wr_page_unprompted_script);
	wr_buffer_text(&script, wr_page_world_script);
	wr_buffer_text(&script, "})();\n");
	if (wr_buffer_finish(NULL, &script) != WR_OK)
		return NULL;
	return json_pack("{s:s, s:s, s:b}", "source", script.data, "worldName", WORLD_NAME,
			 "runImmediately", true);
}

static int equip(struct wr_tab *tab)
{
	const struct {
		const char *session;
		const char *method;
		json_t *params;
	} commands[] = {
		{NULL, "Target.setDiscoverTargets", json_pack("{s:b}", "discover", true)},
		{NULL, "Fetch.enable",
		 json_pack("{s:[{s:s}]}", "patterns", "resourceType", "Document")},
		{NULL, "Browser.setDownloadBehavior",
		 json_pack("{s:s, s:b}", "behavior", "deny", "eventsEnabled", true)},
		{tab->session, "Page.enable"},
		{tab->session, "Runtime.enable"},
		{tab->session, "Network.enable",
		 json_pack("{s:i, s:i, s:i}", "maxTotalBufferSize", 1, "maxResourceBufferSize", 1,
			   "maxPostDataSize", 1)},
		{tab->session, "Target.setAutoAttach",
		 json_pack("{s:b, s:b, s:b, s:[{s:s}]}", "autoAttach", true, "flatten", true,
			   "waitForDebuggerOnStart", true, "filter", "type", "worker")},
		{tab->session, "Emulation.setFocusEmulationEnabled",
		 json_pack("{s:b}", "enabled", true)},
		{tab->session, "Page.setInterceptFileChooserDialog",
		 json_pack("{s:b}", "enabled", true)},
		{tab->session, "Page.addScriptToEvaluateOnNewDocument",
		 json_pack("{s:s}", "source", wr_page_causes_script)},
		{tab->session, "Page.addScriptToEvaluateOnNewDocument", world_script(&tab->arena)},
	};
	json_t *result = NULL;
	int status = WR_OK;

	for (size_t i = 0; i < WR_COUNT(commands); i++) {
		if (status == WR_OK)
			status = call_at_start(&result, tab, commands[i].session,
					       commands[i].method, commands[i].params);
		else
			json_decref(commands[i].params);
	}

	/* A browser from before WebMCP refuses this, and serves for all else. */
	wr_devtools_send(&tab->devtools, tab->session, "WebMCP.enable", NULL);
	return status;
}

int wr_tab_open(struct wr_tab *tab)
{
	struct wr_arena *arena = &tab->arena;

	tab->devtools = (struct wr_devtools){&tab->process.browser, tab->settings.interrupted,
					     wants, hear, tab};
	tab->frames = wr_json_keep(arena, json_object());
	tab->windows = wr_json_keep(arena, json_object());
	tab->services = wr_json_keep(arena, json_object());
	tab->tools = wr_json_keep(arena, json_object());
	tab->habits = wr_json_keep(arena, json_object());
	if (!tab->frames || !tab->windows || !tab->services || !tab->tools || !tab->habits)
		return wr_no_memory();

	int status = wr_browser_start(&tab->process, arena, tab->settings.program,
				      tab->settings.visible);

	if (status != WR_OK)
		return status;
	status = attach(tab);
	if (status == WR_OK)
		status = equip(tab);
	if (status == WR_OK)
		return WR_OK;

	const char *why = wr_arena_string(arena, wr_error_message());
	const char *said = wr_browser_last_words(&tab->process, arena);

	return wr_fail(status, "cannot start %s: %s%s%s", tab->process.program, why ? why : "",
		       said[0] != '\0' ? "; it said: " : "", said);
}
