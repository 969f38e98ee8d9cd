/* What the files of the HTTP door share. */
#ifndef WR_HTTP_INTERNAL_H
#define WR_HTTP_INTERNAL_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "console/files.h"
#include "console/sessions.h"
#include "http/server.h"
#include "plane/plane.h"
#include "store/folder.h"

#define WR_REQUEST_ID_HEADER "X-Request-ID"

struct wr_server {
	struct wr_server_options options;
	struct MHD_Daemon *daemon;
	char url[320];

	atomic_bool stopping; /* new requests are refused */
	atomic_bool stopped;  /* and so are those still being read */
	atomic_int open_requests;
	atomic_int running_calls;
	atomic_int connections;
	atomic_size_t charged; /* see memory.c */
	_Atomic int64_t next_log;
	struct wr_metrics *metrics; /* null if there are none */
	struct wr_console_sessions sessions;

	pthread_mutex_t lock; /* for the two lists */
	struct wr_tenant *tenants;
	struct wr_peer *peers;
};

struct wr_body {
	char *data;
	size_t length;
	size_t capacity;
};

/* One request, from its headers to its response. It lives in its call's arena. */
struct wr_exchange {
	struct wr_server *server;
	struct MHD_Connection *connection;
	struct wr_call *call;
	struct wr_plane *plane;
	struct wr_body body;
	size_t weight; /* see memory.c */
	size_t discarded;
	const char *route_value; /* what stood in the route's {member} */
	FILE *spool;             /* holds an answer in JSON Lines */

	bool answered;          /* the call has its answer or its problem */
	const char *media_type; /* of an answer that comes from no operation */
	bool turned_away;       /* because the server is stopping, or busy */
	unsigned http_status;   /* 0 for the one that goes with the call's status */
	char allowed_methods[16];

	bool is_console;
	const char *cookie;   /* to set */
	const char *location; /* to redirect to */

	const char *request_id;
	int64_t started;
	char tenant[WR_TENANT_SIZE]; /* empty until the caller's key or session is accepted */
	const char *probe;           /* "healthz" or "readyz" */
	bool responded;
};

/* tenants.c: a tenant's plane opens when its first key arrives. WR_NOT_FOUND if there is none. */
int wr_server_plane(struct wr_plane **out, struct wr_server *server, const char *tenant);
void wr_server_stop_waiting(struct wr_server *server);
void wr_server_close_planes(struct wr_server *server);

/* peers.c: libmicrohttpd times out only silence, so a client that trickles needs a deadline. */
void wr_peer_notify(void *server, struct MHD_Connection *connection, void **slot,
		    enum MHD_ConnectionNotificationCode event);
void wr_peer_start_clock(const struct wr_server *server, struct MHD_Connection *connection);
void wr_peer_stop_clock(struct MHD_Connection *connection);
void wr_peer_await_reading(const struct wr_server *server, struct MHD_Connection *connection,
			   size_t length);

/* memory.c: WR_UNAVAILABLE if the requests in flight hold too much already. */
int wr_memory_add_body(struct wr_exchange *exchange, const char *bytes, size_t length);
int wr_memory_keep_answer(struct wr_exchange *exchange);
void wr_memory_drop_body(struct wr_exchange *exchange);
void wr_memory_release(struct wr_exchange *exchange);

/* observe.c: gives a request its id, and at its end counts and logs it. */
int wr_observe_start(struct wr_exchange *exchange);
void wr_observe_end(const struct wr_exchange *exchange);
const char *wr_observe_operation(const struct wr_exchange *exchange);
unsigned wr_observe_status(const struct wr_exchange *exchange);

/* The entry that a finished call recorded or repeated, or null. */
const struct wr_entry *wr_observe_entry(const struct wr_call *call);

/* route.c */
size_t wr_route_keep_escapes(void *context, struct MHD_Connection *connection, char *text);
int wr_route_find(struct wr_exchange *exchange, const char *method, const char *path);
int wr_route_read_input(struct wr_exchange *exchange);
int wr_route_refuse_method(struct wr_exchange *exchange, const char *allowed);

/* request.c: a header's value, and what follows `Authorization: Bearer`. Null if there is none. */
const char *wr_request_header(const struct wr_exchange *exchange, const char *name);
const char *wr_request_bearer(const struct wr_exchange *exchange);

/* Sets the exchange's plane and its call's key. */
int wr_request_recognize_key(enum wr_role *out, struct wr_exchange *exchange, const char *key);

enum MHD_Result wr_request_handle(void *server, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version, const char *bytes,
				  size_t *length, void **slot);
void wr_request_finish(void *context, struct MHD_Connection *connection, void **slot,
		       enum MHD_RequestTerminationCode how);

/* response.c */
int wr_response_open_spool(struct wr_exchange *exchange);
enum MHD_Result wr_response_send(struct wr_exchange *exchange);

/* Sends the call's problem while the body is still arriving. The connection must then close. */
void wr_response_interrupt(struct wr_exchange *exchange);

#endif
