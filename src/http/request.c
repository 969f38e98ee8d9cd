/*
 * One request's steps. libmicrohttpd calls wr_request_handle() for the headers, for each piece of
 * the body, at the body's end, and once more after the plane has resumed the connection.
 */
#include <string.h>
#include <strings.h>

#include "api/operations.h"
#include "http/authzen.h"
#include "http/console.h"
#include "http/framing.h"
#include "http/header_count.h"
#include "http/metrics.h"
#include "plane/handlers.h"
#include "plane/problem.h"

/* A refused body is read and dropped up to this size, so that its sender sees why. */
#define MOST_DISCARDED (16 * 1024 * 1024)

#define IDEMPOTENCY_HEADER "Idempotency-Key"

const char *wr_request_header(const struct wr_exchange *exchange, const char *name)
{
	return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

/* A proxy in front might read the other copy, and so see another request than this server does. */
static int check_single_headers(const struct wr_exchange *exchange)
{
	static const char *const names[] = {MHD_HTTP_HEADER_AUTHORIZATION, IDEMPOTENCY_HEADER};

	for (size_t i = 0; i < WR_COUNT(names); i++) {
		if (wr_header_count(exchange->connection, names[i]) > 1)
			return wr_fail(WR_INVALID, "the header %s is given twice", names[i]);
	}
	return WR_OK;
}

static void refuse(struct wr_exchange *exchange, int status)
{
	exchange->answered = true;
	wr_memory_release(exchange);
	if (exchange->allowed_methods[0] == '\0') {
		wr_call_fail(exchange->call, status);
		return;
	}
	exchange->http_status = MHD_HTTP_METHOD_NOT_ALLOWED;
	wr_call_fail_as(exchange->call, status, exchange->http_status, "Method Not Allowed");
}

static int too_large(const struct wr_exchange *exchange)
{
	return wr_fail(WR_TOO_LARGE, "the body is larger than %zu bytes",
		       wr_operation_input_limit(exchange->call->operation));
}

const char *wr_request_bearer(const struct wr_exchange *exchange)
{
	static const char scheme[] = "Bearer ";
	const char *value = wr_request_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);

	if (value == NULL || strncasecmp(value, scheme, strlen(scheme)) != 0)
		return NULL;
	value += strlen(scheme);
	return value + strspn(value, " ");
}

int wr_request_recognize_key(enum wr_role *out, struct wr_exchange *exchange, const char *key)
{
	char tenant[WR_TENANT_SIZE];
	int status = wr_key_tenant(tenant, key);

	exchange->call->key = key;
	if (status == WR_OK)
		status = wr_server_plane(&exchange->plane, exchange->server, tenant);
	if (status == WR_NOT_FOUND)
		return wr_fail(WR_UNAUTHENTICATED, "the key is unknown or revoked");
	if (status == WR_OK)
		status = wr_plane_recognize(out, exchange->plane, exchange->call);
	if (status == WR_OK || status == WR_RATE_LIMITED)
		snprintf(exchange->tenant, sizeof(exchange->tenant), "%s", tenant);
	return status;
}

static int recognize(struct wr_exchange *exchange)
{
	const char *key = wr_request_bearer(exchange);
	enum wr_role role;

	if (key == NULL && !wr_console_is_caller(exchange))
		return wr_fail(WR_UNAUTHENTICATED, "send a key as `Authorization: Bearer KEY`");

	int status = key != NULL ? wr_request_recognize_key(&role, exchange, key)
				 : wr_console_recognize(&role, exchange);

	return status == WR_OK ? wr_operation_permit(exchange->call->operation, role) : status;
}

/* /healthz says that the process answers, and /readyz that its ledger's head loads. */
static int accept_probe(struct wr_exchange *exchange, const char *method, const char *path)
{
	struct wr_server *server = exchange->server;

	exchange->probe = strcmp(path, "/healthz") == 0 ? "healthz" : "readyz";
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return wr_route_refuse_method(exchange, "GET, HEAD");
	exchange->media_type = "application/json";
	exchange->answered = true;
	wr_buffer_text(&exchange->call->answer, "{\"ok\":true}");
	if (strcmp(path, "/healthz") == 0)
		return WR_OK;

	int status = wr_server_plane(&exchange->plane, server, server->options.tenant);

	return status == WR_OK ? wr_plane_check(exchange->plane) : status;
}

static int accept_headers(struct wr_exchange *exchange, const char *method, const char *path,
			  int64_t declared_length)
{
	exchange->turned_away = exchange->server->stopping;
	if (exchange->turned_away)
		return wr_fail(WR_UNAVAILABLE, "the server is shutting down");
	if (strcmp(path, "/healthz") == 0 || strcmp(path, "/readyz") == 0)
		return accept_probe(exchange, method, path);

	int status = check_single_headers(exchange);

	if (status == WR_OK && wr_console_has_path(path))
		return wr_console_route(exchange, method, path);
	if (status == WR_OK)
		status = wr_authzen_has_path(path) ? wr_authzen_route(exchange, method, path)
						   : wr_route_find(exchange, method, path);
	if (status == WR_OK && !exchange->answered)
		status = recognize(exchange);
	if (status == WR_OK &&
	    (uint64_t)declared_length > wr_operation_input_limit(exchange->call->operation))
		return too_large(exchange);
	exchange->call->idempotency_key = wr_request_header(exchange, IDEMPOTENCY_HEADER);
	return status;
}

static enum MHD_Result begin(void **slot, struct wr_server *server,
			     struct MHD_Connection *connection, const char *method,
			     const char *path)
{
	struct wr_call *call = wr_call_new(NULL);
	struct wr_exchange *exchange =
		call == NULL ? NULL : wr_arena_alloc(&call->arena, sizeof(*exchange));

	if (exchange == NULL) {
		wr_call_free(call);
		return MHD_NO;
	}
	*exchange = (struct wr_exchange){server, connection, call};
	if (wr_observe_start(exchange) != WR_OK) {
		wr_call_free(call);
		return MHD_NO;
	}
	*slot = exchange;
	server->open_requests++;
	wr_peer_start_clock(server, connection);

	const char *declared = wr_request_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
	int64_t length = 0;

	if (declared != NULL)
		wr_text_to_count(&length, declared);

	int framing = wr_framing_check(connection);
	int status = framing == WR_OK ? accept_headers(exchange, method, path, length) : framing;

	if (status == WR_OK)
		return MHD_YES;
	refuse(exchange, status);

	/* Answering now closes the connection, as it must if the body's length is in doubt. */
	if (framing != WR_OK || length > MOST_DISCARDED ||
	    wr_request_header(exchange, MHD_HTTP_HEADER_EXPECT) != NULL)
		return wr_response_send(exchange);
	return MHD_YES;
}

static enum MHD_Result receive(struct wr_exchange *exchange, const char *bytes, size_t length)
{
	const struct wr_operation *operation = exchange->call->operation;

	if (!exchange->answered) {
		int status = exchange->body.length + length > wr_operation_input_limit(operation)
				     ? too_large(exchange)
				     : wr_memory_add_body(exchange, bytes, length);

		if (status == WR_OK)
			return MHD_YES;
		refuse(exchange, status);
	}
	exchange->discarded += length;
	if (exchange->discarded <= MOST_DISCARDED)
		return MHD_YES;
	wr_response_interrupt(exchange);
	return MHD_NO;
}

static void on_done(struct wr_call *call)
{
	struct wr_exchange *exchange = call->owner;
	struct wr_server *server = exchange->server;

	wr_metrics_count_in_batch(server->metrics, call);

	/* From here the daemon may free the exchange at any moment. */
	MHD_resume_connection(exchange->connection);
	server->running_calls--;
}

static int prepare(struct wr_exchange *exchange)
{
	int status = wr_route_read_input(exchange);

	if (status == WR_OK && exchange->call->operation->handler->form == WR_FORM_LINES)
		status = wr_response_open_spool(exchange);
	return status == WR_OK ? wr_plane_prepare(exchange->call)
			       : wr_call_fail(exchange->call, status);
}

static enum MHD_Result submit(struct wr_exchange *exchange)
{
	struct wr_server *server = exchange->server;
	struct wr_call *call = exchange->call;

	exchange->answered = true;
	if (prepare(exchange) != WR_OK)
		return wr_response_send(exchange);

	/* Counted before `stopped` is read, so that wr_server_stop() cannot miss this call. */
	server->running_calls++;
	if (server->stopped) {
		server->running_calls--;
		return MHD_NO;
	}
	call->owner = exchange;
	call->done = on_done;
	call->spares_writer = true;
	MHD_suspend_connection(exchange->connection);

	int status = wr_plane_submit(exchange->plane, call);

	if (status != WR_OK) {
		wr_call_fail(call, status);
		on_done(call);
	}
	return MHD_YES;
}

enum MHD_Result wr_request_handle(void *server, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version, const char *bytes,
				  size_t *length, void **slot)
{
	struct wr_exchange *exchange = *slot;
	size_t count = *length;

	(void)version;
	*length = 0;
	if (exchange == NULL)
		return begin(slot, server, connection, method, path);
	if (count > 0)
		return receive(exchange, bytes, count);

	wr_peer_stop_clock(connection);
	return exchange->answered ? wr_response_send(exchange) : submit(exchange);
}

void wr_request_finish(void *context, struct MHD_Connection *connection, void **slot,
		       enum MHD_RequestTerminationCode how)
{
	struct wr_server *server = context;
	struct wr_exchange *exchange = *slot;

	(void)how;
	wr_peer_start_clock(server, connection);
	if (exchange == NULL)
		return;
	wr_observe_end(exchange);
	wr_memory_release(exchange);
	wr_call_free(exchange->call);
	*slot = NULL;
	server->open_requests--;
}
