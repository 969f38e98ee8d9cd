/* What the files that serve a request share. Each connection has a thread, which may block. */
#ifndef WR_PROXY_INTERNAL_H
#define WR_PROXY_INTERNAL_H

#include "http/internal.h"
#include "net/http_once.h"
#include "proxy/server.h"

#define WR_PROXY_BODY_LIMIT (1024 * 1024)
#define WR_PROXY_RESPONSE_LIMIT (16 * 1024 * 1024)

struct wr_proxy {
	struct wr_proxy_options options;
	struct wr_server front; /* for its listener and its clients' deadlines; it opens no plane */
	atomic_int waiting;     /* requests that wait for a review */
};

/* One request, from its headers to its answer. */
struct wr_relay {
	struct wr_arena arena;
	struct wr_proxy *proxy;
	struct MHD_Connection *connection;
	const char *path; /* these two as they were sent */
	const char *query;
	struct wr_buffer body;
	size_t discarded;
	bool is_waiting;

	const char *actor;
	const struct wr_proxy_route *route;
	json_t *args;

	/* The answer. A status of 0 means that there is none yet. */
	unsigned status;
	int64_t retry_after; /* in seconds, for a refusal of the proxy's own; 0 for none */
	struct wr_texts header_names;
	struct wr_texts header_values;
	struct wr_buffer answer;
};

/* target.c: the path and query of this thread's request, still escaped. Null if memory ran out. */
const char *wr_proxy_target(void);
void *wr_proxy_note_target(void *context, const char *target, struct MHD_Connection *connection);

/* request.c: libmicrohttpd's callbacks. */
enum MHD_Result wr_relay_handle(void *proxy, struct MHD_Connection *connection, const char *path,
				const char *method, const char *version, const char *bytes,
				size_t *length, void **slot);
void wr_relay_close(void *context, struct MHD_Connection *connection, void **slot,
		    enum MHD_RequestTerminationCode how);

/* screen.c: the caller's headers. */
const char *wr_relay_header(const struct wr_relay *relay, const char *name);
int wr_relay_check_headers(const struct wr_relay *relay);
int wr_relay_check_media_type(const struct wr_relay *relay);

/* caller.c: sets `actor`. */
int wr_relay_authenticate(struct wr_relay *relay);

/* arguments.c: adds the query, the headers and the body to the path's parameters in `args`. */
int wr_relay_read_arguments(struct wr_relay *relay);

/* proposal.c */
int wr_relay_make_proposal(json_t **out, struct wr_relay *relay);

/* outgoing.c: from the route and the granted action. */
int wr_relay_make_request(struct wr_once_request *out, struct wr_relay *relay, const char *id,
			  const json_t *granted);

/* passage.c: decides, dispatches, records the receipt, and leaves an answer. */
void wr_relay_pass(struct wr_relay *relay);

/* answer.c. A null `value` adds no header. */
void wr_relay_add_header(struct wr_relay *relay, const char *name, const char *value);
void wr_relay_adopt(struct wr_relay *relay, const struct wr_once_response *response);
enum MHD_Result wr_relay_send(struct wr_relay *relay);

/* problem.c. The first two give this thread's error message as the cause. */
void wr_relay_refuse(struct wr_relay *relay, int status);
void wr_relay_refuse_as(struct wr_relay *relay, unsigned http_status, const char *code);
void wr_relay_refuse_decided(struct wr_relay *relay, const json_t *decision, const char *detail);
void wr_relay_fail_upstream(struct wr_relay *relay, const char *id,
			    const struct wr_once_response *response);

#endif
