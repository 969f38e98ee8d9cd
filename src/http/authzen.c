/* AuthZEN's routes, and the document that tells a client where they are. */
#include "http/authzen.h"

#include <string.h>

#include "base/json_write.h"
#include "net/tls.h"

#define HOST_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._:[]"

static const struct wr_handler configuration_handler = {.form = WR_FORM_JSON};

enum {
	EVALUATION,
	EVALUATIONS,
	CONFIGURATION
};

/* The protocol fixes these paths, so each `route` is whole, and not under /api/v1. */
static const struct wr_operation operations[] = {
	[EVALUATION] = {"authzen-evaluation", "POST", "/access/v1/evaluation", NULL,
			WR_ROLE(WR_ROLE_ENFORCER), &wr_authzen_evaluation_handler},
	[EVALUATIONS] = {"authzen-evaluations", "POST", "/access/v1/evaluations", NULL,
			 WR_ROLE(WR_ROLE_ENFORCER), &wr_authzen_evaluations_handler},
	[CONFIGURATION] = {"authzen-configuration", "GET", "/.well-known/authzen-configuration",
			   NULL, 0, &configuration_handler},
};

static const struct wr_operation *find(const char *path)
{
	for (size_t i = 0; i < WR_COUNT(operations); i++) {
		if (strcmp(operations[i].route, path) == 0)
			return &operations[i];
	}
	return NULL;
}

bool wr_authzen_has_path(const char *path)
{
	return find(path) != NULL;
}

/* A client must find the address that it used, and behind a proxy only its headers say which. */
static const char *own_url(struct wr_exchange *exchange)
{
	struct MHD_Connection *connection = exchange->connection;
	const char *host =
		MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
	const char *scheme =
		MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "X-Forwarded-Proto");

	if (host == NULL || host[0] == '\0' || host[strspn(host, HOST_CHARACTERS)] != '\0')
		return exchange->server->url;
	return wr_arena_printf(&exchange->call->arena, "%s://%s",
			       wr_tls_is_on() || wr_text_equal(scheme, "https") ? "https" : "http",
			       host);
}

static int describe(struct wr_exchange *exchange)
{
	struct wr_buffer *out = &exchange->call->answer;
	const char *url = own_url(exchange);

	if (url == NULL)
		return wr_no_memory();
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "policy_decision_point", url);
	wr_json_key(out, "access_evaluation_endpoint");
	wr_buffer_printf(out, "\"%s%s\"", url, operations[EVALUATION].route);
	wr_json_key(out, "access_evaluations_endpoint");
	wr_buffer_printf(out, "\"%s%s\"", url, operations[EVALUATIONS].route);
	exchange->answered = true;
	return wr_call_close_answer(exchange->call);
}

int wr_authzen_route(struct wr_exchange *exchange, const char *method, const char *path)
{
	const struct wr_operation *operation = find(path);

	if (strcmp(method, operation->method) != 0)
		return wr_route_refuse_method(exchange, operation->method);
	exchange->call->operation = operation;
	exchange->call->owner = exchange;
	return operation == &operations[CONFIGURATION] ? describe(exchange) : WR_OK;
}
