/*
 * What the files of the MCP door share.
 *
 * A front (stdio or HTTP) reads a client's message and hands it to a session, with an outlet: the
 * mailbox for whatever answers it. A session has a link to each upstream. Each request becomes a
 * call, which has a thread to itself from the proposal to the receipt.
 */
#ifndef WR_MCP_INTERNAL_H
#define WR_MCP_INTERNAL_H

#include "mcp/crew.h"
#include "mcp/gateway.h"
#include "mcp/link.h"

#define WR_MCP_TOKEN_SIZE 33

struct wr_mcp_gateway {
	struct wr_mcp_options options;
	struct wr_http_client *http; /* null if no upstream has a URL */
	struct wr_mcp_crew crew;     /* runs the calls */
	atomic_bool stopping;
	_Atomic int64_t input_ended; /* when the stdio client hung up, or 0 */
	atomic_int call_count;
	_Atomic int64_t last_serial;

	struct wr_mcp_stdio_front *stdio;
	struct MHD_Daemon *daemon;
	char url[320];

	/* For these, and the members below that are marked "shared". No link is used under it. */
	pthread_mutex_t lock;
	struct wr_mcp_session *sessions;
	json_t *own_pins; /* by tool, the first definition seen, if the key may not pin */
};

/* One upstream of one session, with its tools as they were last listed and pinned. */
struct wr_mcp_upstream {
	struct wr_mcp_link link;
	struct wr_mcp_session *session;

	pthread_mutex_t listing; /* for the rest */
	json_t *tools;           /* by public name: {definition, shown, digest?, refused?} */
	int tools_version;
	int64_t listed_at;
};

/* A legacy client's connection, or all modern clients together. It is not the ledger's session. */
struct wr_mcp_session {
	struct wr_mcp_gateway *gateway;
	char id[WR_MCP_TOKEN_SIZE];
	bool modern;
	json_t *hello;
	struct wr_mcp_mailbox *outlet; /* for messages that belong to no call */
	atomic_bool ended;
	atomic_bool has_stream;
	atomic_int log_level; /* a position in wr_mcp_log_levels, or -1 */

	/* Shared. */
	struct wr_mcp_session *next;
	int users;
	int64_t used_at;
	struct wr_mcp_call *calls; /* newest first */
	json_t *questions;         /* requests that the client has yet to answer, by id */
	json_t *subscribed;        /* a legacy client's resources, as members */

	size_t upstream_count;
	struct wr_mcp_upstream upstreams[];
};

struct wr_mcp_call {
	struct wr_arena arena;
	struct wr_mcp_job job;
	struct wr_mcp_session *session;
	const struct wr_mcp_method *method;
	int64_t serial;
	json_t *params;
	json_t *headers;    /* a modern HTTP request's Mcp-Param headers, in lower case; or null */
	const json_t *meta; /* of the latest request, if the call has taken several */
	double progress;    /* the most that the gateway itself has reported */
	struct wr_mcp_mailbox *inbox; /* gets the client's input */
	atomic_bool cancelled;

	/* Shared. Between two requests of a round trip, a call has a state and no id or outlet. */
	struct wr_mcp_call *next;
	json_t *id;
	struct wr_mcp_mailbox *outlet;
	char state[WR_MCP_TOKEN_SIZE];
	json_t *filter; /* what a subscription has been promised */
};

/* Returns a new response, or null for none. */
typedef json_t *wr_mcp_handler(struct wr_mcp_call *call);

struct wr_mcp_method {
	const char *name;
	wr_mcp_handler *handle;
	unsigned traits;
	const char *capability; /* what an upstream must offer */
	const char *items;      /* the member of a list's result */
};

enum wr_mcp_trait {
	WR_MCP_LEGACY_ONLY = 1,
	WR_MCP_MODERN_ONLY = 2,
	WR_MCP_CACHEABLE = 4,
	WR_MCP_TAKES_INPUT = 8, /* it may be answered with input_required */
};

/* A request on its way through an upstream. */
struct wr_mcp_relay {
	struct wr_mcp_call *call;
	struct wr_mcp_upstream *upstream;
	const json_t *params;
	const json_t *mirrored;
	bool sent; /* some of it may have reached the upstream */
};

/* gateway.c */
void wr_mcp_log(const struct wr_mcp_gateway *gateway, const char *format, ...) WR_PRINTF(2, 3);
int wr_mcp_new_token(char out[WR_MCP_TOKEN_SIZE]);

/* front_stdio.c, front_http.c */
int wr_mcp_stdio_start(struct wr_mcp_gateway *gateway);
void wr_mcp_stdio_stop(struct wr_mcp_gateway *gateway);
int wr_mcp_http_start(struct wr_mcp_gateway *gateway);
void wr_mcp_http_stop(struct wr_mcp_gateway *gateway);

/* session.c. A session that these give is held until it is released. `outlet` may be null. */
int wr_mcp_session_new(struct wr_mcp_session **out, struct wr_mcp_gateway *gateway,
		       const json_t *initialize_params, struct wr_mcp_mailbox *outlet);
int wr_mcp_session_modern(struct wr_mcp_session **out, struct wr_mcp_gateway *gateway,
			  const json_t *meta);
struct wr_mcp_session *wr_mcp_session_find(struct wr_mcp_gateway *gateway, const char *id);
void wr_mcp_session_release(struct wr_mcp_session *session);

/* Frees the sessions that have ended and that nothing holds. False if there are none at all. */
bool wr_mcp_sessions_sweep(struct wr_mcp_gateway *gateway);

/* dispatch.c */
const struct wr_mcp_method *wr_mcp_method_named(const char *name);

/* Null, or the error for a request whose `_meta` is not a modern one's. */
json_t *wr_mcp_check_modern(const json_t *request);
bool wr_mcp_claims_modern(const json_t *message);

/* Acts on a client's message. An outlet that is the request's alone is closed when it is over. */
void wr_mcp_dispatch(struct wr_mcp_session *session, const json_t *message, json_t *headers,
		     struct wr_mcp_mailbox *outlet);

/* call.c: null if the call has started, or else the error to answer with. */
json_t *wr_mcp_call_start(struct wr_mcp_session *session, const struct wr_mcp_method *method,
			  const json_t *request, json_t *headers, struct wr_mcp_mailbox *outlet);
bool wr_mcp_call_is_wanted(struct wr_mcp_call *call);

/* Both take over the message. */
void wr_mcp_call_send(struct wr_mcp_call *call, json_t *message);
void wr_mcp_call_answer(struct wr_mcp_call *call, json_t *response);
void wr_mcp_call_cancel(struct wr_mcp_session *session, const json_t *id);

/* It is wanted, and its client is still connected. Only such a call waits for a person. */
bool wr_mcp_call_is_heard(struct wr_mcp_call *call);

/* greeting.c: the response to `initialize`, and the new session if there is one. */
json_t *wr_mcp_initialize(struct wr_mcp_session **out, struct wr_mcp_gateway *gateway,
			  const json_t *request, struct wr_mcp_mailbox *outlet);
json_t *wr_mcp_capabilities(struct wr_mcp_session *session, struct wr_arena *arena);
wr_mcp_handler wr_mcp_discover;

/* relay.c: the upstream's last response, an error if there is none, or null if none is wanted. */
json_t *wr_mcp_relay(struct wr_mcp_relay *relay);

/* questions.c: requests to a legacy client. `call` is null if the request belongs to none. */
void wr_mcp_question_forward(struct wr_mcp_upstream *upstream, struct wr_mcp_call *call,
			     const json_t *request);
void wr_mcp_question_withdraw(struct wr_mcp_upstream *upstream, const json_t *upstream_id);
void wr_mcp_question_answered(struct wr_mcp_session *session, const json_t *response);

/* Puts a request of the gateway's own, and waits. The call's arena owns the result. */
int wr_mcp_question_put(json_t **result, struct wr_mcp_call *call, const json_t *request);

/* input.c: gets the answers to `inputRequests` from a client of either era, into the call's arena.
 */
int wr_mcp_input_gather(json_t **responses, struct wr_mcp_call *call, const json_t *requests);

/* Hands a modern client's repeated request to the call that waits for it, if there is one. */
bool wr_mcp_input_resume(struct wr_mcp_session *session, const struct wr_mcp_method *method,
			 const json_t *request, struct wr_mcp_mailbox *outlet);

/* notices.c */
void wr_mcp_hear(struct wr_mcp_link *link, json_t *message);
void wr_mcp_session_send(struct wr_mcp_session *session, json_t *message);
wr_mcp_handler wr_mcp_listen;
wr_mcp_handler wr_mcp_subscribe;
wr_mcp_handler wr_mcp_unsubscribe;
wr_mcp_handler wr_mcp_set_log_level;

/* lists.c: all the pages of one list, as one array that the arena owns. */
int wr_mcp_list_all(json_t **out, struct wr_mcp_link *link, struct wr_arena *arena,
		    const struct wr_mcp_method *method);
wr_mcp_handler wr_mcp_list;

/* routes.c: requests that are passed on with no decision. */
struct wr_mcp_upstream *wr_mcp_owner_of_resource(struct wr_mcp_call *call, const char *uri);
json_t *wr_mcp_pass(struct wr_mcp_call *call, struct wr_mcp_upstream *upstream, json_t *params);
wr_mcp_handler wr_mcp_read_resource;
wr_mcp_handler wr_mcp_get_prompt;
wr_mcp_handler wr_mcp_complete;

/* catalog.c: an upstream's pinned tools, which the arena owns. `fresh` lists them in any case. */
int wr_mcp_catalog(json_t **out, struct wr_mcp_upstream *upstream, struct wr_arena *arena,
		   bool fresh);

/* tool_call.c */
wr_mcp_handler wr_mcp_call_tool;

#endif
