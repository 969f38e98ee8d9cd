/*
 * A page that can be read and acted on. A driver judges nothing: it reports what happened.
 *
 * One thread uses it at a time, and no call waits without a deadline. Results live in the arena
 * that was passed. A browser that died or hung is WR_UNAVAILABLE, from then on.
 */
#ifndef WR_BROWSE_DRIVER_H
#define WR_BROWSE_DRIVER_H

#include "browse/snapshot.h"

/* Click an object or an action, call a tool, or give a control its value. */
struct wr_gesture {
	const struct wr_snapshot *baseline; /* the driver's latest snapshot */
	const struct wr_part *part;         /* one of its parts */
	const json_t *arguments;            /* an action's; never null for one */
	const char *value;                  /* a control's */
	bool confirms;                      /* answer yes if the page asks with confirm() */
};

struct wr_aftermath {
	bool dispatched; /* false only if it is certain that the page got nothing */
	bool settled;    /* it answered, if it returns, and came to rest before the deadline */

	struct wr_snapshot after;

	/* What differs once the page is at rest, less what would have changed anyway. */
	struct wr_difference *changes;
	size_t change_count;

	/* Requests that failed, exceptions, a returned error, a navigation that was stopped. */
	struct wr_texts failures;

	bool took_value;        /* the control held exactly the value asked for, once at rest */
	const json_t *returned; /* what a tool answered, of bounded size; or null */
	const char *question;   /* of a confirm() or prompt() that was answered no; or null */
	const char *notice;     /* of an alert(); or null */
};

struct wr_driver {
	/* Loads a URL and waits for it to come to rest. */
	int (*visit)(struct wr_driver *driver, const char *url);

	int (*snapshot)(struct wr_snapshot *out, struct wr_driver *driver, struct wr_arena *arena);

	/*
	 * Acts on that very element, or on nothing: WR_REFUSED if it is gone, covered or disabled.
	 * `dispatched` holds whatever the status. The rest holds after WR_OK alone.
	 */
	int (*perform)(struct wr_aftermath *out, struct wr_driver *driver, struct wr_arena *arena,
		       const struct wr_gesture *gesture);

	/* Leaves no process and no file behind. */
	void (*close)(struct wr_driver *driver);
};

struct wr_chromium_settings {
	const char *program; /* null to look on PATH */
	bool visible;        /* show its window */
	int64_t patience;    /* for a step to come to rest; 0 for the default */

	/* Patterns of the origins that the page may navigate to. Any other is stopped unsent. */
	struct wr_texts origins;

	/* Asked while waiting, if set. True ends the wait, as WR_UNAVAILABLE. */
	bool (*interrupted)(void);
};

/* The settings' texts must outlive the driver. */
int wr_chromium_open(struct wr_driver **out, const struct wr_chromium_settings *settings);

#endif
