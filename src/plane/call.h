/* One call of one operation, from any door: JSON in, and an answer or a problem out. */
#ifndef WR_PLANE_CALL_H
#define WR_PLANE_CALL_H

#include "ledger/cache.h"
#include "ledger/read.h"
#include "ledger/sink.h"
#include "plane/rates.h"

#define WR_IDEMPOTENCY_KEY_MAX 255

struct wr_call;

enum wr_form {
	WR_FORM_JSON,
	WR_FORM_TEXT,
	WR_FORM_CSV,
	WR_FORM_LINES, /* JSON Lines, sent to the call's sink */
};

/* How an operation is carried out. */
struct wr_handler {
	enum wr_access access;
	enum wr_form form;
	size_t input_limit;   /* bytes of JSON; 0 means WR_SMALL_INPUT */
	bool reads_all;       /* so it may take minutes */
	bool inspects_damage; /* an operator may run it on a ledger whose head does not load */

	/* On the caller's thread, with no ledger: checks the input and sets `request`. */
	int (*parse)(struct wr_call *call);
	/* In the transaction. A read writes its answer; a write calls wr_call_append(). */
	int (*run)(struct wr_call *call, struct wr_ledger *ledger);
	/* For a write: answers from `record` and the input alone, so a repeat gets the same. */
	int (*answer)(struct wr_call *call, struct wr_ledger *ledger);
	/* If set, ends the answer. It may run after the transaction, when only the call is left. */
	int (*complete)(struct wr_call *call);
};

#define WR_SMALL_INPUT (64 * 1024)
#define WR_ROLE(role) (1U << (role))

/* A row of the table in api/operations.c. */
struct wr_operation {
	const char *name;
	const char *method;
	const char *route; /* under /api/v1; a {member} in it is part of the input */
	const char *flag;  /* a query parameter that selects this row when it is true */
	unsigned roles;    /* besides admin and the operator */
	const struct wr_handler *handler;
};

/* Made by wr_call_new(). The caller fills in the first group and reads the second. */
struct wr_call {
	struct wr_arena arena;
	const char *name;
	json_t *input;
	const char *idempotency_key;
	const char *key; /* the API key, or null for the operator */
	struct wr_sink sink;
	struct wr_progress progress;
	bool spares_writer; /* the caller runs wr_call_complete() before it reads the answer */

	int status;
	struct wr_buffer answer; /* a problem unless `status` is WR_OK */
	const char *detail;      /* the problem's message */
	int64_t retry_after;     /* in seconds, if the problem is a rate or a quota */
	struct wr_allowance allowance;

	/* The plane's. */
	const struct wr_operation *operation;
	const char *tenant;
	void *request;
	const char *canonical_input;
	struct wr_principal principal;
	struct wr_record record;
	bool replayed;
	bool is_simulated;
	bool is_incomplete;          /* the handler's `complete` has yet to run */
	int64_t patience_ends;       /* on the steady clock, for a read that may wait; else 0 */
	int64_t awaited;             /* the review that such a read found pending */
	struct wr_texts reasons;     /* for the problem's `reasonCodes` */
	const struct wr_call *after; /* skip this call if that one failed */
	struct wr_call *next;
	void (*done)(struct wr_call *call);
	void *owner; /* for `done` */
};

/* A call with an empty input object. Null if memory runs out. */
struct wr_call *wr_call_new(const char *name);
void wr_call_free(struct wr_call *call);

/* As wr_call_new(), but the arena frees it. */
struct wr_call *wr_call_new_in(struct wr_arena *arena, const char *name);

/* Sets a text member of the input. A null value is skipped. WR_INVALID unless it is UTF-8. */
int wr_call_set(struct wr_call *call, const char *name, const char *value);

/* Replaces the input with parsed text. */
int wr_call_read_input(struct wr_call *call, const char *text, size_t length);

size_t wr_operation_input_limit(const struct wr_operation *operation);

/* WR_FORBIDDEN unless the role may call the operation. */
int wr_operation_permit(const struct wr_operation *operation, enum wr_role role);

/* Ends the answer of a call that succeeded, if any of it is left to write. It may fail the call. */
void wr_call_complete(struct wr_call *call);

/* For handlers: a zeroed `request`. */
void *wr_call_request(struct wr_call *call, size_t size);

/* For handlers: the name of the caller's key, or null for the operator. */
const char *wr_call_author(const struct wr_call *call);

/* For handlers: WR_FORBIDDEN unless the caller's key may act for this actor. */
int wr_call_permit_actor(const struct wr_call *call, const char *actor);

/*
 * For handlers: appends `record` under the caller's name. `payload` was opened by
 * wr_payload_start(), or is null for one that holds only its nonce.
 */
int wr_call_append(struct wr_call *call, struct wr_record *record, struct wr_ledger *ledger,
		   struct wr_buffer *payload);

/* For handlers: closes the answer's JSON object, marking a repeat. */
int wr_call_close_answer(struct wr_call *call);

#endif
