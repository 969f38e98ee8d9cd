/* The HTTP door. It turns requests into calls from the table of operations, and holds no rules. */
#ifndef WR_HTTP_SERVER_H
#define WR_HTTP_SERVER_H

#include "store/site.h"

struct wr_server;

struct wr_server_options {
	struct wr_site site;
	const char *tenant; /* the one that /readyz reports on; a key may select any other */
	const char *listen; /* HOST:PORT, or [HOST]:PORT; port 0 picks a free one */
	int64_t timeout;    /* for a client to send its headers, and again for its body */
	unsigned connection_limit;
	size_t request_memory;      /* what large requests and answers may hold between them */
	const char *metrics_listen; /* null for no metrics */

	/* Is told, on any thread, why a request failed on the server's side. May be null. */
	void (*log)(const char *message);
	/* Gets a JSON object for each request, on any thread, and must not wait. May be null. */
	void (*log_request)(const char *line, size_t length);
	int64_t (*count_lost_lines)(void); /* may be null */
};

/* Serves on threads of its own, with TLS if that is on. The options' strings must outlive the
 * server. */
int wr_server_start(struct wr_server **out, const struct wr_server_options *options);

const char *wr_server_url(const struct wr_server *server);

/* Null if there are no metrics. */
const char *wr_server_metrics_url(const struct wr_server *server);

/* Drops clients that are past their time-out. Call it a few times a second. */
void wr_server_sweep(struct wr_server *server);

/* Takes no more connections, answers every request whose headers it has, and frees the server. */
void wr_server_stop(struct wr_server *server);

#endif
