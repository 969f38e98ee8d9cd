/* The one tab that the Chromium driver works in. Only this folder includes this. */
#ifndef WR_BROWSE_PAGE_TAB_H
#define WR_BROWSE_PAGE_TAB_H

#include "browse/driver.h"
#include "browse/page/devtools.h"
#include "browse/page/process.h"

/* What has been heard since a step or a visit began. It lives in that call's arena. */
struct wr_episode {
	struct wr_arena *arena;
	bool is_step;
	bool confirms;
	int64_t document; /* the one that it began in */

	struct wr_texts failures;
	bool in_doubt; /* a write may have arrived, and what became of it was never heard */
	bool out_of_memory;
	json_t *requests; /* those that it awaits, by id */
	bool asked_more;  /* one of them was for something other than to load the same URL again */
	const char *url;  /* the one that it began at */
	const char *question;
	const char *notice;

	int64_t window_due;     /* until when a new window may still ask for its page */
	const char *window_url; /* that page, if the tab is to load it in the window's stead */

	int64_t download_due; /* until when the browser may still say that an answer was a file */
	bool refused_download;

	json_t *responses; /* of WebMCP tools, by invocation */
};

struct wr_tab {
	struct wr_driver driver;
	struct wr_chromium_settings settings;
	struct wr_arena arena;
	struct wr_browser_process process;
	struct wr_devtools devtools;

	const char *target; /* also the id of its top frame */
	const char *session;
	struct wr_texts visited; /* origins */

	int64_t document; /* counts up with each load */
	int64_t arrived;  /* when it did */
	json_t *world;    /* the isolated world's context; null between documents */
	json_t *loader;   /* the id of the latest navigation */
	json_t *frames;   /* the origin of each, by id */
	json_t *windows;  /* other tabs, by id */
	json_t *services; /* service workers, by session */
	json_t *tools;    /* WebMCP's, by name */
	json_t *habits;   /* how often the document did each thing outside a step */
	int64_t tool_count;
	int http_status;
	int next_http_status;
	bool navigating; /* the top frame has asked for a document that has not come */
	bool loading;    /* the document has come, and has not yet loaded */
	bool cut_short;  /* a navigation was given up for taking too long */

	struct wr_episode *episode; /* null between them */
};

struct wr_listener {
	const char *method; /* null ends a list */
	void (*hear)(struct wr_tab *tab, json_t *params);
};

extern const struct wr_listener wr_activity_listeners[];
extern const struct wr_listener wr_bounds_listeners[];
extern const struct wr_listener wr_webmcp_listeners[];

/* tab.c */

int wr_tab_open(struct wr_tab *tab);

/* Sends a command to the tab, and awaits its result. Takes over `params`, which may be null. */
int wr_tab_call(json_t **out, struct wr_tab *tab, struct wr_arena *arena, const char *method,
		json_t *params);

/*
 * Calls a function of world.js, and takes over `argument`. WR_NOT_FOUND if the document went away
 * before it answered.
 */
int wr_tab_ask(json_t **out, struct wr_tab *tab, struct wr_arena *arena, const char *name,
	       json_t *argument);

/* Gives up on a document that has not come. */
void wr_tab_stop_loading(struct wr_tab *tab);

/* activity.c */

int wr_episode_begin(struct wr_episode *out, struct wr_tab *tab, struct wr_arena *arena);

/* Notes a failure, if there is an episode. */
void wr_episode_fail(struct wr_tab *tab, const char *format, ...) WR_PRINTF(2, 3);

/* Whether a request is outstanding; with `writes_only`, one that is not a GET. */
bool wr_episode_awaits(const struct wr_episode *episode, bool writes_only);

/* bounds.c */

bool wr_tab_may_load(const struct wr_tab *tab, const char *url);

/* Whether a frame may go only to allowed origins. */
bool wr_tab_binds(const struct wr_tab *tab, const char *frame);

/* Keeps the episode from resting until the browser tells of a download, or is unlikely to. */
void wr_tab_expect_download(struct wr_tab *tab);

void wr_tab_close_windows(struct wr_tab *tab);

/* webmcp.c */

int wr_webmcp_invoke(const char **invocation, struct wr_tab *tab, struct wr_arena *arena,
		     const struct wr_gesture *gesture);

/* As world.js gives a VOIX tool's: {value, error}. Null until there is one. */
const json_t *wr_webmcp_answer(const struct wr_tab *tab, const char *invocation);

/* settle.c */

/* Waits until the page is at rest, or the deadline. */
int wr_tab_settle(bool *settled, struct wr_tab *tab, int64_t deadline);

/* Calls `read` or `conclude` in whichever document the tab comes to hold. */
int wr_tab_read(struct wr_snapshot *out, json_t **report, struct wr_tab *tab,
		struct wr_arena *arena, const char *name);

/* step.c */

int wr_tab_perform(struct wr_aftermath *out, struct wr_tab *tab, struct wr_arena *arena,
		   const struct wr_gesture *gesture);

#endif
