/* Waiting for the page to come to rest, and reading it then. */
#include <inttypes.h>

#include "base/time.h"
#include "browse/page/contract.h"
#include "browse/page/tab.h"

#define GLANCE (10 * WR_MILLISECOND)

/*
 * A new document may open a request that it means to keep open, or never stop drawing. So it gets
 * only a part of the patience.
 */
#define LEAST_LOAD_WAIT (2 * WR_SECOND)
#define LOAD_WAITS_IN_PATIENCE 5

static bool is_between_documents(const struct wr_tab *tab)
{
	return tab->navigating || tab->loading || tab->world == NULL;
}

static bool awaits_browser(const struct wr_tab *tab, bool writes_only)
{
	const struct wr_episode *episode = tab->episode;

	if (is_between_documents(tab))
		return true;
	if (episode == NULL)
		return false;

	int64_t now = wr_time_steady();

	return wr_episode_awaits(episode, writes_only) || now < episode->window_due ||
	       (now < episode->download_due && !episode->refused_download);
}

static bool has_waited_out_load(const struct wr_tab *tab)
{
	bool is_new = tab->episode == NULL || !tab->episode->is_step ||
		      tab->episode->document != tab->document;
	int64_t share = tab->settings.patience / LOAD_WAITS_IN_PATIENCE;
	int64_t wait = share > LEAST_LOAD_WAIT ? share : LEAST_LOAD_WAIT;

	return is_new && wr_time_steady() > tab->arrived + wait && !awaits_browser(tab, true);
}

static int glance(bool *resting, struct wr_tab *tab)
{
	struct wr_arena scratch = {0};
	int64_t document = tab->document;
	json_t *answer = NULL;
	int status = awaits_browser(tab, false) ? wr_devtools_listen(&tab->devtools, GLANCE)
						: wr_tab_ask(&answer, tab, &scratch, "rest", NULL);

	if (status == WR_NOT_FOUND)
		status = wr_devtools_listen(&tab->devtools, GLANCE);
	*resting = has_waited_out_load(tab) || (json_is_true(answer) && document == tab->document &&
						!awaits_browser(tab, false));
	wr_arena_free(&scratch);
	return status;
}

int wr_tab_settle(bool *settled, struct wr_tab *tab, int64_t deadline)
{
	int status = WR_OK;

	*settled = false;
	while (status == WR_OK && !*settled && wr_time_steady() < deadline)
		status = glance(settled, tab);
	if (tab->navigating)
		wr_tab_stop_loading(tab);

	/* What has come of a document that never ends is all there is to read. */
	tab->loading = false;
	*settled = *settled && !tab->cut_short;
	wr_tab_close_windows(tab);
	return status;
}

static int ask_any_document(json_t **out, struct wr_tab *tab, struct wr_arena *arena,
			    const char *name)
{
	int64_t deadline = wr_time_steady() + tab->settings.patience;
	int status = WR_OK;

	do {
		bool settled = false;

		status = wr_devtools_listen(&tab->devtools, status == WR_OK ? 0 : GLANCE);
		if (status == WR_OK && is_between_documents(tab))
			status = wr_tab_settle(&settled, tab, deadline);

		int64_t document = tab->document;

		if (status == WR_OK)
			status = wr_tab_ask(out, tab, arena, name, NULL);
		if (status == WR_OK && document != tab->document)
			status = WR_NOT_FOUND;
	} while (status == WR_NOT_FOUND && wr_time_steady() < deadline);
	if (status == WR_NOT_FOUND)
		return wr_fail(WR_REFUSED, "the page does not stay long enough to be read");
	return status;
}

int wr_tab_read(struct wr_snapshot *out, json_t **report, struct wr_tab *tab,
		struct wr_arena *arena, const char *name)
{
	int status = ask_any_document(report, tab, arena, name);

	if (status == WR_OK)
		status = wr_contract_read(
			out, arena,
			&(struct wr_contract_source){*report, tab->tools, tab->document});
	if (status != WR_OK)
		return status;
	out->origin = wr_json_text(*report, "origin");
	out->http_status = tab->http_status;
	out->document = wr_arena_printf(arena, "%s-%" PRId64, tab->target, tab->document);
	return out->document != NULL ? WR_OK : wr_no_memory();
}
