/*
 * What a page exposes at one moment. Every text in it is the page's, so it is data and never an
 * instruction: valid UTF-8 on one line, with no control characters, and of bounded length.
 */
#ifndef WR_BROWSE_SNAPSHOT_H
#define WR_BROWSE_SNAPSHOT_H

#include "base/json.h"

enum wr_part_kind {
	WR_PART_OBJECT,
	WR_PART_ACTION,
	WR_PART_CONTROL,
	WR_PART_SURFACE,
};

enum wr_part_source {
	WR_FROM_ATTRIBUTES, /* data-agent-* */
	WR_FROM_VOIX,
	WR_FROM_WEBMCP,
	WR_FROM_INFERENCE, /* the accessibility tree */
};

enum wr_part_risk {
	WR_PART_PLAIN,
	WR_PART_SOUNDS_RISKY, /* by a word in its name or description */
	WR_PART_DECLARED_RISKY,
};

/* One thing on a page that has a ref. Absent texts are null. */
struct wr_part {
	enum wr_part_kind kind;
	enum wr_part_source source;
	enum wr_part_risk risk;

	bool navigates; /* an inferred link, tab or menu link: it only moves about */
	bool secret;    /* a password control, whose `text` only says whether it is filled */
	bool reads;     /* the page says that the action changes nothing */
	bool returns;   /* the action answers with a value */
	bool alert;     /* a surface that reports an error */

	const char *ref;  /* "object:ticket:101" or "action:resolve#1"; unique in its snapshot */
	const char *name; /* for an object, its type */
	const char *id;   /* an object's */
	const char *label;
	const char *text;  /* a surface's text, or a control's value; a tick is "true" or "false" */
	const char *state; /* such as "selected" or "expanded" */

	/* Stays with one element for as long as its document lasts, and is never given again. */
	int64_t element;

	const char *owner;       /* the ref of the object that it lies in */
	const char *destination; /* where a link or a form goes */
	const json_t *schema;    /* JSON Schema of an action's arguments, or of a control's value */
	const char *expect;      /* its postcondition, as the page wrote it */
};

struct wr_snapshot {
	const char *url;
	const char *origin;
	const char *title;
	const char *document; /* differs after each load, even of the same URL */
	int http_status;      /* of the document; 0 if it had none */

	struct wr_part *parts; /* in document order */
	size_t part_count;

	struct wr_texts flaws; /* declarations that were skipped or cut, each with the reason */
};

enum wr_difference_kind {
	WR_DIFFERENCE_URL,
	WR_DIFFERENCE_APPEARED,
	WR_DIFFERENCE_GONE,
	WR_DIFFERENCE_TEXT, /* of a surface, or a control's value */
	WR_DIFFERENCE_LABEL,
	WR_DIFFERENCE_STATE,
};

/* One difference between two snapshots. */
struct wr_difference {
	enum wr_difference_kind kind;
	const struct wr_part *before; /* null for the URL, and for a part that appeared */
	const struct wr_part *after;  /* null for the URL, and for a part that is gone */
	const char *line;             /* "control control:qty: 0 → 5" */
};

#endif
