/* From a finished call to an HTTP response. */
#include <errno.h>
#include <fcntl.h>
#include <gnutls/gnutls.h>
#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/time.h"
#include "http/authzen.h"
#include "http/console.h"
#include "http/rate_headers.h"
#include "net/tls.h"
#include "plane/problem.h"

static int spool_failed(void)
{
	return wr_fail(WR_UNAVAILABLE, "a temporary file cannot be written: %s", strerror(errno));
}

static int spool_line(void *context, const char *line, size_t length)
{
	FILE *spool = context;

	return fwrite(line, 1, length, spool) == length && fputc('\n', spool) != EOF
		       ? WR_OK
		       : spool_failed();
}

static void close_spool(void *spool)
{
	fclose(spool);
}

/* Through a file, a slow client holds no snapshot open, and a failure can still be a 503. */
int wr_response_open_spool(struct wr_exchange *exchange)
{
	exchange->spool = tmpfile();
	if (exchange->spool == NULL)
		return spool_failed();
	if (!wr_arena_defer(&exchange->call->arena, close_spool, exchange->spool))
		return wr_no_memory();
	exchange->call->sink = (struct wr_sink){spool_line, exchange->spool};
	return WR_OK;
}

static struct MHD_Response *from_spool(FILE *spool)
{
	int descriptor = fcntl(fileno(spool), F_DUPFD_CLOEXEC, 0);
	struct MHD_Response *response =
		descriptor < 0 ? NULL
			       : MHD_create_response_from_fd64((uint64_t)ftello(spool), descriptor);

	if (response == NULL && descriptor >= 0)
		close(descriptor);
	return response;
}

/* The text lives in the call's arena, which outlasts the response. */
static struct MHD_Response *from_text(const char *text, size_t length)
{
	return MHD_create_response_from_buffer(length, (void *)text, MHD_RESPMEM_PERSISTENT);
}

static struct MHD_Response *make_body(const char **media_type, const struct wr_exchange *exchange)
{
	static const char *const media_types[] = {
		[WR_FORM_JSON] = "application/json",
		[WR_FORM_TEXT] = "text/plain; charset=utf-8",
		[WR_FORM_CSV] = "text/csv; charset=utf-8",
		[WR_FORM_LINES] = "application/x-ndjson",
	};
	const struct wr_call *call = exchange->call;

	if (call->status != WR_OK)
		*media_type = "application/problem+json";
	else if (exchange->media_type != NULL)
		*media_type = exchange->media_type;
	else
		*media_type = media_types[call->operation->handler->form];

	if (call->status == WR_OK && exchange->spool != NULL)
		return from_spool(exchange->spool);
	return call->answer.failed ? NULL : from_text(call->answer.data, call->answer.length);
}

/*
 * The cause of a fault on the server's side may name its files or its policy, so it goes to the
 * operator's log, at most once a second. Callers get the problem's code.
 */
static void keep_cause_private(struct wr_exchange *exchange)
{
	struct wr_server *server = exchange->server;
	struct wr_call *call = exchange->call;
	int64_t now = wr_time_steady();

	if (server->options.log != NULL && now >= server->next_log) {
		server->next_log = now + WR_SECOND;
		server->options.log(call->detail);
	}
	wr_error_set("%s, so nothing is granted; the server's log says more",
		     call->status == WR_DAMAGED ? "the ledger is damaged"
						: "the ledger cannot be used");
	wr_call_fail(call, call->status);
}

/* AuthZEN has its endpoints return the caller's id, whatever its form. */
static const char *id_to_echo(const struct wr_exchange *exchange)
{
	const struct wr_operation *operation = exchange->call->operation;
	const char *given = wr_request_header(exchange, WR_REQUEST_ID_HEADER);

	return given != NULL && operation != NULL && wr_authzen_has_path(operation->route)
		       ? given
		       : exchange->request_id;
}

static void add_headers(struct MHD_Response *response, const struct wr_exchange *exchange,
			const char *media_type)
{
	MHD_add_response_header(response, WR_REQUEST_ID_HEADER, id_to_echo(exchange));
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
	MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
	if (exchange->call->status == WR_UNAUTHENTICATED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
	if (exchange->allowed_methods[0] != '\0')
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, exchange->allowed_methods);
	if (exchange->turned_away)
		MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
	wr_rate_headers_add(response, exchange->call);
	if (exchange->is_console)
		wr_console_add_headers(response, exchange);
	if (exchange->server->stopping)
		MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
}

/* Gives the exchange its final status and text. */
static void settle(struct wr_exchange *exchange)
{
	struct wr_call *call = exchange->call;

	wr_call_complete(call);
	if (call->status == WR_OK && wr_memory_keep_answer(exchange) != WR_OK)
		wr_call_fail(call, WR_UNAVAILABLE);
	if (call->status == WR_OK && exchange->spool != NULL && fflush(exchange->spool) != 0)
		wr_call_fail(call, spool_failed());
	if (exchange->http_status == 0)
		exchange->http_status = wr_problem_http_status(call->status);
	if (exchange->http_status == MHD_HTTP_SERVICE_UNAVAILABLE && !exchange->turned_away)
		keep_cause_private(exchange);
	exchange->responded = true;
}

/* libmicrohttpd queues no response in the middle of a body, and this body may never end. */
void wr_response_interrupt(struct wr_exchange *exchange)
{
	struct wr_call *call = exchange->call;
	struct wr_buffer out = {.arena = &call->arena};

	if (call->status == WR_OK)
		wr_call_fail(call, wr_fail(WR_TOO_LARGE, "this route takes no body"));
	settle(exchange);
	if (call->answer.failed)
		return;
	wr_buffer_printf(&out,
			 "HTTP/1.1 %u %s\r\nConnection: close\r\n" WR_REQUEST_ID_HEADER ": %s\r\n"
			 "Content-Type: application/problem+json\r\nContent-Length: %zu\r\n\r\n%s",
			 exchange->http_status, MHD_get_reason_phrase_for(exchange->http_status),
			 exchange->request_id, call->answer.length, call->answer.data);
	if (out.failed)
		return;

	const union MHD_ConnectionInfo *info = MHD_get_connection_info(
		exchange->connection, wr_tls_is_on() ? MHD_CONNECTION_INFO_GNUTLS_SESSION
						     : MHD_CONNECTION_INFO_CONNECTION_FD);

	if (wr_tls_is_on())
		gnutls_record_send(info->tls_session, out.data, out.length);
	else
		send(info->connect_fd, out.data, out.length, MSG_NOSIGNAL);
}

enum MHD_Result wr_response_send(struct wr_exchange *exchange)
{
	const char *media_type;

	settle(exchange);
	if (exchange->spool == NULL)
		wr_peer_await_reading(exchange->server, exchange->connection,
				      exchange->call->answer.length);

	struct MHD_Response *response = make_body(&media_type, exchange);

	if (response == NULL)
		return MHD_NO;
	add_headers(response, exchange, media_type);

	enum MHD_Result result =
		MHD_queue_response(exchange->connection, exchange->http_status, response);

	MHD_destroy_response(response);
	return result;
}
