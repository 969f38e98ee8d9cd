/* Starting and stopping the proxy. */
#include <curl/curl.h>
#include <stdlib.h>

#include "base/time.h"
#include "net/listen.h"
#include "net/open_files.h"
#include "net/tls.h"
#include "proxy/internal.h"

#define CALLER_TIMEOUT (15 * WR_SECOND)
#define MOST_CONNECTIONS 512
#define HEADER_MEMORY (64 * 1024)

/* A request may hold its caller's socket, the upstream's, a server's, and libcurl's own pairs. */
#define FILES_PER_CONNECTION 10

static unsigned connection_limit(void)
{
	uint64_t affordable = wr_open_files_raise_limit() / FILES_PER_CONNECTION;

	return affordable < MOST_CONNECTIONS ? (unsigned)affordable : MOST_CONNECTIONS;
}

static enum MHD_Result admit_peer(void *context, const struct sockaddr *address, socklen_t length)
{
	const struct wr_server *front = context;

	(void)address;
	(void)length;
	return front->stopping ? MHD_NO : MHD_YES;
}

static int start_daemon(struct wr_proxy *proxy, int listener)
{
	struct wr_server *front = &proxy->front;
	const unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION |
			       MHD_USE_ITC | wr_tls_daemon_flags();
	struct MHD_OptionItem settings[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_CONNECTION_LIMIT, connection_limit()},
		{MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_MEMORY},
		{MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)wr_peer_notify, front},
		{MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)wr_proxy_note_target},
		{MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)wr_relay_close},
		{MHD_OPTION_END},
	};

	front->daemon = MHD_start_daemon(flags, 0, admit_peer, front, wr_relay_handle, proxy,
					 MHD_OPTION_ARRAY, settings, MHD_OPTION_ARRAY,
					 wr_tls_daemon_options(), MHD_OPTION_END);
	return front->daemon != NULL ? WR_OK : wr_fail(WR_UNAVAILABLE, "the proxy could not start");
}

static void release(struct wr_proxy *proxy)
{
	free(proxy);
	curl_global_cleanup();
}

int wr_proxy_start(struct wr_proxy **out, const struct wr_proxy_options *options)
{
	struct wr_proxy *proxy = calloc(1, sizeof(*proxy));
	int listener = -1;

	if (proxy == NULL || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
		free(proxy);
		return wr_no_memory();
	}
	proxy->options = *options;
	proxy->front.options.timeout = CALLER_TIMEOUT;
	proxy->front.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;

	int status =
		wr_listen(&listener, proxy->front.url, sizeof(proxy->front.url), options->listen);

	if (status == WR_OK)
		status = start_daemon(proxy, listener);
	if (status != WR_OK) {
		release(proxy);
		return status;
	}
	*out = proxy;
	return WR_OK;
}

const char *wr_proxy_url(const struct wr_proxy *proxy)
{
	return proxy->front.url;
}

void wr_proxy_sweep(struct wr_proxy *proxy)
{
	wr_server_sweep(&proxy->front);
}

/* Every step of a request has a time-out of its own, so the wait ends. */
void wr_proxy_stop(struct wr_proxy *proxy)
{
	proxy->front.stopping = true;
	while (proxy->front.open_requests > 0) {
		wr_time_sleep(5 * WR_MILLISECOND);
		wr_proxy_sweep(proxy);
	}
	MHD_stop_daemon(proxy->front.daemon);
	release(proxy);
}
