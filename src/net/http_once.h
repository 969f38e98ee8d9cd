/*
 * An HTTP request that must not be sent twice, with its whole response in memory. It has a
 * connection of its own and follows no redirect. Call curl_global_init() first; after that, any
 * thread may send.
 */
#ifndef WR_NET_HTTP_ONCE_H
#define WR_NET_HTTP_ONCE_H

#include "base/buffer.h"
#include "base/texts.h"

struct wr_once_request {
	const char *method;
	const char *url;
	struct wr_texts headers; /* "Name: value", each free of line breaks */
	const char *body;        /* null for none */
	const char *ca_file;     /* null for the system's authorities */
	bool is_direct;          /* ignore any proxy that the environment names */
	int64_t timeout;
	size_t body_limit; /* of the response, once decoded */
};

struct wr_once_response {
	bool may_have_arrived; /* false only if no byte of the request can have left */
	bool timed_out;
	long status;
	struct wr_texts header_names;
	struct wr_texts header_values;
	struct wr_buffer body; /* with any content coding undone */
};

/* WR_OK for any whole response. The first two members of `out` are set whatever the result. */
int wr_http_send_once(struct wr_once_response *out, struct wr_arena *arena,
		      const struct wr_once_request *request);

#endif
