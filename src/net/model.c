#include "net/model.h"

#include <string.h>

#include "base/crypto.h"
#include "base/text.h"
#include "base/time.h"
#include "net/http_client.h"
#include "net/model_secret.h"

#define DEFAULT_TIMEOUT_SECONDS 60
#define RETRIES 3
#define FIRST_DELAY (500 * WR_MILLISECOND)
#define NAP (50 * WR_MILLISECOND)
#define LONGEST_RETRY_AFTER_SECONDS 60

/* Local servers take placeholders such as "x", and striking those would garble every answer. */
#define SHORTEST_SECRET 8

#define OLD_LIMIT_NAME "max_tokens"
#define NEW_LIMIT_NAME "max_completion_tokens"

struct wr_model {
	struct wr_http_client *http;
	const char *url;
	const char *origin; /* for messages */
	const char *name;
	const char *secret; /* or null */
	struct wr_texts headers;
	long timeout_seconds;
	const char *limit_name;
	bool (*interrupted)(void);
};

/* One request and what came of it. */
struct attempt {
	const struct wr_model *model;
	struct wr_buffer body;
	long http_status;
	int64_t retry_after;
	json_t *json;
	enum wr_model_fault fault;
	bool may_pass;
};

static void release_http(void *http)
{
	wr_http_client_free(http);
}

static int set_url(struct wr_model *model, struct wr_arena *arena, const char *base)
{
	size_t length = strcspn(base, "?");
	const char *query = base + length;
	int status = wr_url_origin(&model->origin, arena, base);

	if (status != WR_OK)
		return wr_fail_within(status, "the model's base URL");
	while (base[length - 1] == '/')
		length--;
	model->url = wr_arena_printf(arena, "%.*s/chat/completions%s", (int)length, base, query);
	return model->url == NULL ? wr_no_memory() : WR_OK;
}

static int set_key(struct wr_model *model, struct wr_arena *arena, const char *typed)
{
	size_t length = 0;
	const char *start = wr_text_trim(&length, typed);
	const char *key = wr_arena_copy(arena, start, length);

	if (key == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < length; i++) {
		if (key[i] <= ' ' || key[i] > '~' || key[i] == '"' || key[i] == '\\')
			return wr_fail(WR_INVALID,
				       "the model's key holds a character that no key has");
	}
	if (length == 0)
		return WR_OK;
	model->secret = length >= SHORTEST_SECRET ? key : NULL;
	return wr_texts_add(&model->headers, arena,
			    wr_arena_printf(arena, "Authorization: Bearer %s", key));
}

int wr_model_open(struct wr_model **out, struct wr_arena *arena,
		  const struct wr_model_settings *settings)
{
	const char *name = settings->name;

	if (settings->base_url == NULL || name == NULL || name[0] == '\0')
		return wr_fail(WR_INVALID, "a model needs both a base URL and a name");
	if (wr_text_valid_length(name, strlen(name)) < strlen(name))
		return wr_fail(WR_INVALID, "the model's name is not UTF-8 text");

	struct wr_model *model = wr_arena_alloc(arena, sizeof(*model));
	int status = model == NULL ? wr_no_memory() : set_url(model, arena, settings->base_url);

	if (status == WR_OK && settings->key != NULL)
		status = set_key(model, arena, settings->key);
	if (status == WR_OK)
		status = wr_texts_add(&model->headers, arena, "Content-Type: application/json");
	if (status == WR_OK)
		status = wr_http_client_new(&model->http);
	if (status != WR_OK)
		return status;
	model->name = name;
	model->interrupted = settings->interrupted;
	model->limit_name = OLD_LIMIT_NAME;
	model->timeout_seconds =
		settings->timeout_seconds > 0 ? settings->timeout_seconds : DEFAULT_TIMEOUT_SECONDS;
	*out = model;
	return wr_arena_defer(arena, release_http, model->http) ? WR_OK : wr_no_memory();
}

static int receive(void *context, long http_status, const char *bytes, size_t length)
{
	struct wr_buffer *body = &((struct attempt *)context)->body;

	(void)http_status;
	if (body->length + length > WR_MODEL_LARGEST_ANSWER)
		return wr_fail(WR_TOO_LARGE, "the answer is larger than 4 MiB");
	wr_buffer_add(body, bytes, length);
	return body->failed ? wr_no_memory() : WR_OK;
}

static bool is_interrupted(const struct wr_model *model)
{
	return model->interrupted != NULL && model->interrupted();
}

static bool is_abandoned(void *attempt)
{
	return is_interrupted(((const struct attempt *)attempt)->model);
}

static const char *complaint_of(const struct attempt *attempt)
{
	const json_t *error = wr_json_get(attempt->json, "error");
	const char *message =
		json_is_string(error) ? json_string_value(error) : wr_json_text(error, "message");

	return message != NULL ? message : wr_json_text(attempt->json, "message");
}

static int judge_status(struct attempt *attempt)
{
	const json_t *error = wr_json_get(attempt->json, "error");
	const char *complaint = complaint_of(attempt);
	long code = attempt->http_status;
	bool is_spent = wr_text_equal(wr_json_text(error, "code"), "insufficient_quota") ||
			wr_text_equal(wr_json_text(error, "type"), "insufficient_quota");

	attempt->may_pass = !is_spent && (code == 408 || code == 429 || code >= 500);
	if (code == 429 || is_spent)
		attempt->fault = WR_MODEL_RATE_LIMITED;
	else if (!attempt->may_pass)
		attempt->fault = WR_MODEL_REFUSED;

	/* The complaint about a wrong key quotes part of it. */
	if (code == 401 || code == 403)
		complaint = "the endpoint did not accept the key";
	return wr_fail(WR_UNAVAILABLE, "HTTP status %ld%s%.300s", code,
		       complaint != NULL ? ": " : "", complaint != NULL ? complaint : "");
}

static int send_once(struct attempt *attempt, struct wr_model *model, const struct wr_chat *chat,
		     int64_t deadline)
{
	int64_t seconds_left = (deadline - wr_time_steady()) / WR_SECOND + 1;
	struct wr_http_request request = {
		.url = model->url,
		.headers = model->headers,
		.timeout_seconds = model->timeout_seconds,
		.retry_after = &attempt->retry_after,
		.receive = receive,
		.is_abandoned = is_abandoned,
		.context = attempt,
	};
	int status = wr_chat_write(&request.body, chat, model->name, model->limit_name);

	*attempt = (struct attempt){model, .body.arena = chat->arena, .fault = WR_MODEL_FAILED};
	if (seconds_left < request.timeout_seconds)
		request.timeout_seconds = seconds_left > 1 ? seconds_left : 1;
	if (status == WR_OK)
		status = wr_http_send(&attempt->http_status, model->http, &request);
	attempt->may_pass = status == WR_UNAVAILABLE;
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &attempt->body);
	if (status != WR_OK)
		return status;

	/* A body that is not JSON has no members, and the parser's message would quote it. */
	if (wr_json_parse(&attempt->json, chat->arena, attempt->body.data, attempt->body.length) ==
	    WR_OK)
		status = wr_model_strike(attempt->json, model->secret);
	return status == WR_OK && attempt->http_status != 200 ? judge_status(attempt) : status;
}

/* Most servers know only the old name for the limit, and OpenAI's newer models refuse it. */
static bool wants_new_limit_name(const struct attempt *attempt, const struct wr_model *model)
{
	const char *complaint = complaint_of(attempt);

	return attempt->http_status == 400 && strcmp(model->limit_name, OLD_LIMIT_NAME) == 0 &&
	       complaint != NULL && strstr(complaint, NEW_LIMIT_NAME) != NULL;
}

static int64_t delay_after(const struct attempt *attempt, int retry)
{
	int64_t delay = FIRST_DELAY << retry;
	unsigned char jitter = 0;

	if (attempt->retry_after > LONGEST_RETRY_AFTER_SECONDS)
		return LONGEST_RETRY_AFTER_SECONDS * WR_SECOND;
	if (attempt->retry_after > 0)
		return attempt->retry_after * WR_SECOND;

	/* Up to a quarter more, so that callers who failed together do not return together. */
	wr_random(&jitter, sizeof(jitter));
	return delay + delay * jitter / 1024;
}

/* False if it was interrupted. */
static bool wait_until(const struct wr_model *model, int64_t end)
{
	while (!is_interrupted(model)) {
		if (wr_time_steady() >= end)
			return true;
		wr_time_sleep(NAP);
	}
	return false;
}

static int send_patiently(struct attempt *attempt, int *count, struct wr_model *model,
			  const struct wr_chat *chat, int64_t deadline)
{
	for (int retry = 0;;) {
		int status = send_once(attempt, model, chat, deadline);

		(*count)++;
		if (wants_new_limit_name(attempt, model)) {
			model->limit_name = NEW_LIMIT_NAME;
			continue;
		}
		if (status == WR_OK || !attempt->may_pass || retry == RETRIES)
			return status;

		int64_t next = wr_time_steady() + delay_after(attempt, retry++);

		if (next >= deadline || !wait_until(model, next))
			return status;
	}
}

int wr_model_ask(struct wr_reply *out, struct wr_model *model, const struct wr_chat *chat,
		 int64_t deadline)
{
	struct attempt attempt;
	int attempts = 0;
	int status = send_patiently(&attempt, &attempts, model, chat, deadline);

	*out = (struct wr_reply){.attempts = attempts};
	if (status == WR_OK)
		status = wr_chat_read(out, chat, attempt.json);
	for (size_t i = 0; status == WR_OK && i < out->call_count; i++)
		status = wr_model_strike_from_call(&out->calls[i], chat->arena, model->secret);
	if (status == WR_OK || status == WR_NO_MEMORY)
		return status;
	*out = (struct wr_reply){.fault = attempt.fault, .attempts = attempts};
	return wr_fail_within(WR_UNAVAILABLE, "%s", model->origin);
}
