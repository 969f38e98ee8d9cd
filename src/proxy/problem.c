/* The proxy's own answers: RFC 9457 problems, shaped like the HTTP API's. */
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

void wr_relay_refuse(struct wr_relay *relay, int status)
{
	switch (status) {
	case WR_INVALID:
		wr_relay_refuse_as(relay, MHD_HTTP_BAD_REQUEST, "invalid-input");
		break;
	case WR_UNAUTHENTICATED:
		wr_relay_refuse_as(relay, MHD_HTTP_UNAUTHORIZED, "unauthenticated");
		break;
	case WR_NOT_FOUND:
		/* Not a 404, which a client would take to mean that the thing is gone. */
		wr_relay_refuse_as(relay, MHD_HTTP_FORBIDDEN, "forbidden");
		break;
	case WR_TOO_LARGE:
		wr_relay_refuse_as(relay, MHD_HTTP_CONTENT_TOO_LARGE, "too-large");
		break;
	case WR_RATE_LIMITED:
		wr_relay_refuse_as(relay, MHD_HTTP_TOO_MANY_REQUESTS, "rate-limited");
		break;
	case WR_OVER_QUOTA:
		wr_relay_refuse_as(relay, MHD_HTTP_TOO_MANY_REQUESTS, "over-quota");
		break;
	case WR_SUSPENDED:
		wr_relay_refuse_as(relay, MHD_HTTP_FORBIDDEN, "tenant-suspended");
		break;
	default:
		wr_relay_refuse_as(relay, MHD_HTTP_SERVICE_UNAVAILABLE, "unavailable");
	}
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
