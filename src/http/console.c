#include "http/console.h"

#include <string.h>

#include "base/json_write.h"
#include "console/links.h"
#include "net/tls.h"
#include "plane/handlers.h"

#define HOME "/console/"
#define SESSION_PATH HOME "session"
#define TOKEN_HEADER "X-CSRF-Token"
#define COOKIE_NAME_SIZE 32

#define CONTENT_POLICY                                                                             \
	"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                \
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "        \
	"require-trusted-types-for 'script'; trusted-types 'none'"

/*
 * Browsers keep cookies by host alone, and the port keeps two servers on one host apart. The nodes
 * of one database share a label instead, whatever their ports.
 */
static const char *cookie_name(char out[COOKIE_NAME_SIZE], const struct wr_server *server)
{
	const struct wr_console_sessions *sessions = &server->sessions;

	snprintf(out, COOKIE_NAME_SIZE, "warrant_session_%s",
		 sessions->site != NULL ? sessions->site_label : strrchr(server->url, ':') + 1);
	return out;
}

static const char *cookie(const struct wr_exchange *exchange)
{
	char name[COOKIE_NAME_SIZE];

	return MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND,
					   cookie_name(name, exchange->server));
}

static int set_cookie(struct wr_exchange *exchange, const char *value, int64_t life)
{
	const char *origin = wr_request_header(exchange, MHD_HTTP_HEADER_ORIGIN);
	bool is_secure =
		wr_tls_is_on() || (origin != NULL && wr_text_after(origin, "https://") != NULL);
	char name[COOKIE_NAME_SIZE];

	exchange->cookie = wr_arena_printf(
		&exchange->call->arena, "%s=%s; Max-Age=%lld; Path=/; HttpOnly; SameSite=Strict%s",
		cookie_name(name, exchange->server), value, (long long)(life / WR_SECOND),
		is_secure ? "; Secure" : "");
	return exchange->cookie == NULL ? wr_no_memory() : WR_OK;
}

static int find_session(struct wr_session_holder *out, const struct wr_exchange *exchange)
{
	return wr_sessions_find(out, &exchange->server->sessions, cookie(exchange),
				wr_request_header(exchange, TOKEN_HEADER));
}

bool wr_console_is_caller(const struct wr_exchange *exchange)
{
	return cookie(exchange) != NULL || wr_request_header(exchange, TOKEN_HEADER) != NULL;
}

int wr_console_recognize(enum wr_role *out, struct wr_exchange *exchange)
{
	struct wr_session_holder holder;
	int status = find_session(&holder, exchange);

	if (status != WR_OK)
		return status;
	if (holder.key[0] == '\0') {
		/* A link is printed, and so may be logged. It must not undo what bounds a stolen
		 * key. */
		if (exchange->call->operation->handler == &wr_signers_set_handler)
			return wr_fail(WR_FORBIDDEN,
				       "a sign-in link cannot change whose signature a policy "
				       "needs; run `warrant policy signers` on local state");
		*out = WR_ROLE_OPERATOR;
		snprintf(exchange->tenant, sizeof(exchange->tenant), "%s", holder.tenant);
		return wr_server_plane(&exchange->plane, exchange->server, holder.tenant);
	}

	const char *key = wr_arena_string(&exchange->call->arena, holder.key);

	return key == NULL ? wr_no_memory() : wr_request_recognize_key(out, exchange, key);
}

static int identify(struct wr_session_holder *out, struct wr_exchange *exchange)
{
	const char *credential = wr_request_bearer(exchange);
	enum wr_role role;

	if (credential == NULL)
		return wr_fail(WR_UNAUTHENTICATED, "send a key as `Authorization: Bearer KEY`");
	if (wr_text_after(credential, WR_LINK_PREFIX) != NULL)
		return wr_link_spend(out->tenant, &exchange->call->arena,
				     &exchange->server->options.site, credential);

	int status = wr_request_recognize_key(&role, exchange, credential);

	if (status != WR_OK)
		return status;
	if (role == WR_ROLE_AGENT || role == WR_ROLE_ENFORCER)
		return wr_fail(WR_FORBIDDEN,
			       "the console takes a reviewer's, an auditor's or an admin's key");
	snprintf(out->key, sizeof(out->key), "%s", credential);
	return wr_key_tenant(out->tenant, credential);
}

static int sign_in(struct wr_exchange *exchange)
{
	struct wr_session_holder holder = {0};
	struct wr_session_secrets secrets;
	int status = identify(&holder, exchange);

	if (status == WR_OK)
		status = wr_sessions_open(&secrets, &exchange->server->sessions, &holder);
	if (status == WR_OK)
		status = set_cookie(exchange, secrets.cookie, WR_SESSION_LIFE);
	if (status != WR_OK)
		return status;
	wr_buffer_char(&exchange->call->answer, '{');
	wr_json_put_text(&exchange->call->answer, "token", secrets.token);
	return wr_call_close_answer(exchange->call);
}

static int sign_out(struct wr_exchange *exchange)
{
	struct wr_session_holder holder;
	int status = find_session(&holder, exchange);

	if (status == WR_OK)
		status = wr_sessions_end(&exchange->server->sessions, cookie(exchange));
	if (status != WR_OK)
		return status;
	wr_buffer_char(&exchange->call->answer, '{');
	status = set_cookie(exchange, "", 0);
	return status == WR_OK ? wr_call_close_answer(exchange->call) : status;
}

static int route_session(struct wr_exchange *exchange, const char *method)
{
	exchange->media_type = "application/json";
	if (strcmp(method, "POST") == 0)
		return sign_in(exchange);
	if (strcmp(method, "DELETE") == 0)
		return sign_out(exchange);
	return wr_route_refuse_method(exchange, "POST, DELETE");
}

static int route_file(struct wr_exchange *exchange, const char *path)
{
	const char *name = wr_text_after(path, HOME);

	if (name == NULL) {
		exchange->http_status = MHD_HTTP_FOUND;
		exchange->location = "console/";
		exchange->media_type = "text/plain";
		return wr_buffer_finish(NULL, &exchange->call->answer);
	}

	const struct wr_console_file *file =
		wr_console_file_find(name[0] == '\0' ? "index.html" : name);

	if (file == NULL)
		return wr_fail(WR_NOT_FOUND, "the console has no file %.200s", name);
	exchange->media_type = wr_console_file_type(file);
	wr_buffer_text(&exchange->call->answer, file->text);
	return wr_buffer_finish(NULL, &exchange->call->answer);
}

bool wr_console_has_path(const char *path)
{
	return strcmp(path, "/") == 0 || strcmp(path, "/console") == 0 ||
	       wr_text_after(path, HOME) != NULL;
}

int wr_console_route(struct wr_exchange *exchange, const char *method, const char *path)
{
	exchange->answered = true;
	exchange->is_console = true;
	if (strcmp(path, SESSION_PATH) == 0)
		return route_session(exchange, method);
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return wr_route_refuse_method(exchange, "GET, HEAD");
	return route_file(exchange, path);
}

void wr_console_add_headers(struct MHD_Response *response, const struct wr_exchange *exchange)
{
	MHD_add_response_header(response, "Content-Security-Policy", CONTENT_POLICY);
	MHD_add_response_header(response, "Cross-Origin-Opener-Policy", "same-origin");
	MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
	MHD_add_response_header(response, "Referrer-Policy", "same-origin");
	if (exchange->cookie != NULL)
		MHD_add_response_header(response, MHD_HTTP_HEADER_SET_COOKIE, exchange->cookie);
	if (exchange->location != NULL)
		MHD_add_response_header(response, MHD_HTTP_HEADER_LOCATION, exchange->location);
}
