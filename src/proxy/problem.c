/* The proxy's own answers: RFC 9457 problems, shaped like the HTTP API's. */
#include "plane/problem.h"
#include "base/json_write.h"
#include "proxy/internal.h"

static struct wr_buffer *open_problem(struct wr_relay *relay, unsigned http_status,
				      const char *code, const char *detail)
{
	struct wr_buffer *out = &relay->answer;

	relay->status = http_status;
	wr_relay_add_header(relay, MHD_HTTP_HEADER_CONTENT_TYPE, "application/problem+json");
	wr_relay_add_header(relay, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
	wr_relay_add_header(relay, "X-Content-Type-Options", "nosniff");
	if (http_status == MHD_HTTP_UNAUTHORIZED)
		wr_relay_add_header(relay, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "type", "about:blank");
	wr_json_put_text(out, "title", MHD_get_reason_phrase_for(http_status));
	wr_json_put_integer(out, "status", http_status);
	wr_json_put_text(out, "detail", detail);
	wr_json_put_text(out, "code", code);

	/* Where the client libraries of many APIs look for a message to raise. */
	wr_json_open(out, "error", '{');
	wr_json_put_text(out, "code", code);
	wr_json_put_text(out, "message", detail);
	wr_buffer_char(out, '}');
	return out;
}

static void close_refusal(struct wr_buffer *out)
{
	wr_json_put_bool(out, "allowed", false);
	wr_json_put_bool(out, "failClosed", true);
	wr_buffer_char(out, '}');
}

void wr_relay_refuse_as(struct wr_relay *relay, unsigned http_status, const char *code)
{
	const struct wr_texts only_code = {&code, 1};
	struct wr_buffer *out = open_problem(relay, http_status, code, wr_error_message());

	wr_json_put_texts(out, "reasonCodes", &only_code);
	if (relay->retry_after > 0) {
		wr_json_put_integer(out, "retryAfter", relay->retry_after);
		wr_relay_add_header(
			relay, MHD_HTTP_HEADER_RETRY_AFTER,
			wr_arena_printf(&relay->arena, "%lld", (long long)relay->retry_after));
	}
	close_refusal(out);
}

/* Of the API's problems, the one that a caller of the proxy is told. */
static int problem_for(int status)
{
	switch (status) {
	case WR_INVALID:
	case WR_UNAUTHENTICATED:
	case WR_TOO_LARGE:
	case WR_RATE_LIMITED:
	case WR_OVER_QUOTA:
	case WR_SUSPENDED:
		return status;
	case WR_NOT_FOUND:
		/* Not a 404, which a client would take to mean that the thing is gone. */
		return WR_FORBIDDEN;
	default:
		return WR_UNAVAILABLE;
	}
}

void wr_relay_refuse(struct wr_relay *relay, int status)
{
	int problem = problem_for(status);

	wr_relay_refuse_as(relay, wr_problem_http_status(problem), wr_problem_code(problem));
}

/* A hold is a 403 too: a client would take a 202 for success, and retry a 409 or a 429. */
void wr_relay_refuse_decided(struct wr_relay *relay, const json_t *decision, const char *detail)
{
	static const char *const members[] = {"id",          "decision", "effect", "reviewId",
					      "reasonCodes", "feedback", "retry"};
	struct wr_buffer *out = open_problem(relay, MHD_HTTP_FORBIDDEN, "refused", detail);

	for (size_t i = 0; i < WR_COUNT(members); i++)
		wr_json_put(out, members[i], wr_json_get(decision, members[i]));
	close_refusal(out);
}

/* This has no `"allowed":false`, because the action was allowed and may have happened. */
void wr_relay_fail_upstream(struct wr_relay *relay, const char *id,
			    const struct wr_once_response *response)
{
	unsigned http_status =
		response->timed_out ? MHD_HTTP_GATEWAY_TIMEOUT : MHD_HTTP_BAD_GATEWAY;
	const char *code = "not-sent";
	const char *detail = "The request could not be sent to the upstream, so it had no effect.";

	if (response->may_have_arrived) {
		code = "outcome-unknown";
		detail = "The request was sent, but no usable answer came back. It may have taken "
			 "effect; find out before you repeat it.";
	}

	struct wr_buffer *out = open_problem(relay, http_status, code, detail);

	wr_json_put_text(out, "id", id);
	wr_buffer_char(out, '}');
}
