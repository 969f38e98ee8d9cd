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

	/* Is told, on any thread, why a request failed on the server's side. May be null. */
	void (*log)(const char *message);
};

/* Serves on threads of its own. The options' strings must outlive the server. */
int wr_server_start(struct wr_server **out, const struct wr_server_options *options);

const char *wr_server_url(const struct wr_server *server);

/* Drops clients that are past their time-out. Call it a few times a second. */
void wr_server_sweep(struct wr_server *server);

/* Takes no more connections, answers every request whose headers it has, and frees the server. */
void wr_server_stop(struct wr_server *server);

#endif
