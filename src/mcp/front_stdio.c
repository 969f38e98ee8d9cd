/* One client on a pair of descriptors, with a thread for each. */
#include <stdlib.h>
#include <string.h>

#include "mcp/internal.h"
#include "mcp/wire.h"
#include "net/lines.h"

/* A client that leaves this many messages unread is not read from either. */
#define BACKLOG 256
#define FLUSH_SECONDS 5

struct wr_mcp_stdio_front {
	struct wr_mcp_gateway *gateway;
	struct wr_mcp_mailbox *outlet;
	char session_id[WR_MCP_TOKEN_SIZE]; /* empty until `initialize` */
	pthread_t reader;
	pthread_t writer;
	bool is_reading;
};

static json_t *initialize(struct wr_mcp_stdio_front *front, const json_t *request)
{
	struct wr_mcp_session *session = NULL;

	if (front->session_id[0] != '\0')
		return wr_mcp_error(WR_MCP_INVALID_REQUEST, "`initialize` was already sent");

	json_t *response = wr_mcp_initialize(&session, front->gateway, request, front->outlet);

	if (session != NULL)
		memcpy(front->session_id, session->id, sizeof(front->session_id));
	wr_mcp_session_release(session);
	return response;
}

static void dispatch(struct wr_mcp_stdio_front *front, struct wr_mcp_session *session,
		     const json_t *message)
{
	if (session != NULL)
		wr_mcp_dispatch(session, message, NULL, front->outlet);
	wr_mcp_session_release(session);
}

/* Returns the response if there is one at once. */
static json_t *take_request(struct wr_mcp_stdio_front *front, const json_t *request)
{
	const char *method = wr_json_text(request, "method");
	struct wr_mcp_session *session = NULL;

	if (!wr_mcp_claims_modern(request)) {
		if (wr_text_equal(method, "initialize"))
			return initialize(front, request);
		if (wr_text_equal(method, "ping"))
			return wr_mcp_result(json_object());
		session = wr_mcp_session_find(front->gateway, front->session_id);
	}
	if (session == NULL) {
		const json_t *meta = wr_mcp_meta(wr_json_get(request, "params"));
		json_t *error = wr_mcp_check_modern(request);

		if (error != NULL)
			return error;
		if (wr_mcp_session_modern(&session, front->gateway, meta) != WR_OK)
			return wr_mcp_failure();
	}
	dispatch(front, session, request);
	return NULL;
}

static void take_message(struct wr_mcp_stdio_front *front, const json_t *message)
{
	const json_t *id = wr_json_get(message, "id");

	if (wr_mcp_is_request(message)) {
		wr_mcp_mailbox_put(front->outlet, wr_mcp_address(take_request(front, message), id));
		return;
	}

	/* Nothing in a notification says which era it is of. */
	dispatch(front, wr_mcp_session_find(front->gateway, front->session_id), message);
	dispatch(front, wr_mcp_session_find(front->gateway, NULL), message);
}

static void take_line(void *context, const char *line, size_t length)
{
	struct wr_mcp_stdio_front *front = context;
	struct wr_arena arena = {0};
	json_t *message = NULL;

	wr_mcp_mailbox_put(front->outlet, wr_mcp_read_line(&message, &arena, line, length));
	if (message != NULL)
		take_message(front, message);
	wr_arena_free(&arena);
}

static void *read_messages(void *context)
{
	struct wr_mcp_stdio_front *front = context;
	struct wr_mcp_gateway *gateway = front->gateway;
	struct wr_line_reader reader = {WR_MCP_CLIENT_MESSAGE_LIMIT, take_line, front};

	while (!gateway->stopping && !wr_mcp_mailbox_is_closed(front->outlet)) {
		if (wr_mcp_mailbox_size(front->outlet) > BACKLOG)
			wr_time_sleep(WR_MILLISECOND);
		else if (!wr_line_reader_pull(&reader, gateway->options.input))
			break;
	}
	gateway->input_ended = wr_time_steady();
	wr_line_reader_free(&reader);
	return NULL;
}

/* It can be cancelled only here, where a client that does not read would hold it for ever. */
static bool write_line(int descriptor, const char *text)
{
	pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);

	bool written = wr_line_write(descriptor, text, 0);

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	return written;
}

static void *write_messages(void *context)
{
	struct wr_mcp_stdio_front *front = context;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	while (!wr_mcp_mailbox_is_closed(front->outlet) || wr_mcp_mailbox_size(front->outlet) > 0) {
		json_t *message = wr_mcp_mailbox_take(front->outlet, WR_MINUTE);
		struct wr_arena arena = {0};
		const char *text = NULL;

		if (message != NULL && wr_mcp_write(&text, &arena, message) == WR_OK &&
		    !write_line(front->gateway->options.output, text))
			wr_mcp_mailbox_close(front->outlet);
		json_decref(message);
		wr_arena_free(&arena);
	}
	return NULL;
}

int wr_mcp_stdio_start(struct wr_mcp_gateway *gateway)
{
	struct wr_mcp_stdio_front *front = calloc(1, sizeof(*front));

	if (front == NULL)
		return wr_no_memory();
	front->gateway = gateway;
	front->outlet = wr_mcp_mailbox_new();
	if (front->outlet == NULL ||
	    pthread_create(&front->writer, NULL, write_messages, front) != 0) {
		wr_mcp_mailbox_drop(front->outlet);
		free(front);
		return wr_no_memory();
	}
	gateway->stdio = front;
	front->is_reading = pthread_create(&front->reader, NULL, read_messages, front) == 0;
	return front->is_reading ? WR_OK : wr_fail(WR_UNAVAILABLE, "cannot start a thread");
}

void wr_mcp_stdio_stop(struct wr_mcp_gateway *gateway)
{
	struct wr_mcp_stdio_front *front = gateway->stdio;
	struct timespec deadline;

	if (front == NULL)
		return;
	if (front->is_reading)
		pthread_join(front->reader, NULL);
	wr_mcp_mailbox_close(front->outlet);
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += FLUSH_SECONDS;
	if (pthread_timedjoin_np(front->writer, NULL, &deadline) != 0) {
		pthread_cancel(front->writer);
		pthread_join(front->writer, NULL);
	}
	wr_mcp_mailbox_drop(front->outlet);
	free(front);
}
