#include "notify/receiver.h"

#include "base/time.h"
#include "notify/slack.h"

#define TIMEOUT_SECONDS 15
#define LONGEST_RETRY_AFTER_SECONDS 3600
#define LARGEST_ANSWER (64 * 1024)

int wr_receiver_init(struct wr_receiver *out, struct wr_arena *arena, enum wr_receiver_form form,
		     const char *url)
{
	const char *kind = form == WR_RECEIVER_SLACK ? "Slack" : "the webhook";
	const char *origin = NULL;
	int status = wr_url_origin(&origin, arena, url);

	if (status != WR_OK)
		return status;
	*out = (struct wr_receiver){form, url, wr_arena_printf(arena, "%s at %s", kind, origin)};
	return out->name != NULL ? WR_OK : wr_no_memory();
}

static int add_header(struct wr_http_request *request, struct wr_arena *arena, const char *name,
		      const char *value)
{
	if (value == NULL)
		return wr_no_memory();
	return wr_texts_add(&request->headers, arena,
			    wr_arena_printf(arena, "%s: %s", name, value));
}

/* Each attempt is signed afresh, because receivers refuse an old timestamp. */
static int compose_webhook(struct wr_http_request *request, struct wr_arena *arena,
			   const struct wr_receiver *receiver, const struct wr_notice *notice)
{
	int64_t now = wr_time_now() / WR_SECOND;
	const char *signature = NULL;
	int status = notice->body != NULL ? WR_OK : wr_notice_event(&request->body, arena, notice);

	if (status == WR_OK)
		status = wr_webhook_sign(&signature, arena, &receiver->secrets, notice->message_id,
					 now, request->body);
	if (status == WR_OK)
		status = add_header(request, arena, "webhook-id", notice->message_id);
	if (status == WR_OK)
		status = add_header(request, arena, "webhook-timestamp",
				    wr_arena_printf(arena, "%lld", (long long)now));
	if (status == WR_OK)
		status = add_header(request, arena, "webhook-signature", signature);
	return status;
}

static int compose(struct wr_http_request *request, struct wr_arena *arena,
		   const struct wr_receiver *receiver, const struct wr_notice *notice)
{
	int status = add_header(request, arena, "Content-Type", "application/json");

	if (status == WR_OK)
		status = add_header(request, arena, "User-Agent", "warrant/" WR_VERSION);
	if (status != WR_OK)
		return status;
	request->body = notice->body;
	if (receiver->form == WR_RECEIVER_SLACK)
		return notice->body != NULL ? WR_OK
					    : wr_slack_message(&request->body, arena, notice);
	return compose_webhook(request, arena, receiver, notice);
}

/* A short answer is read to its end so that the connection can be used again. */
static int discard(void *context, long http_status, const char *bytes, size_t length)
{
	size_t *total = context;

	(void)http_status;
	(void)bytes;
	*total += length;
	return *total <= LARGEST_ANSWER ? WR_OK : WR_TOO_LARGE;
}

/* As Standard Webhooks advises under "Delivery success and failure". */
static enum wr_delivery judge(long http_status)
{
	if (http_status < 200)
		return WR_DELIVERY_THROTTLED;
	if (http_status < 300)
		return WR_DELIVERY_DONE;

	wr_error_set("HTTP status %ld", http_status);
	if (http_status == 410)
		return WR_DELIVERY_GONE;
	if (http_status == 429 || (http_status >= 502 && http_status <= 504))
		return WR_DELIVERY_THROTTLED;
	return WR_DELIVERY_REFUSED;
}

enum wr_delivery wr_receiver_post(int64_t *wait, const struct wr_receiver *receiver,
				  struct wr_http_client *http, const struct wr_notice *notice)
{
	struct wr_arena arena = {0};
	size_t received = 0;
	int64_t seconds = 0;
	long http_status = 0;
	struct wr_http_request request = {
		.url = receiver->url,
		.timeout_seconds = TIMEOUT_SECONDS,
		.retry_after = &seconds,
		.receive = discard,
		.context = &received,
	};

	/* The status line is the receiver's verdict, even if the rest never comes. */
	wr_error_set("it gave no final status");
	if (compose(&request, &arena, receiver, notice) == WR_OK)
		wr_http_send(&http_status, http, &request);
	wr_arena_free(&arena);

	if (seconds > LONGEST_RETRY_AFTER_SECONDS)
		seconds = LONGEST_RETRY_AFTER_SECONDS;
	*wait = seconds * WR_SECOND;
	return judge(http_status);
}
