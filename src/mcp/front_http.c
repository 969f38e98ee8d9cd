/* Clients over Streamable HTTP, of both eras, at one endpoint. */
#include "mcp/front_http.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "http/framing.h"
#include "mcp/headers.h"
#include "mcp/wire.h"
#include "net/listen.h"
#include "net/tls.h"

#define ENDPOINT "/mcp"
#define MOST_CONNECTIONS 256
#define IDLE_SECONDS 60

struct visit {
	struct wr_arena arena;
	struct wr_mcp_gateway *gateway;
	struct MHD_Connection *connection;
	struct wr_buffer body;
	json_t *message;
	json_t *mirrored;
};

static const char *header(const struct visit *visit, const char *name)
{
	const char *value = wr_mcp_http_header(visit->connection, name);
	size_t length = value != NULL ? strlen(value) : 0;

	while (length > 0 && wr_text_is_space(value[length - 1]))
		length--;
	return value != NULL ? wr_arena_copy(visit->body.arena, value, length) : NULL;
}

static enum MHD_Result reply_error(const struct visit *visit, unsigned status, json_t *error)
{
	return wr_mcp_http_reply(visit->connection, status,
				 wr_mcp_address(error, wr_json_get(visit->message, "id")), NULL);
}

static enum MHD_Result refuse(const struct visit *visit, unsigned status, const char *why)
{
	return reply_error(visit, status, wr_mcp_error(WR_MCP_INVALID_REQUEST, "%s", why));
}

/* It takes over the session. */
static enum MHD_Result serve_request(const struct visit *visit, struct wr_mcp_session *session)
{
	struct wr_mcp_mailbox *outlet = wr_mcp_mailbox_new();

	if (outlet == NULL) {
		wr_mcp_session_release(session);
		return MHD_NO;
	}
	wr_mcp_dispatch(session, visit->message, visit->mirrored, outlet);
	return wr_mcp_http_stream(visit->connection, session, outlet);
}

static enum MHD_Result keep_mirror(void *context, enum MHD_ValueKind kind, const char *name,
				   const char *value)
{
	struct visit *visit = context;
	const char *folded = wr_mcp_header_key(&visit->arena, name);

	(void)kind;
	(void)value;
	if (folded != NULL && wr_text_after(folded, "mcp-param-") != NULL)
		json_object_set_new(visit->mirrored, folded, json_string(header(visit, name)));
	return MHD_YES;
}

/* The name of a header that does not say what the body says, or null. */
static const char *stray_header(struct visit *visit)
{
	const json_t *params = wr_json_get(visit->message, "params");
	const char *method = wr_json_text(visit->message, "method");
	const char *revision = wr_json_text(wr_mcp_meta(params), WR_MCP_META_REVISION);
	const json_t *name =
		wr_json_keep(&visit->arena, json_string(wr_mcp_mirrored_name(method, params)));

	if (revision != NULL && !wr_text_equal(header(visit, "MCP-Protocol-Version"), revision))
		return "MCP-Protocol-Version";
	if (!wr_text_equal(revision, WR_MCP_MODERN))
		return NULL;
	if (!wr_text_equal(header(visit, "Mcp-Method"), method))
		return "Mcp-Method";
	if (name != NULL && !wr_mcp_header_matches(header(visit, "Mcp-Name"), name))
		return "Mcp-Name";
	return NULL;
}

static enum MHD_Result serve_modern(struct visit *visit)
{
	struct wr_mcp_session *session = NULL;

	/* Modern clients share a session, so one's notification must not touch another's call. */
	if (!wr_mcp_is_request(visit->message))
		return wr_mcp_http_reply(visit->connection, MHD_HTTP_ACCEPTED, NULL, NULL);

	const char *stray = stray_header(visit);
	json_t *error = stray != NULL
				? wr_mcp_error(WR_MCP_HEADER_MISMATCH,
					       "%s is missing or differs from the body", stray)
				: wr_mcp_check_modern(visit->message);

	if (error != NULL)
		return reply_error(visit, MHD_HTTP_BAD_REQUEST, error);
	visit->mirrored = wr_json_keep(&visit->arena, json_object());
	MHD_get_connection_values(visit->connection, MHD_HEADER_KIND, keep_mirror, visit);
	if (wr_mcp_session_modern(&session, visit->gateway, NULL) != WR_OK)
		return reply_error(visit, MHD_HTTP_SERVICE_UNAVAILABLE, wr_mcp_failure());
	return serve_request(visit, session);
}

static enum MHD_Result initialize(const struct visit *visit)
{
	struct wr_mcp_session *session = NULL;
	json_t *response = wr_mcp_initialize(&session, visit->gateway, visit->message, NULL);
	enum MHD_Result result = wr_mcp_http_reply(visit->connection, MHD_HTTP_OK, response,
						   session != NULL ? session->id : NULL);

	wr_mcp_session_release(session);
	return result;
}

static enum MHD_Result serve_legacy(const struct visit *visit, const char *method)
{
	const char *id = header(visit, "Mcp-Session-Id");
	const char *revision = header(visit, "MCP-Protocol-Version");
	bool is_post = wr_text_equal(method, "POST");

	if (!is_post && (id == NULL || wr_text_equal(revision, WR_MCP_MODERN)))
		return refuse(visit, MHD_HTTP_METHOD_NOT_ALLOWED, "without a session, use POST");

	/* A client that names no revision is taken to speak 2025-03-26, so one that names it may.
	 */
	if (revision != NULL && !wr_mcp_is_legacy_revision(revision) &&
	    !wr_text_equal(revision, "2025-03-26"))
		return refuse(visit, MHD_HTTP_BAD_REQUEST, "unsupported MCP-Protocol-Version");
	if (id == NULL)
		return refuse(visit, MHD_HTTP_BAD_REQUEST, "Mcp-Session-Id is missing");

	struct wr_mcp_session *session = wr_mcp_session_find(visit->gateway, id);
	unsigned status = is_post ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK;

	if (session == NULL)
		return refuse(visit, MHD_HTTP_NOT_FOUND, "the session has ended; initialize again");
	if (wr_mcp_is_request(visit->message))
		return serve_request(visit, session);
	if (is_post)
		wr_mcp_dispatch(session, visit->message, NULL, NULL);
	else if (wr_text_equal(method, "DELETE"))
		session->ended = true;
	else if (!atomic_exchange(&session->has_stream, true))
		return wr_mcp_http_stream(visit->connection, session, NULL);
	else
		status = MHD_HTTP_CONFLICT;
	wr_mcp_session_release(session);
	return wr_mcp_http_reply(visit->connection, status, NULL, NULL);
}

static enum MHD_Result serve_post(struct visit *visit)
{
	const char *text = NULL;

	if (wr_buffer_finish(&text, &visit->body) != WR_OK)
		return MHD_NO;

	json_t *error =
		wr_mcp_read_client(&visit->message, &visit->arena, text, visit->body.length);

	if (visit->message == NULL)
		return reply_error(visit, MHD_HTTP_BAD_REQUEST, error);
	if (wr_mcp_claims_modern(visit->message) ||
	    wr_text_equal(header(visit, "MCP-Protocol-Version"), WR_MCP_MODERN))
		return serve_modern(visit);
	if (wr_mcp_is_request(visit->message) &&
	    wr_text_equal(wr_json_text(visit->message, "method"), "initialize"))
		return initialize(visit);
	return serve_legacy(visit, "POST");
}

/* What can be judged before the body is read. */
static enum MHD_Result screen(const struct visit *visit, const char *path, const char *method)
{
	const char *type = header(visit, "Content-Type");
	const char *length = header(visit, "Content-Length");
	unsigned status = wr_mcp_http_check_access(visit->gateway, visit->connection);
	int64_t size = 0;

	if (status != 0)
		return refuse(visit, status, wr_error_message());
	if (wr_framing_check(visit->connection) != WR_OK)
		return refuse(visit, MHD_HTTP_BAD_REQUEST, wr_error_message());
	if (!wr_text_equal(path, ENDPOINT))
		return refuse(visit, MHD_HTTP_NOT_FOUND, "the endpoint is " ENDPOINT);
	if (wr_text_equal(method, "GET") || wr_text_equal(method, "DELETE"))
		return MHD_YES;
	if (!wr_text_equal(method, "POST"))
		return refuse(visit, MHD_HTTP_METHOD_NOT_ALLOWED, "use POST");
	if (type == NULL || strcasestr(type, "application/json") != type)
		return refuse(visit, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "send application/json");
	if (length != NULL && wr_text_to_count(&size, length) && size > WR_MCP_CLIENT_MESSAGE_LIMIT)
		return refuse(visit, MHD_HTTP_CONTENT_TOO_LARGE, "the message is too large");
	return MHD_YES;
}

static enum MHD_Result handle(void *gateway, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *version, const char *bytes,
			      size_t *length, void **slot)
{
	struct visit *visit = *slot;

	(void)version;
	if (visit == NULL) {
		visit = malloc(sizeof(*visit));
		if (visit == NULL)
			return MHD_NO;
		*visit = (struct visit){.gateway = gateway, .connection = connection};
		visit->body.arena = &visit->arena;
		*slot = visit;
		return screen(visit, path, method);
	}
	if (*length > WR_MCP_CLIENT_MESSAGE_LIMIT - visit->body.length)
		return MHD_NO;
	if (*length > 0) {
		wr_buffer_add(&visit->body, bytes, *length);
		*length = 0;
		return MHD_YES;
	}
	return wr_text_equal(method, "POST") ? serve_post(visit) : serve_legacy(visit, method);
}

static void finish(void *context, struct MHD_Connection *connection, void **slot,
		   enum MHD_RequestTerminationCode how)
{
	struct visit *visit = *slot;

	(void)context;
	(void)connection;
	(void)how;
	if (visit != NULL)
		wr_arena_free(&visit->arena);
	free(visit);
	*slot = NULL;
}

int wr_mcp_http_start(struct wr_mcp_gateway *gateway)
{
	const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
			       MHD_USE_ITC | wr_tls_daemon_flags();
	char origin[sizeof(gateway->url) - sizeof(ENDPOINT)];
	int listener = -1;
	int status = wr_listen(&listener, origin, sizeof(origin), gateway->options.listen);

	if (status != WR_OK)
		return status;
	if (gateway->options.token == NULL && !wr_origin_is_loopback(origin)) {
		close(listener);
		return wr_fail(WR_INVALID, "to listen beyond loopback, set WARRANT_MCP_TOKEN to a "
					   "secret that clients must present");
	}

	struct MHD_OptionItem settings[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
		{MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
		{MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)finish},
		{MHD_OPTION_END},
	};

	snprintf(gateway->url, sizeof(gateway->url), "%s" ENDPOINT, origin);
	gateway->daemon =
		MHD_start_daemon(flags, 0, NULL, NULL, handle, gateway, MHD_OPTION_ARRAY, settings,
				 MHD_OPTION_ARRAY, wr_tls_daemon_options(), MHD_OPTION_END);
	if (gateway->daemon == NULL)
		return wr_fail(WR_UNAVAILABLE, "the HTTP server could not start");
	return WR_OK;
}

void wr_mcp_http_stop(struct wr_mcp_gateway *gateway)
{
	if (gateway->daemon != NULL)
		MHD_stop_daemon(gateway->daemon);
}
