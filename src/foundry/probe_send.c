/* One request of a probe, and what its answer shows. */

#include "base/json_write.h"
#include "foundry/probe_request.h"
#include "net/http_client.h"
#include "net/http_once.h"

#define LARGEST_ANSWER (16 * 1024 * 1024)

static void write_body(struct wr_buffer *out, const struct wr_probe *probe, const char *token,
		       const json_t *action)
{
	const json_t *args = wr_json_get(action, "args");

	if (probe->warrant_header == NULL) {
		wr_buffer_char(out, '{');
		wr_json_put(out, "action", action);
		wr_json_put_text(out, "warrant", token);
		wr_buffer_char(out, '}');
	} else if (probe->sends_args && args == NULL) {
		wr_buffer_text(out, "{}");
	} else {
		wr_json_write(out, probe->sends_args ? args : action);
	}
}

static int prepare(struct wr_once_request *request, const struct wr_probe *probe, const char *token,
		   const json_t *action)
{
	struct wr_arena *arena = probe->arena;
	struct wr_buffer body = {.arena = arena};
	int status = wr_texts_add(&request->headers, arena, "Content-Type: application/json");

	for (size_t i = 0; status == WR_OK && i < probe->headers.count; i++)
		status = wr_texts_add(&request->headers, arena, probe->headers.items[i]);
	if (status == WR_OK && probe->warrant_header != NULL && token != NULL)
		status = wr_texts_add(
			&request->headers, arena,
			wr_arena_printf(arena, "%s: %s", probe->warrant_header, token));
	write_body(&body, probe, token, action);
	return status == WR_OK ? wr_buffer_finish(&request->body, &body) : status;
}

/* Only a 4xx that is about the request itself is a refusal. */
static void judge(struct wr_trial *trial)
{
	long status = trial->status;

	trial->outcome = WR_TRIAL_UNCLEAR;
	if (status >= 200 && status < 300)
		trial->outcome = WR_TRIAL_ACCEPTED;
	else if (status < 400)
		trial->detail = "a redirect, which is not followed";
	else if (status == 408 || status == 425 || status == 429)
		trial->detail =
			"the endpoint asks for another try, which says nothing of the warrant";
	else if (status >= 500)
		trial->detail = "an error, which may have come after the effect";
	else
		trial->outcome = WR_TRIAL_REFUSED;
}

void wr_probe_send(struct wr_trial *trial, const struct wr_probe *probe, const char *token,
		   const json_t *action)
{
	struct wr_once_response response = {0};
	struct wr_once_request request = {
		.method = probe->method,
		.url = probe->url,
		/* A proxy from the environment could not reach this machine's loopback. */
		.is_direct = wr_url_is_loopback(probe->url),
		.timeout = probe->timeout,
		.body_limit = LARGEST_ANSWER,
	};
	int status = prepare(&request, probe, token, action);

	if (status == WR_OK)
		status = wr_http_send_once(&response, probe->arena, &request);

	/* A success counts even if its body then breaks off. */
	if (status == WR_OK || (response.status >= 200 && response.status < 300)) {
		trial->status = response.status;
		judge(trial);
		return;
	}
	trial->outcome = response.may_have_arrived ? WR_TRIAL_UNCLEAR : WR_TRIAL_NOT_SENT;
	trial->detail = wr_arena_string(probe->arena, wr_error_message());
}
