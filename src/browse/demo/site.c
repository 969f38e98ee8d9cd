#include "browse/demo/site.h"

#include <microhttpd.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_shape.h"
#include "base/json_write.h"
#include "base/text.h"
#include "browse/demo/script.h"
#include "net/listen.h"

#define LARGEST_BODY (1024 * 1024)
#define MOST_CONNECTIONS 64
#define IDLE_SECONDS 60
#define JSON "application/json"

/* The one that the back end cannot store, so that the page's "Saved" is false. */
#define BROKEN_TICKET 102

extern const char wr_demo_board_html[];
extern const char wr_demo_board_css[];
extern const char wr_demo_board_js[];
extern const char wr_demo_tickets[];

struct wr_demo_site {
	struct MHD_Daemon *daemon;
	char url[320];
	pthread_mutex_t lock; /* over `board` */
	json_t *board;
};

struct exchange {
	struct wr_arena arena;
	struct wr_buffer body;
	unsigned status;
	const char *type;
	const char *answer; /* null if memory ran out */
};

static void answer_json(struct exchange *exchange, unsigned status, const json_t *json)
{
	exchange->status = status;
	exchange->type = JSON;
	if (json != NULL)
		wr_json_canonical(&exchange->answer, &exchange->arena, json);
}

static void refuse(struct exchange *exchange, unsigned status, const char *why)
{
	answer_json(
		exchange, status,
		wr_json_keep(&exchange->arena, json_pack("{s:{s:s}}", "error", "message", why)));
}

static void get(struct exchange *exchange, const struct wr_demo_site *site, const char *path)
{
	static const struct {
		const char *path;
		const char *type;
		const char *text;
	} files[] = {
		{"/", "text/html; charset=utf-8", wr_demo_board_html},
		{"/board.css", "text/css", wr_demo_board_css},
		{"/board.js", "text/javascript", wr_demo_board_js},
	};

	for (size_t i = 0; i < WR_COUNT(files); i++) {
		if (wr_text_equal(path, files[i].path)) {
			exchange->status = MHD_HTTP_OK;
			exchange->type = files[i].type;
			exchange->answer = files[i].text;
			return;
		}
	}
	if (wr_text_equal(path, "/api/tickets"))
		answer_json(exchange, MHD_HTTP_OK, site->board);
	else
		refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static json_t *ticket_at(const struct wr_demo_site *site, const char *path)
{
	const json_t *tickets = wr_json_get(site->board, "tickets");
	const char *number = wr_text_after(path, "/api/tickets/");
	int64_t id = 0;

	if (number == NULL || !wr_text_to_count(&id, number))
		return NULL;
	for (size_t i = 0; i < json_array_size(tickets); i++) {
		if (wr_json_integer(json_array_get(tickets, i), "id", -1) == id)
			return json_array_get(tickets, i);
	}
	return NULL;
}

static void change_ticket(struct exchange *exchange, json_t *ticket, json_t *changes)
{
	static const struct wr_member members[] = {
		{"state", WR_SHAPE_NAME, true},
		{"assignee", WR_SHAPE_NAME, true},
		{"notes", WR_SHAPE_TEXT_LIST, true},
		{"id", WR_SHAPE_COUNT, true},
		{"title", WR_SHAPE_NAME, true},
		{"report", WR_SHAPE_TEXT, true},
		{0},
	};
	json_t *changed = wr_json_keep(&exchange->arena, json_copy(ticket));

	if (ticket == NULL)
		refuse(exchange, MHD_HTTP_NOT_FOUND, "there is no such ticket");
	else if (wr_json_integer(ticket, "id", 0) == BROKEN_TICKET)
		refuse(exchange, MHD_HTTP_INTERNAL_SERVER_ERROR, "this ticket cannot be stored");
	else if (json_object_update(changed, changes) != 0)
		refuse(exchange, MHD_HTTP_BAD_REQUEST, "the body must be an object");
	else if (wr_json_check(changed, members, "a ticket") != WR_OK)
		refuse(exchange, MHD_HTTP_BAD_REQUEST, wr_error_message());
	else if (json_object_update(ticket, changed) == 0)
		answer_json(exchange, MHD_HTTP_OK, ticket);
}

static void complete_chat(struct exchange *exchange, const json_t *request)
{
	json_t *reply = NULL;

	if (wr_demo_script_reply(&reply, &exchange->arena, request) == WR_OK)
		answer_json(exchange, MHD_HTTP_OK, reply);
	else
		refuse(exchange, MHD_HTTP_BAD_REQUEST, wr_error_message());
}

static void post(struct exchange *exchange, struct wr_demo_site *site, const char *path)
{
	struct wr_buffer *body = &exchange->body;
	json_t *json = NULL;

	if (body->length > LARGEST_BODY)
		refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE, "a body may be 1 MiB");
	else if (wr_buffer_finish(NULL, body) != WR_OK ||
		 wr_json_parse(&json, &exchange->arena, body->data, body->length) != WR_OK)
		refuse(exchange, MHD_HTTP_BAD_REQUEST, wr_error_message());
	else if (wr_text_equal(path, "/v1/chat/completions"))
		complete_chat(exchange, json);
	else if (!wr_text_equal(path, "/api/clear"))
		change_ticket(exchange, ticket_at(site, path), json);
	else if (json_array_clear(wr_json_get(site->board, "tickets")) == 0)
		answer_json(exchange, MHD_HTTP_OK, site->board);
}

static enum MHD_Result respond(struct MHD_Connection *connection, const struct exchange *exchange)
{
	if (exchange->answer == NULL)
		return MHD_NO;

	struct MHD_Response *response = MHD_create_response_from_buffer(
		strlen(exchange->answer), (void *)exchange->answer, MHD_RESPMEM_MUST_COPY);

	if (response == NULL)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, exchange->type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");

	enum MHD_Result result = MHD_queue_response(connection, exchange->status, response);

	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *version, const char *bytes,
			      size_t *length, void **kept)
{
	struct wr_demo_site *site = context;
	struct exchange *exchange = *kept;

	(void)version;
	if (exchange == NULL) {
		*kept = calloc(1, sizeof(*exchange));
		return *kept != NULL ? MHD_YES : MHD_NO;
	}
	exchange->body.arena = &exchange->arena;
	if (*length > 0) {
		if (exchange->body.length <= LARGEST_BODY)
			wr_buffer_add(&exchange->body, bytes, *length);
		*length = 0;
		return MHD_YES;
	}

	pthread_mutex_lock(&site->lock);
	if (wr_text_equal(method, MHD_HTTP_METHOD_POST))
		post(exchange, site, path);
	else
		get(exchange, site, path);
	pthread_mutex_unlock(&site->lock);
	return respond(connection, exchange);
}

static void finish(void *context, struct MHD_Connection *connection, void **kept,
		   enum MHD_RequestTerminationCode why)
{
	struct exchange *exchange = *kept;

	(void)context;
	(void)connection;
	(void)why;
	if (exchange != NULL)
		wr_arena_free(&exchange->arena);
	free(exchange);
}

static void stop(void *daemon)
{
	MHD_stop_daemon(daemon);
}

int wr_demo_site_start(struct wr_demo_site **out, struct wr_arena *arena, const char *address)
{
	struct wr_demo_site *site = wr_arena_alloc(arena, sizeof(*site));
	int listener = -1;

	if (site == NULL)
		return wr_no_memory();
	site->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;

	int status = wr_json_parse(&site->board, arena, wr_demo_tickets, strlen(wr_demo_tickets));

	if (status == WR_OK)
		status = wr_listen(&listener, site->url, sizeof(site->url), address);
	if (status != WR_OK)
		return status;

	struct MHD_OptionItem settings[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
		{MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
		{MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)finish},
		{MHD_OPTION_END},
	};

	site->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
					handle, site, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
	if (site->daemon == NULL)
		return wr_fail(WR_UNAVAILABLE, "the HTTP server could not start");
	*out = site;
	return wr_arena_defer(arena, stop, site->daemon) ? WR_OK : wr_no_memory();
}

const char *wr_demo_site_url(const struct wr_demo_site *site)
{
	return site->url;
}

int wr_demo_site_tickets(json_t **out, struct wr_demo_site *site, struct wr_arena *arena)
{
	pthread_mutex_lock(&site->lock);
	*out = wr_json_keep(arena, json_deep_copy(wr_json_get(site->board, "tickets")));
	pthread_mutex_unlock(&site->lock);
	return *out == NULL ? wr_no_memory() : WR_OK;
}
