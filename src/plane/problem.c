#include "plane/problem.h"

#include "base/json_write.h"

static const struct problem {
	unsigned http_status;
	const char *title;
	const char *code;
} problems[] = {
	[WR_OK] = {200, "OK"},
	[WR_INVALID] = {400, "Bad Request", "invalid-input"},
	[WR_TOO_LARGE] = {413, "Content Too Large", "too-large"},
	[WR_UNAUTHENTICATED] = {401, "Unauthorized", "unauthenticated"},
	[WR_FORBIDDEN] = {403, "Forbidden", "forbidden"},
	[WR_NOT_FOUND] = {404, "Not Found", "not-found"},
	[WR_REFUSED] = {409, "Conflict", "refused"},
	[WR_KEY_REUSED] = {422, "Unprocessable Content", "idempotency-conflict"},
	[WR_UNAVAILABLE] = {503, "Service Unavailable", "unavailable"},
	[WR_DAMAGED] = {503, "Service Unavailable", "ledger-damaged"},
	[WR_NO_MEMORY] = {503, "Service Unavailable", "out-of-memory"},
	[WR_RATE_LIMITED] = {429, "Too Many Requests", "rate-limited"},
	[WR_OVER_QUOTA] = {429, "Too Many Requests", "over-quota"},
	[WR_SUSPENDED] = {403, "Forbidden", "tenant-suspended"},
};

unsigned wr_problem_http_status(int status)
{
	return problems[status].http_status;
}

const char *wr_problem_code(int status)
{
	return problems[status].code;
}

int wr_problem_status(const char *code)
{
	for (int status = WR_OK + 1; status < (int)WR_COUNT(problems); status++) {
		if (wr_text_equal(problems[status].code, code))
			return status;
	}
	return WR_UNAVAILABLE;
}

int wr_call_fail_as(struct wr_call *call, int status, unsigned http_status, const char *title)
{
	const char *code = problems[status].code;
	const struct wr_texts only_code = {&code, 1};
	const char *detail = wr_arena_string(&call->arena, wr_error_message());
	bool has_reasons = status == WR_REFUSED && call->reasons.count > 0;
	struct wr_buffer *out = &call->answer;

	call->status = status;
	call->detail = detail != NULL ? detail : "out of memory";
	call->replayed = call->replayed && status == WR_REFUSED;

	*out = (struct wr_buffer){.arena = &call->arena};
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "type", "about:blank");
	wr_json_put_text(out, "title", title);
	wr_json_put_integer(out, "status", http_status);
	wr_json_put_text(out, "detail", call->detail);
	wr_json_put_text(out, "code", code);
	wr_json_put_texts(out, "reasonCodes", has_reasons ? &call->reasons : &only_code);
	if (status == WR_RATE_LIMITED || status == WR_OVER_QUOTA)
		wr_json_put_integer(out, "retryAfter", call->retry_after);

	/* For a caller that reads the body and forgets the status. */
	wr_json_put_bool(out, "allowed", false);
	wr_json_put_bool(out, "failClosed", true);
	wr_call_close_answer(call);
	return status;
}

int wr_call_fail(struct wr_call *call, int status)
{
	return wr_call_fail_as(call, status, problems[status].http_status, problems[status].title);
}
