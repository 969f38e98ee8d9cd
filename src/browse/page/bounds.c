/* Keeping the browser in bounds: one tab, on allowed origins, with no downloads and no dialogs. */
#include "base/text.h"
#include "base/time.h"
#include "browse/origins.h"
#include "browse/page/tab.h"
#include "browse/page/words.h"

static bool allows(const struct wr_tab *tab, const char *origin)
{
	if (tab->settings.origins.count == 0)
		return origin != NULL && wr_texts_contain(&tab->visited, origin);
	return wr_origin_is_allowed(&tab->settings.origins, origin);
}

bool wr_tab_may_load(const struct wr_tab *tab, const char *url)
{
	struct wr_arena scratch = {0};
	const char *origin = NULL;
	bool allowed =
		url != NULL && wr_origin_of(&origin, &scratch, url) == WR_OK && allows(tab, origin);

	wr_arena_free(&scratch);
	return allowed;
}

/* A page may embed what it likes, but a frame that shows an allowed origin is bound too. */
bool wr_tab_binds(const struct wr_tab *tab, const char *frame)
{
	return wr_text_equal(frame, tab->target) || allows(tab, wr_json_text(tab->frames, frame));
}

/* The browser tells of a window's page, or of a download, some time after the page asked for it. */
static int64_t news_deadline(const struct wr_tab *tab)
{
	return wr_time_steady() + tab->settings.patience / 2;
}

void wr_tab_expect_download(struct wr_tab *tab)
{
	if (tab->episode != NULL)
		tab->episode->download_due = news_deadline(tab);
}

static void close_window(struct wr_tab *tab, const char *id)
{
	wr_devtools_send(&tab->devtools, NULL, "Target.closeTarget",
			 json_pack("{s:s}", "targetId", id));
}

void wr_tab_close_windows(struct wr_tab *tab)
{
	const char *id;
	json_t *unused;

	json_object_foreach (tab->windows, id, unused)
		close_window(tab, id);
}

static void hear_target(struct wr_tab *tab, json_t *params)
{
	const json_t *target = wr_json_get(params, "targetInfo");
	const char *id = wr_json_text(target, "targetId");

	if (wr_text_equal(wr_json_text(target, "type"), "page") &&
	    !wr_text_equal(id, tab->target) && json_object_set(tab->windows, id, json_true()) != 0)
		wr_devtools_lose(&tab->devtools, "out of memory");
}

static void hear_target_end(struct wr_tab *tab, json_t *params)
{
	json_object_del(tab->windows, wr_json_text(params, "targetId"));
}

static void hear_window(struct wr_tab *tab, json_t *params)
{
	const char *url = wr_json_text(params, "url");

	if (tab->episode == NULL || !tab->episode->is_step || url == NULL)
		return;
	if (wr_text_matches("http*", url))
		tab->episode->window_due = news_deadline(tab);
	else
		wr_episode_fail(tab, "the page opened another window, which was closed");
}

/* The tab loads the window's page once the step is at rest, if that takes only a GET. */
static void divert_window(struct wr_tab *tab, const json_t *request)
{
	struct wr_episode *episode = tab->episode;
	const char *url = wr_json_text(request, "url");
	const char *fragment = wr_json_text(request, "urlFragment");

	if (episode == NULL || !episode->is_step)
		return;
	episode->window_due = 0;
	if (episode->window_url == NULL && wr_tab_may_load(tab, url) &&
	    wr_text_equal(wr_json_text(request, "method"), "GET"))
		episode->window_url =
			wr_arena_printf(episode->arena, "%s%s", url, fragment ? fragment : "");
	else
		wr_episode_fail(tab, "a new window for %.200s was closed before it loaded", url);
}

static void hear_navigation(struct wr_tab *tab, json_t *params)
{
	const json_t *request = wr_json_get(params, "request");
	const char *url = wr_json_text(request, "url");
	const char *frame = wr_json_text(params, "frameId");
	bool is_window = json_object_get(tab->windows, frame) != NULL;
	bool is_top = wr_text_equal(frame, tab->target);
	json_t *answer = json_pack("{s:O}", "requestId", wr_json_get(params, "requestId"));

	if (!is_window && (!wr_tab_binds(tab, frame) || wr_tab_may_load(tab, url))) {
		wr_devtools_send(&tab->devtools, NULL, "Fetch.continueRequest", answer);
		return;
	}
	json_object_set_new(answer, "errorReason", json_string("Aborted"));
	wr_devtools_send(&tab->devtools, NULL, "Fetch.failRequest", answer);
	if (is_top)
		tab->navigating = false;
	if (is_window) {
		divert_window(tab, request);
		close_window(tab, frame);
	} else if (is_top || (tab->episode != NULL && tab->episode->is_step)) {
		wr_episode_fail(tab, "navigation to %.200s was stopped: its origin is not allowed",
				url);
	}
}

static void hear_download(struct wr_tab *tab, json_t *params)
{
	if (tab->episode != NULL)
		tab->episode->refused_download = true;
	wr_episode_fail(tab, "the download of %.200s was refused",
			wr_json_text(params, "suggestedFilename"));
}

static void hear_file_chooser(struct wr_tab *tab, json_t *params)
{
	(void)params;
	wr_episode_fail(tab, "the page asked for a file, and was given none");
}

/* One approval answers one question. */
static bool agrees(struct wr_episode *episode, const char *type, const char *message)
{
	if (episode == NULL || !episode->is_step)
		return wr_text_equal(type, "beforeunload");

	const char *words = wr_page_words(episode->arena, message, WR_PAGE_REMARK);

	episode->out_of_memory = episode->out_of_memory || words == NULL;
	if (wr_text_equal(type, "alert")) {
		episode->notice = words;
		return true;
	}
	if (episode->confirms && !wr_text_equal(type, "prompt")) {
		episode->confirms = false;
		return true;
	}
	episode->question = wr_text_equal(type, "beforeunload") ? "Leave this page?" : words;
	return false;
}

static void hear_dialog(struct wr_tab *tab, json_t *params)
{
	bool accept =
		agrees(tab->episode, wr_json_text(params, "type"), wr_json_text(params, "message"));

	wr_devtools_send(&tab->devtools, tab->session, "Page.handleJavaScriptDialog",
			 json_pack("{s:b}", "accept", accept));
}

const struct wr_listener wr_bounds_listeners[] = {
	{"Target.targetCreated", hear_target},
	{"Target.targetDestroyed", hear_target_end},
	{"Page.windowOpen", hear_window},
	{"Fetch.requestPaused", hear_navigation},
	{"Browser.downloadWillBegin", hear_download},
	{"Page.fileChooserOpened", hear_file_chooser},
	{"Page.javascriptDialogOpening", hear_dialog},
	{0},
};
