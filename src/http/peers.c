#include <stdlib.h>

#include "base/time.h"
#include "http/internal.h"

#define SLOWEST_READING (64 * 1024) /* bytes a second */

struct wr_peer {
	struct wr_peer *next;
	struct wr_peer **link; /* what points to this one */
	int socket;
	_Atomic int64_t deadline; /* INT64_MAX while it is the server's turn */
};

static void add_peer(struct wr_server *server, struct MHD_Connection *connection, void **slot)
{
	int socket =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
	struct wr_peer *peer = calloc(1, sizeof(*peer));

	*slot = peer;
	if (peer == NULL) {
		shutdown(socket, SHUT_RDWR);
		return;
	}
	peer->socket = socket;
	peer->deadline = wr_time_steady() + server->options.timeout;

	pthread_mutex_lock(&server->lock);
	peer->next = server->peers;
	peer->link = &server->peers;
	if (peer->next != NULL)
		peer->next->link = &peer->next;
	server->peers = peer;
	server->connections++;
	pthread_mutex_unlock(&server->lock);
}

/* This runs before the socket is closed, so a sweep never meets a reused descriptor. */
static void remove_peer(struct wr_server *server, struct wr_peer *peer)
{
	pthread_mutex_lock(&server->lock);
	server->connections--;
	*peer->link = peer->next;
	if (peer->next != NULL)
		peer->next->link = peer->link;
	pthread_mutex_unlock(&server->lock);
	free(peer);
}

void wr_peer_notify(void *server, struct MHD_Connection *connection, void **slot,
		    enum MHD_ConnectionNotificationCode event)
{
	if (event == MHD_CONNECTION_NOTIFY_STARTED)
		add_peer(server, connection, slot);
	else if (*slot != NULL)
		remove_peer(server, *slot);
}

static void set_deadline(struct MHD_Connection *connection, int64_t deadline)
{
	struct wr_peer *peer =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
			->socket_context;

	if (peer != NULL)
		peer->deadline = deadline;
}

void wr_peer_start_clock(const struct wr_server *server, struct MHD_Connection *connection)
{
	set_deadline(connection, wr_time_steady() + server->options.timeout);
}

void wr_peer_stop_clock(struct MHD_Connection *connection)
{
	set_deadline(connection, INT64_MAX);
}

void wr_peer_await_reading(const struct wr_server *server, struct MHD_Connection *connection,
			   size_t length)
{
	int64_t allowance = (int64_t)(length / SLOWEST_READING) * WR_SECOND;

	set_deadline(connection, wr_time_steady() + server->options.timeout + allowance);
}

void wr_server_sweep(struct wr_server *server)
{
	int64_t now = wr_time_steady();

	pthread_mutex_lock(&server->lock);
	for (const struct wr_peer *peer = server->peers; peer != NULL; peer = peer->next) {
		if (peer->deadline < now)
			shutdown(peer->socket, SHUT_RDWR);
	}
	pthread_mutex_unlock(&server->lock);
}
