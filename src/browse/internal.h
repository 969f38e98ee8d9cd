/* What the files of a session share. */
#ifndef WR_BROWSE_INTERNAL_H
#define WR_BROWSE_INTERNAL_H

#include "base/buffer.h"
#include "browse/postcondition.h"
#include "browse/session.h"
#include "browse/trace.h"
#include "door/door.h"

#define WR_BROWSE_MOST_STEPS 10000
#define WR_BROWSE_REDACTED "[redacted]"

struct wr_browse {
	struct wr_arena arena;
	struct wr_browse_settings settings;
	const json_t *tools; /* those on offer */
	const json_t *all_tools;

	struct wr_trace trace;
	json_t *steps;
	const char *lost; /* why nothing more can be done, or null */

	struct wr_arena page_arena;
	struct wr_snapshot page;

	json_t *shown;      /* by ref, what each part was when the caller was told of it */
	const char *focus;  /* the object that was last opened, which a bare action may mean */
	json_t *consents;   /* what a person said yes to for the rest of the document */
	json_t *doubts;     /* by element, the question that the page asked when it was used */
	json_t *complaints; /* by part, the error banners that it raised */
	json_t *unknowns;   /* operations that may have taken effect */
	json_t *secrets;    /* the passwords that it knows of */
};

/* One call of a tool, as it goes from the checks through the gate to the page. */
struct wr_attempt {
	struct wr_browse *browse;
	struct wr_arena *arena;
	struct wr_browse_step *step;
	const char *tool;
	const json_t *input;

	/* What makes it this operation and no other. It grows as more is known; null for a read. */
	json_t *operation;

	const char *ref;
	const struct wr_part *part;
	const char *action; /* its name at the gate */
	const char *origin;
	const json_t *args;       /* as given */
	const json_t *shown_args; /* without secrets */
	struct wr_postcondition postcondition;

	char situation[WR_HASH_HEX_SIZE];

	struct wr_passage passage;
	bool was_held;
};

/* session.c: adds a step to the trace, and takes over `members`. */
int wr_browse_record(struct wr_browse *browse, const char *type, json_t *members);

/* As it was recorded, with no password in it. */
const json_t *wr_browse_last_step(const struct wr_browse *browse);

/* Whether the trace has room left only for the call under way and the finish. */
bool wr_browse_is_full(const struct wr_browse *browse);

/* Takes a fresh snapshot as `page`. Parts of the one before are no longer valid. */
int wr_browse_look(struct wr_browse *browse);

/* call.c: ends an attempt with this thread's error. Any status but a refusal also ends the run. */
int wr_attempt_end(struct wr_attempt *attempt, int status);

/* Ends the run with this thread's error, and leaves the attempt's own result as it is. */
int wr_browse_lose(struct wr_browse *browse);

/* offer.c: the tools of every mode. */
int wr_browse_all_tools(json_t **out, struct wr_arena *arena);

/* reads.c and writes.c: the tools. */
int wr_tool_observe(struct wr_attempt *attempt);
int wr_tool_read(struct wr_attempt *attempt);
int wr_tool_ask(struct wr_attempt *attempt);
int wr_tool_open(struct wr_attempt *attempt);
int wr_tool_set(struct wr_attempt *attempt);
int wr_tool_invoke(struct wr_attempt *attempt);
int wr_tool_visit(struct wr_attempt *attempt);

/* refs.c: notes that the caller was shown all of `page`, or only the parts that are new in it. */
int wr_refs_show(struct wr_browse *browse);
int wr_refs_show_new(struct wr_browse *browse, const struct wr_aftermath *aftermath);

/* The part of `page` that a ref meant when it was shown. WR_INVALID if it no longer does. */
int wr_refs_resolve(const struct wr_part **out, struct wr_browse *browse, struct wr_arena *arena,
		    enum wr_part_kind kind, const char *ref);

/* Says in an operation which part a ref meant, in terms that outlast a shift of the #n. */
int wr_refs_put_meaning(json_t *operation, const struct wr_browse *browse, struct wr_arena *arena,
			const char *ref);

/* A digest of the part and of all that is filled in or selected around it. */
int wr_refs_situation(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena,
		      const struct wr_snapshot *page, const struct wr_part *part);

/* permit.c: takes the attempt through the gate. It may run only if `passage.granted` is set. */
int wr_attempt_permit(struct wr_attempt *attempt);

/* Ends an attempt as denied. */
int wr_attempt_deny(struct wr_attempt *attempt, const char *verdict, const char *why);

/* Remembers that the page asks a question when the attempt's part is used. */
int wr_attempt_doubt(struct wr_attempt *attempt, const char *question);

/* dispatch.c: runs a granted gesture on the attempt's part, or loads a URL. */
int wr_attempt_dispatch(struct wr_attempt *attempt);
int wr_attempt_load(struct wr_attempt *attempt, const char *url);

/* judge.c: what a gesture's aftermath shows, as members of an `action` step. */
int wr_attempt_judge(json_t *action, const struct wr_attempt *attempt, const json_t *args,
		     const struct wr_aftermath *aftermath);

/* describe.c: words for the model. */
void wr_describe_page(struct wr_buffer *out, const struct wr_snapshot *page, size_t first);
void wr_describe_surface(struct wr_buffer *out, const struct wr_part *surface);
void wr_describe_action(struct wr_buffer *out, const json_t *action);
void wr_describe_error(struct wr_buffer *out, const char *detail);

/* secrets.c: a copy of the arguments without passwords, which are remembered. */
int wr_secrets_hide(const json_t **out, struct wr_browse *browse, struct wr_arena *arena,
		    const json_t *args, bool value_is_secret);

/* Remembers the password of a URL such as https://ann:PASSWORD@example.com/. */
int wr_secrets_note_url(struct wr_browse *browse, const char *url);

/* Puts back into `granted` what was hidden or struck in `args`. */
int wr_secrets_restore(json_t *granted, const json_t *args);

/* Strikes every remembered password from the texts in a value, in place. */
int wr_secrets_strike(json_t *value, const struct wr_browse *browse, struct wr_arena *arena);

#endif
