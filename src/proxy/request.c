/*
 * One request's steps. libmicrohttpd calls wr_relay_handle() for the headers, for each piece of the
 * body, and at the body's end.
 */
#include <stdlib.h>
#include <string.h>

#include "http/framing.h"
#include "proxy/internal.h"
#include "proxy/path.h"

/* A refused body is read and dropped up to this size, so that its sender sees why. */
#define MOST_DISCARDED (16 * 1024 * 1024)

static struct wr_relay *open_relay(struct wr_proxy *proxy, struct MHD_Connection *connection)
{
	const char *target = wr_proxy_target();
	struct wr_relay *relay = target != NULL ? calloc(1, sizeof(*relay)) : NULL;

	if (relay == NULL)
		return NULL;

	size_t length = strcspn(target, "?");

	relay->proxy = proxy;
	relay->connection = connection;
	relay->path = wr_arena_copy(&relay->arena, target, length);
	relay->query = wr_arena_string(&relay->arena, target + length + (target[length] == '?'));
	relay->args = wr_json_keep(&relay->arena, json_object());
	relay->body.arena = &relay->arena;
	relay->answer.arena = &relay->arena;
	return relay;
}

static int too_large(void)
{
	return wr_fail(WR_TOO_LARGE, "the body is larger than %d bytes", WR_PROXY_BODY_LIMIT);
}

/* A stranger is turned away first, and so learns nothing of the routes. */
static int accept_headers(struct wr_relay *relay, const char *method, int64_t declared_length)
{
	if (relay->proxy->front.stopping)
		return wr_fail(WR_UNAVAILABLE, "the proxy is shutting down; nothing was sent");
	if (relay->path == NULL || relay->query == NULL || relay->args == NULL)
		return wr_no_memory();

	int status = wr_relay_authenticate(relay);

	if (status == WR_OK)
		status = wr_proxy_path_match(&relay->route, relay->args, &relay->arena,
					     relay->proxy->options.routes, method, relay->path);
	if (status == WR_OK)
		status = wr_relay_check_headers(relay);
	return status == WR_OK && declared_length > WR_PROXY_BODY_LIMIT ? too_large() : status;
}

/* To answer before the body is read closes the connection, as it must if the length is in doubt. */
static enum MHD_Result begin(struct wr_relay *relay, const char *method)
{
	const char *declared = wr_relay_header(relay, MHD_HTTP_HEADER_CONTENT_LENGTH);
	int64_t length = 0;

	/* Counted before `stopping` is read, so that wr_proxy_stop() cannot miss this request. */
	relay->proxy->front.open_requests++;
	wr_peer_start_clock(&relay->proxy->front, relay->connection);
	if (declared != NULL)
		wr_text_to_count(&length, declared);

	int framing = wr_framing_check(relay->connection);
	int status = framing == WR_OK ? accept_headers(relay, method, length) : framing;

	if (status == WR_OK)
		return MHD_YES;
	wr_relay_refuse(relay, status);
	if (framing != WR_OK || length > MOST_DISCARDED ||
	    wr_relay_header(relay, MHD_HTTP_HEADER_EXPECT) != NULL)
		return wr_relay_send(relay);
	return MHD_YES;
}

static enum MHD_Result receive(struct wr_relay *relay, const char *bytes, size_t length)
{
	if (relay->status == 0 && relay->body.length + length > WR_PROXY_BODY_LIMIT)
		wr_relay_refuse(relay, too_large());
	if (relay->status != 0) {
		relay->discarded += length;
		return relay->discarded > MOST_DISCARDED ? MHD_NO : MHD_YES;
	}
	wr_buffer_add(&relay->body, bytes, length);
	return MHD_YES;
}

static enum MHD_Result finish(struct wr_relay *relay)
{
	wr_peer_stop_clock(relay->connection);
	if (relay->status == 0 && wr_relay_check_media_type(relay) != WR_OK)
		wr_relay_refuse_as(relay, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "invalid-input");
	if (relay->status == 0)
		wr_relay_pass(relay);
	wr_peer_start_clock(&relay->proxy->front, relay->connection);
	return wr_relay_send(relay);
}

enum MHD_Result wr_relay_handle(void *proxy, struct MHD_Connection *connection, const char *path,
				const char *method, const char *version, const char *bytes,
				size_t *length, void **slot)
{
	struct wr_relay *relay = *slot;
	size_t count = *length;

	(void)path;
	(void)version;
	*length = 0;
	if (relay != NULL)
		return count > 0 ? receive(relay, bytes, count) : finish(relay);
	*slot = open_relay(proxy, connection);
	return *slot != NULL ? begin(*slot, method) : MHD_NO;
}

void wr_relay_close(void *context, struct MHD_Connection *connection, void **slot,
		    enum MHD_RequestTerminationCode how)
{
	struct wr_relay *relay = *slot;

	(void)context;
	(void)how;
	if (relay == NULL)
		return;
	wr_peer_start_clock(&relay->proxy->front, connection);
	relay->proxy->front.open_requests--;
	wr_arena_free(&relay->arena);
	free(relay);
	*slot = NULL;
}
