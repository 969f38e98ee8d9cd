/*
 * One run on a page: the tools that a model or an MCP client calls, each checked against the page,
 * passed through the gate, verified and traced. Whoever calls them has no say in the outcome.
 *
 * One thread uses a session at a time.
 */
#ifndef WR_BROWSE_SESSION_H
#define WR_BROWSE_SESSION_H

#include "browse/driver.h"
#include "plane/client.h"

enum wr_consent {
	WR_CONSENT_NONE, /* no answer came */
	WR_CONSENT_NO,
	WR_CONSENT_ONCE,
	WR_CONSENT_ALL, /* also the same action with the same arguments, in this document */
};

/* Whoever watches the run. Any function may be null. */
struct wr_onlooker {
	void (*see)(void *context, const json_t *line);                /* each line of the trace */
	enum wr_consent (*consent)(void *context, const json_t *held); /* a `held` step */
	const char *(*answer)(void *context, struct wr_arena *arena, const char *question);
	bool (*interrupted)(void);
	bool (*is_waiting)(void *context); /* for the call under way; false keeps it from running */
	void *context;
};

struct wr_browse_settings {
	struct wr_driver *driver;
	struct wr_client *client;
	struct wr_onlooker onlooker;
	const char *actor;
	const char *url;         /* or null, to stay on the page that is open */
	const char *goal;        /* or null */
	const char *model;       /* its name, for the trace; or null */
	struct wr_texts origins; /* patterns of those that may be read and acted on */
	json_t *secrets;         /* a list for the passwords of runs on one browser; or null */
	int64_t patience;        /* for a reviewer; 0 for none */
	bool read_only;
	bool for_client; /* an MCP client, which gets `visit` and not `askUser` */
};

enum wr_step_result {
	WR_STEP_READ,       /* nothing was meant to change */
	WR_STEP_CONFIRMED,  /* a postcondition held */
	WR_STEP_CHANGED,    /* there is none, but the step made a lasting change */
	WR_STEP_UNVERIFIED, /* it ran, and nothing shows that it had an effect */
	WR_STEP_FAILED,     /* it ran, and something shows that it went wrong */
	WR_STEP_UNKNOWN,    /* it was sent, and the page or the browser never settled */
	WR_STEP_DENIED,     /* by the gate or a person */
	WR_STEP_ERROR,      /* it could not be tried: a bad ref, bad arguments, no browser */
};

/* Any result past WR_STEP_CHANGED should end a batch of calls. */
struct wr_browse_step {
	enum wr_step_result result;
	const char *text;         /* for the model, with the page's words marked as data */
	const char *name;         /* of the part that the ref resolved to, or null */
	struct wr_texts evidence; /* the lines of its changes */
	struct wr_texts expected; /* those that are of a part that its postcondition names */
	bool fatal;               /* the browser or the ledger is lost, so only finishing is left */
};

/* How the caller stopped. It can make an outcome worse, and never better. */
struct wr_ending {
	const char *narration; /* the model's own words, or null */
	bool goal_missed;      /* the model says so */
	bool goal_claimed;     /* or says that it was met */
	const char *cut_short; /* why it did not finish by itself, or null */
};

struct wr_browse;

/* Starts the trace and loads the page. One that fails to load makes every call fatal. */
int wr_browse_open(struct wr_browse **out, const struct wr_browse_settings *settings);
void wr_browse_close(struct wr_browse *browse);

/* A list of {name, description, inputSchema}: the tools on offer, `finish` among them. */
const json_t *wr_browse_tools(const struct wr_browse *browse);

/* The same before there is a session. The arena owns the list. */
int wr_browse_offer(json_t **out, struct wr_arena *arena,
		    const struct wr_browse_settings *settings);

/*
 * Runs any tool but `finish`. Its arguments are checked here, and `predict` is accepted and left
 * to the caller. Whatever goes wrong with the call is a result; the status is for the trace itself.
 */
int wr_browse_call(struct wr_browse_step *out, struct wr_browse *browse, struct wr_arena *arena,
		   const char *tool, const json_t *arguments);

/* Records a call that the caller could not even read, as WR_STEP_ERROR. `tool` may be any text. */
int wr_browse_refuse(struct wr_browse *browse, const char *tool, const char *problem);

/* The page as it was last read, valid until the next call. It has no parts before the first. */
const struct wr_snapshot *wr_browse_page(const struct wr_browse *browse);

/*
 * Adds a step that does not bear on the outcome: speculate, mispredict, drift, thinking or plan.
 * It takes over `members`, an object whose `detail` is what a person is shown.
 */
int wr_browse_note(struct wr_browse *browse, const char *type, json_t *members);

/* Reads the arguments of `finish`. WR_INVALID, with words for the model, if they are malformed. */
int wr_browse_read_ending(struct wr_ending *out, const struct wr_browse *browse,
			  const json_t *arguments);

/* Whether a text has a word that marks an argument as a password. */
bool wr_browse_mentions_password(const char *text);

/* The facts so far: {outcome, summary, ...}. The arena owns them. */
int wr_browse_facts(json_t **out, const struct wr_browse *browse, struct wr_arena *arena);

/* Ends the trace, and gives its last step, which the session owns. */
int wr_browse_finish(const json_t **out, struct wr_browse *browse, const struct wr_ending *ending);

#endif
