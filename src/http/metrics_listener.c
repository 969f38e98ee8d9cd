/* The metrics have an address of their own, since they need no key and speak of every tenant. */
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "http/metrics.h"
#include "net/listen.h"

#define PATH "/metrics"
#define MOST_CONNECTIONS 32
#define IDLE_SECONDS 10

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned status, const char *text)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);

	if (response == NULL)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
				"text/plain; version=0.0.4; charset=utf-8");

	enum MHD_Result result = MHD_queue_response(connection, status, response);

	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *version, const char *bytes,
			      size_t *length, void **slot)
{
	struct wr_arena arena = {0};
	struct wr_buffer text = {.arena = &arena};

	(void)version;
	(void)bytes;
	(void)slot;
	*length = 0;
	if (strcmp(path, PATH) != 0 || (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0))
		return answer(connection, MHD_HTTP_NOT_FOUND,
			      "this address has only GET " PATH "\n");

	enum MHD_Result result =
		wr_metrics_write(&text, server) == WR_OK
			? answer(connection, MHD_HTTP_OK, text.data)
			: answer(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "out of memory\n");

	wr_arena_free(&arena);
	return result;
}

int wr_metrics_start(struct wr_server *server)
{
	struct wr_metrics *metrics = calloc(1, sizeof(*metrics));
	char origin[sizeof(metrics->url) - sizeof(PATH)];
	int listener = -1;

	if (metrics == NULL)
		return wr_no_memory();
	metrics->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	metrics->started = wr_time_now();
	server->metrics = metrics;
	wr_metrics_add_tenant(metrics, server->options.tenant);

	int status =
		wr_listen_plain(&listener, origin, sizeof(origin), server->options.metrics_listen);

	if (status != WR_OK)
		return status;

	struct MHD_OptionItem settings[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
		{MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
		{MHD_OPTION_END},
	};

	snprintf(metrics->url, sizeof(metrics->url), "%s" PATH, origin);
	metrics->daemon =
		MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle,
				 server, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
	if (metrics->daemon == NULL)
		return wr_fail(WR_UNAVAILABLE, "the metrics' server could not start");
	return WR_OK;
}

void wr_metrics_stop(struct wr_server *server)
{
	if (server->metrics != NULL && server->metrics->daemon != NULL)
		MHD_stop_daemon(server->metrics->daemon);
	free(server->metrics);
	server->metrics = NULL;
}

const char *wr_server_metrics_url(const struct wr_server *server)
{
	return server->metrics != NULL ? server->metrics->url : NULL;
}
