/* Starting and stopping the server. */
#include <stdlib.h>
#include <unistd.h>

#include "base/time.h"
#include "http/metrics.h"
#include "net/listen.h"
#include "net/tls.h"

#define MOST_THREADS 4

/* The other half of the processors is for the writers, which do the rest of a decision. */
static unsigned thread_count(void)
{
	long half = sysconf(_SC_NPROCESSORS_ONLN) / 2;

	if (half < 1)
		return 1;
	return half > MOST_THREADS ? MOST_THREADS : (unsigned)half;
}

/*
 * This stands in for MHD_quiesce_daemon(), which races with a pool's threads to take the listener
 * out of their epoll sets, and aborts the process if it loses.
 */
static enum MHD_Result admit_peer(void *context, const struct sockaddr *address, socklen_t length)
{
	const struct wr_server *server = context;

	(void)address;
	(void)length;
	return server->stopping ? MHD_NO : MHD_YES;
}

/*
 * It uses poll(). Under epoll, libmicrohttpd 0.9.75 spins for as long as any TLS handshake is
 * unfinished, and after a multiple of 128 events it waits for one more before it handles them.
 */
static int start_daemon(struct wr_server *server, int listener)
{
	const struct wr_server_options *options = &server->options;
	const unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | wr_tls_daemon_flags() |
			       MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ITC;
	struct MHD_OptionItem settings[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_THREAD_POOL_SIZE, thread_count()},
		{MHD_OPTION_CONNECTION_LIMIT, options->connection_limit},
		{MHD_OPTION_CONNECTION_TIMEOUT, options->timeout / WR_SECOND + 1},
		{MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)wr_peer_notify, server},
		{MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)wr_request_finish, server},
		{MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)wr_route_keep_escapes},
		{MHD_OPTION_END},
	};

	server->daemon = MHD_start_daemon(flags, 0, admit_peer, server, wr_request_handle, server,
					  MHD_OPTION_ARRAY, settings, MHD_OPTION_ARRAY,
					  wr_tls_daemon_options(), MHD_OPTION_END);
	if (server->daemon == NULL)
		return wr_fail(WR_UNAVAILABLE, "the HTTP server could not start");
	return WR_OK;
}

int wr_server_start(struct wr_server **out, const struct wr_server_options *options)
{
	struct wr_server *server = calloc(1, sizeof(*server));
	struct wr_plane *plane = NULL;
	int listener = -1;

	if (server == NULL)
		return wr_no_memory();
	server->options = *options;
	server->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	server->sessions.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;

	int status = wr_server_plane(&plane, server, options->tenant);

	if (status == WR_OK)
		status = wr_sessions_share(&server->sessions, &server->options.site);
	if (status == WR_OK)
		status = wr_plane_check(plane);
	if (status == WR_OK && options->metrics_listen != NULL)
		status = wr_metrics_start(server);
	if (status == WR_OK)
		status = wr_listen(&listener, server->url, sizeof(server->url), options->listen);
	if (status == WR_OK)
		status = start_daemon(server, listener);
	if (status != WR_OK) {
		wr_metrics_stop(server);
		wr_server_close_planes(server);
		free(server);
		return status;
	}
	*out = server;
	return WR_OK;
}

const char *wr_server_url(const struct wr_server *server)
{
	return server->url;
}

static void pause_and_sweep(struct wr_server *server)
{
	wr_server_stop_waiting(server);
	wr_time_sleep(5 * WR_MILLISECOND);
	wr_server_sweep(server);
}

static void wait_for_requests(struct wr_server *server, int64_t patience)
{
	int64_t deadline = wr_time_steady() + patience;

	while (server->open_requests > 0 && wr_time_steady() < deadline)
		pause_and_sweep(server);
}

void wr_server_stop(struct wr_server *server)
{
	server->stopping = true;
	wait_for_requests(server, 2 * server->options.timeout);

	/* A call that is running holds its connection, which the daemon must not free. */
	server->stopped = true;
	while (server->running_calls > 0)
		pause_and_sweep(server);

	/* What those calls recorded has yet to be sent. */
	wait_for_requests(server, server->options.timeout);

	MHD_stop_daemon(server->daemon);
	wr_metrics_stop(server);
	wr_sessions_end_all(&server->sessions);
	wr_server_close_planes(server);
	free(server);
}
