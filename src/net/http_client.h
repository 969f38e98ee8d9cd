/* Outgoing HTTP and HTTPS, with connections kept between requests. It follows no redirect. */
#ifndef WR_NET_HTTP_CLIENT_H
#define WR_NET_HTTP_CLIENT_H

#include <stdatomic.h>

#include "base/texts.h"
#include "net/url.h"

/* Threads may share a client. */
struct wr_http_client;

struct wr_http_request {
	const char *url;
	struct wr_texts headers; /* "Name: value", each free of line breaks */
	const char *body;        /* null for a GET */
	long timeout_seconds;    /* 0 for none */
	int64_t *retry_after;    /* if not null, gets the seconds of a Retry-After header, or 0 */

	/* Gets the body as it arrives. Any status but WR_OK ends the request with it. */
	int (*receive)(void *context, long http_status, const char *bytes, size_t length);
	/* If not null, is called about once a second while the request runs. */
	void (*tick)(void *context);
	void *context;

	/* The rest are optional. */
	const char *method; /* in place of GET or POST */
	/* Gets each header line of the response, without a NUL. */
	void (*header)(void *context, const char *line, size_t length);
	/* Is asked about once a second. True ends the request as WR_UNAVAILABLE. */
	bool (*is_abandoned)(void *context);
	/* Is set to whether no byte of the request can have left. */
	bool *unsent;
	/* Never sends the request a second time, as libcurl otherwise may; see net/departure.h. */
	bool once;
	/* A PEM file of the only authorities to trust, in place of the system's. */
	const char *ca_file;
	/* Is set to whether the request failed because the certificate was not accepted. */
	bool *distrusted;
	/* Is set to when the server's certificate expires, if this request made a TLS connection.
	 */
	int64_t *certificate_expiry;
};

int wr_http_client_new(struct wr_http_client **out);
void wr_http_client_free(struct wr_http_client *client);

/* WR_OK for any whole response, whatever its status. WR_UNAVAILABLE if there is none. */
int wr_http_send(long *http_status, struct wr_http_client *client,
		 const struct wr_http_request *request);

/*
 * Once `*flag` is set, each request of the calling thread fails within about a second. That
 * includes those made on its behalf, as by a remote client. The flag must outlive the thread.
 */
void wr_http_abandon_when(const atomic_bool *flag);

#endif
