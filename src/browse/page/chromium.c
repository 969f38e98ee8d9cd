/* The page driver for Chromium. */
#include <stdlib.h>

#include "base/time.h"
#include "browse/origins.h"
#include "browse/page/tab.h"

#define DEFAULT_PATIENCE (10 * WR_SECOND)

static int admit(struct wr_tab *tab, struct wr_arena *arena, const char *url)
{
	const char *origin = NULL;
	int status = wr_origin_of(&origin, arena, url);

	if (status == WR_OK && !wr_texts_contain(&tab->visited, origin))
		status = wr_texts_add(&tab->visited, &tab->arena,
				      wr_arena_string(&tab->arena, origin));
	if (status == WR_OK && !wr_tab_may_load(tab, url))
		return wr_fail(WR_REFUSED, "%.200s is not an allowed origin", origin);
	return status;
}

static int load(struct wr_tab *tab, struct wr_episode *episode, const char *url)
{
	int64_t deadline = wr_time_steady() + tab->settings.patience;
	json_t *result = NULL;
	bool settled = false;
	int status = wr_tab_call(&result, tab, episode->arena, "Page.navigate",
				 json_pack("{s:s}", "url", url));
	const char *error = wr_json_text(result, "errorText");

	if (status == WR_OK && tab->cut_short)
		return wr_fail(WR_REFUSED, "%.200s did not answer in time; --settle allows more",
			       url);
	if (status == WR_OK)
		status = wr_tab_settle(&settled, tab, deadline);
	if (status != WR_OK || error == NULL)
		return status;
	if (episode->failures.count > 0)
		error = episode->failures.items[0];
	else if (tab->next_http_status >= 400)
		return wr_fail(WR_REFUSED, "%.200s answered %d", url, tab->next_http_status);
	return wr_fail(WR_REFUSED, "cannot load %.200s: %s", url, error);
}

static int visit(struct wr_driver *driver, const char *url)
{
	struct wr_tab *tab = (struct wr_tab *)driver;
	struct wr_arena scratch = {0};
	struct wr_episode episode;
	int status = wr_devtools_listen(&tab->devtools, 0);

	if (status == WR_OK)
		status = admit(tab, &scratch, url);
	if (status == WR_OK)
		status = wr_episode_begin(&episode, tab, &scratch);
	if (status == WR_OK)
		status = load(tab, &episode, url);
	tab->episode = NULL;
	wr_arena_free(&scratch);
	return status;
}

static int snapshot(struct wr_snapshot *out, struct wr_driver *driver, struct wr_arena *arena)
{
	json_t *report = NULL;

	return wr_tab_read(out, &report, (struct wr_tab *)driver, arena, "read");
}

static int perform(struct wr_aftermath *out, struct wr_driver *driver, struct wr_arena *arena,
		   const struct wr_gesture *gesture)
{
	return wr_tab_perform(out, (struct wr_tab *)driver, arena, gesture);
}

static void close_tab(struct wr_driver *driver)
{
	struct wr_tab *tab = (struct wr_tab *)driver;

	wr_browser_stop(&tab->process);
	wr_devtools_free(&tab->devtools);
	json_decref(tab->world);
	json_decref(tab->loader);
	wr_arena_free(&tab->arena);
	free(tab);
}

int wr_chromium_open(struct wr_driver **out, const struct wr_chromium_settings *settings)
{
	struct wr_tab *tab = calloc(1, sizeof(*tab));

	if (tab == NULL)
		return wr_no_memory();
	tab->driver = (struct wr_driver){visit, snapshot, perform, close_tab};
	tab->settings = *settings;
	if (tab->settings.patience == 0)
		tab->settings.patience = DEFAULT_PATIENCE;

	int status = wr_tab_open(tab);

	if (status != WR_OK) {
		close_tab(&tab->driver);
		return status;
	}
	*out = &tab->driver;
	return WR_OK;
}
