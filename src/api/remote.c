/* A client for a running server. It turns each call into the request that the table describes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/answer.h"
#include "api/operations.h"
#include "base/encoding.h"
#include "base/json_write.h"
#include "net/http_client.h"
#include "plane/client.h"
#include "plane/handlers.h"
#include "plane/idempotency.h"
#include "plane/problem.h"

#define CA_VARIABLE "WARRANT_CA_FILE"
#define TIMEOUT_SECONDS 60
#define LARGEST_ANSWER (64 * 1024 * 1024)

struct remote {
	struct wr_client client;
	struct wr_arena arena;
	struct wr_http_client *http;
	const char *url;
	const char *authorization;
	const char *ca_file;
};

struct reception {
	struct wr_call *call;
	bool has_last_line;
	bool distrusted;
};

static int add_value(struct wr_buffer *url, const char *name, const json_t *value)
{
	if (json_is_integer(value))
		wr_buffer_integer(url, json_integer_value(value));
	else if (json_string_length(value) > 0)
		wr_url_add(url, json_string_value(value));
	else
		return wr_fail(WR_INVALID, "\"%.80s\" must be text or a whole number", name);
	return WR_OK;
}

/* Moves the member that the route names, if it names one, out of `input` and into the URL. */
static int add_route(struct wr_buffer *url, const char *route, json_t *input)
{
	size_t length = strcspn(route, "{");

	wr_buffer_add(url, route, length);
	if (route[length] == '\0')
		return WR_OK;

	const char *end = strchr(route, '}');
	const char *name =
		wr_arena_copy(url->arena, route + length + 1, (size_t)(end - route) - length - 1);
	int status =
		name == NULL ? wr_no_memory() : add_value(url, name, json_object_get(input, name));

	json_object_del(input, name);
	wr_buffer_text(url, end + 1);
	return status;
}

static int add_query(struct wr_buffer *url, json_t *input)
{
	char separator = '?';
	const char *name;
	json_t *value;

	json_object_foreach (input, name, value) {
		if (json_is_null(value))
			continue;
		wr_buffer_char(url, separator);
		wr_url_add(url, name);
		wr_buffer_char(url, '=');
		separator = '&';

		int status = add_value(url, name, value);

		if (status != WR_OK)
			return status;
	}
	return WR_OK;
}

static int set_target(struct wr_http_request *request, const struct remote *remote,
		      struct wr_call *call)
{
	const struct wr_operation *operation = call->operation;
	struct wr_buffer url = {.arena = &call->arena};
	json_t *input = wr_json_keep(&call->arena, json_deep_copy(call->input));

	wr_buffer_printf(&url, "%s" WR_API_PREFIX, remote->url);

	int status = input == NULL ? wr_no_memory() : add_route(&url, operation->route, input);

	if (operation->flag != NULL)
		wr_buffer_printf(&url, "?%s=true", operation->flag);
	if (status == WR_OK && strcmp(operation->method, "GET") == 0)
		status = add_query(&url, input);
	else if (status == WR_OK)
		status = wr_json_canonical(&request->body, &call->arena, input);
	return status == WR_OK ? wr_buffer_finish(&request->url, &url) : status;
}

/* libcurl sends a request again if a kept connection dies, so every write gets a key. */
static int set_headers(struct wr_http_request *request, const struct remote *remote,
		       struct wr_call *call)
{
	struct wr_texts *headers = &request->headers;
	struct wr_arena *arena = &call->arena;
	unsigned char random[16];
	char generated[2 * sizeof(random) + 1];
	int status = wr_idempotency_check_key(call->idempotency_key);

	if (status == WR_OK)
		status = wr_texts_add(headers, arena, remote->authorization);
	if (status == WR_OK && request->body != NULL)
		status = wr_texts_add(headers, arena, "Content-Type: application/json");
	if (status != WR_OK || call->operation->handler->access != WR_WRITE)
		return status;

	status = wr_random(random, sizeof(random));
	if (status != WR_OK)
		return status;
	wr_hex_encode(generated, random, sizeof(random));

	const char *key = call->idempotency_key != NULL ? call->idempotency_key : generated;

	return wr_texts_add(headers, arena, wr_arena_printf(arena, "Idempotency-Key: %s", key));
}

static int not_warrant(void)
{
	return wr_fail(WR_UNAVAILABLE,
		       "that is not an answer to this request; is it a warrant server?");
}

static int pass_on_line(struct reception *reception)
{
	struct wr_call *call = reception->call;
	const struct wr_buffer *line = &call->answer;

	if (wr_buffer_finish(NULL, &call->answer) != WR_OK)
		return WR_NO_MEMORY;

	enum wr_line kind = wr_answer_read_line(call->operation, line->data, line->length);

	if (kind == WR_LINE_FOREIGN || reception->has_last_line)
		return not_warrant();
	reception->has_last_line = kind == WR_LINE_LAST;
	return call->sink.write(call->sink.context, line->data, line->length);
}

/* Gathers the body in the call's answer. Whole lines of a JSON Lines body go on to its sink. */
static int receive(void *context, long http_status, const char *bytes, size_t length)
{
	struct reception *reception = context;
	struct wr_call *call = reception->call;
	struct wr_buffer *body = &call->answer;
	bool by_line = http_status == 200 && call->operation->handler->form == WR_FORM_LINES;
	const char *end;

	while (by_line && (end = memchr(bytes, '\n', length)) != NULL) {
		wr_buffer_add(body, bytes, (size_t)(end - bytes));

		int status = pass_on_line(reception);

		if (status != WR_OK)
			return status;
		wr_buffer_truncate(body, 0);
		length -= (size_t)(end + 1 - bytes);
		bytes = end + 1;
	}
	if (body->length + length > LARGEST_ANSWER)
		return wr_fail(WR_UNAVAILABLE, "the answer is larger than 64 MiB");
	wr_buffer_add(body, bytes, length);
	return WR_OK;
}

static void tick(void *context)
{
	const struct wr_progress *progress = &((struct reception *)context)->call->progress;

	progress->report(progress->context, 0, 0);
}

/* Takes the server's problem as the call's own. Anything else did not come from warrant. */
static int adopt_problem(struct wr_call *call, long http_status)
{
	json_t *problem = NULL;

	wr_json_parse(&problem, &call->arena, call->answer.data, call->answer.length);
	if (!wr_answer_is_problem(problem))
		return wr_fail(WR_UNAVAILABLE, "HTTP status %ld; is it a warrant server?",
			       http_status);
	call->detail = wr_json_text(problem, "detail");
	call->retry_after = wr_json_integer(problem, "retryAfter", 0);
	call->status = wr_problem_status(wr_json_text(problem, "code"));
	return WR_OK;
}

static int check_answer(const struct reception *reception)
{
	struct wr_call *call = reception->call;

	if (call->operation->handler->form != WR_FORM_LINES)
		return wr_answer_is_sound(call) ? WR_OK : not_warrant();
	return reception->has_last_line && call->answer.length == 0 ? WR_OK : not_warrant();
}

static int exchange(struct remote *remote, const struct reception *reception,
		    const struct wr_http_request *request)
{
	struct wr_call *call = reception->call;
	long http_status = 0;
	int status = wr_http_send(&http_status, remote->http, request);

	if (reception->distrusted)
		wr_error_set("its certificate is not trusted, has expired or is for another name; "
			     "%s",
			     remote->ca_file != NULL
				     ? "is " CA_VARIABLE " the PEM certificate of its authority?"
				     : "to trust a private authority, set " CA_VARIABLE);
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &call->answer);
	if (status == WR_OK)
		status = http_status == 200 ? check_answer(reception)
					    : adopt_problem(call, http_status);
	return status == WR_OK ? WR_OK : wr_fail_within(status, "%s", remote->url);
}

static int run_one(struct remote *remote, struct wr_call *call)
{
	struct reception reception = {call};
	struct wr_http_request request = {.receive = receive, .context = &reception};
	int status = wr_call_resolve(call);

	if (status == WR_OK && call->operation->route == NULL)
		return wr_fail(WR_FORBIDDEN,
			       "%s is for the operator, on local state; no key may call it",
			       call->name);
	if (status == WR_OK)
		status = set_target(&request, remote, call);
	if (status == WR_OK)
		status = set_headers(&request, remote, call);
	if (status != WR_OK)
		return status;

	request.timeout_seconds = call->operation->handler->reads_all ? 0 : TIMEOUT_SECONDS;
	if (call->operation->handler == &wr_review_show_handler)
		request.timeout_seconds += WR_LONGEST_WAIT;
	request.ca_file = remote->ca_file;
	request.distrusted = &reception.distrusted;
	request.tick = call->progress.report != NULL ? tick : NULL;
	return exchange(remote, &reception, &request);
}

static int run(struct wr_client *client, struct wr_call *const *calls, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int status = run_one((struct remote *)client, calls[i]);

		if (status != WR_OK)
			wr_call_fail(calls[i], status);
		if (calls[i]->status != WR_OK)
			return wr_fail(calls[i]->status, "%s", calls[i]->detail);
	}
	return WR_OK;
}

static void close_remote(struct wr_client *client)
{
	struct remote *remote = (struct remote *)client;

	wr_http_client_free(remote->http);
	wr_arena_free(&remote->arena);
	free(remote);
}

static int read_ca_setting(struct remote *remote)
{
	const char *path = secure_getenv(CA_VARIABLE);

	if (path == NULL || path[0] == '\0' || wr_text_after(remote->url, "https://") == NULL)
		return WR_OK;
	if (access(path, R_OK) != 0)
		return wr_fail(WR_INVALID, CA_VARIABLE ": %s: %s", path, strerror(errno));
	remote->ca_file = wr_arena_string(&remote->arena, path);
	return remote->ca_file != NULL ? WR_OK : wr_no_memory();
}

int wr_connect(struct wr_client **out, const char *url, const char *key)
{
	char tenant[WR_TENANT_SIZE];

	*out = NULL;
	if (url == NULL || (!wr_text_after(url, "http://") && !wr_text_after(url, "https://")))
		return wr_fail(WR_INVALID, "a server's address starts with http:// or https://");

	/* This also keeps anything but a key out of the header. */
	if (key == NULL || wr_key_tenant(tenant, key) != WR_OK)
		return wr_fail(WR_UNAUTHENTICATED,
			       "that is not a key; `warrant key create` makes one");

	struct remote *remote = calloc(1, sizeof(*remote));
	size_t length = strlen(url);

	if (remote == NULL)
		return wr_no_memory();
	remote->client = (struct wr_client){run, close_remote};
	remote->url =
		wr_arena_copy(&remote->arena, url, url[length - 1] == '/' ? length - 1 : length);
	remote->authorization = wr_arena_printf(&remote->arena, "Authorization: Bearer %s", key);

	bool copied = remote->url != NULL && remote->authorization != NULL;
	int status = copied ? read_ca_setting(remote) : wr_no_memory();

	if (status == WR_OK)
		status = wr_http_client_new(&remote->http);
	if (status != WR_OK)
		close_remote(&remote->client);
	else
		*out = &remote->client;
	return status;
}
