#include "reconcile/razorpay.h"

#include <string.h>

#include "base/encoding.h"
#include "base/text.h"
#include "base/time.h"
#include "net/http_client.h"

#define PAGE_SIZE 1000
#define LARGEST_PAGE (32 * 1024 * 1024)
#define TIMEOUT_SECONDS 30
#define ATTEMPTS 3
#define LONGEST_WAIT_SECONDS 30

struct fetch {
	struct wr_razorpay_report *report;
	struct wr_arena *arena;
	const struct wr_razorpay_query *query;
	struct wr_http_client *client;
	const char *origin;
	struct wr_texts headers;
};

static int find_origin(struct fetch *fetch)
{
	if (wr_url_origin(&fetch->origin, fetch->arena, fetch->query->base_url) != WR_OK)
		return wr_fail(WR_INVALID, "the base URL must be like %s", WR_RAZORPAY_URL);
	if (wr_text_after(fetch->origin, "http://") != NULL && !wr_url_is_loopback(fetch->origin))
		return wr_fail(WR_INVALID,
			       "http:// would show the key to the network; use https://");
	return WR_OK;
}

static int authorise(struct fetch *fetch)
{
	struct wr_buffer header = {.arena = fetch->arena};
	const char *pair = wr_arena_printf(fetch->arena, "%s:%s", fetch->query->key_id,
					   fetch->query->key_secret);

	if (pair == NULL)
		return wr_no_memory();
	wr_buffer_text(&header, "Authorization: Basic ");
	wr_base64_encode(&header, WR_BASE64, pair, strlen(pair));
	return wr_texts_add(&fetch->headers, fetch->arena, header.failed ? NULL : header.data);
}

static int receive(void *context, long http_status, const char *bytes, size_t length)
{
	struct wr_buffer *body = context;

	(void)http_status;
	if (body->length + length > LARGEST_PAGE)
		return wr_fail(WR_UNAVAILABLE, "a page of the report is larger than 32 MiB");
	wr_buffer_add(body, bytes, length);
	return WR_OK;
}

/* The body of an error is not shown: a server may repeat the request's headers in it. */
static int refusal(const struct fetch *fetch, long http_status)
{
	const char *advice = "";

	if (http_status == 401)
		advice = "; check RAZORPAY_KEY_ID and RAZORPAY_KEY_SECRET";
	if (http_status == 429)
		advice = ", its rate limit; try again later";
	return wr_fail(WR_UNAVAILABLE, "%s answered with HTTP status %ld%s", fetch->origin,
		       http_status, advice);
}

static int get(struct wr_buffer *body, const struct fetch *fetch, const char *url)
{
	for (int attempt = 1;; attempt++) {
		int64_t wait = 0;
		long http_status = 0;
		struct wr_http_request request = {
			.url = url,
			.headers = fetch->headers,
			.timeout_seconds = TIMEOUT_SECONDS,
			.retry_after = &wait,
			.receive = receive,
			.context = body,
		};

		wr_buffer_truncate(body, 0);

		int status = wr_http_send(&http_status, fetch->client, &request);

		if (status != WR_OK || http_status == 200)
			return status == WR_OK ? wr_buffer_finish(NULL, body) : status;
		if ((http_status != 429 && http_status < 500) || attempt == ATTEMPTS ||
		    wait > LONGEST_WAIT_SECONDS)
			return refusal(fetch, http_status);
		wr_time_sleep(wait > 0 ? wait * WR_SECOND : attempt * WR_SECOND / 2);
	}
}

static int get_items(json_t **out, const struct fetch *fetch, struct wr_arena *scratch)
{
	const struct wr_razorpay_query *query = fetch->query;
	struct wr_buffer url = {.arena = scratch};
	struct wr_buffer body = {.arena = scratch};
	json_t *page = NULL;

	wr_buffer_printf(&url, "%s/v1/settlements/recon/combined?year=%d&month=%02d", fetch->origin,
			 query->year, query->month);
	if (query->day > 0)
		wr_buffer_printf(&url, "&day=%02d", query->day);
	wr_buffer_printf(&url, "&count=%d&skip=%zu", PAGE_SIZE, fetch->report->count);

	int status = url.failed ? wr_no_memory() : get(&body, fetch, url.data);

	if (status != WR_OK)
		return status;
	if (wr_json_parse(&page, scratch, body.data, body.length) == WR_NO_MEMORY)
		return WR_NO_MEMORY;
	*out = wr_json_get(page, "items");
	if (!json_is_array(*out))
		return wr_fail(WR_UNAVAILABLE, "the page from row %zu is not JSON with `items`",
			       fetch->report->count);
	if (fetch->report->count + json_array_size(*out) > WR_RAZORPAY_MOST_ROWS)
		return wr_fail(WR_UNAVAILABLE,
			       "the report has more than %d rows; fetch one day at a time",
			       WR_RAZORPAY_MOST_ROWS);
	return WR_OK;
}

static int add_row(const struct fetch *fetch, const json_t *item)
{
	struct wr_razorpay_report *report = fetch->report;

	report->rows =
		wr_arena_extend(fetch->arena, report->rows, report->count, sizeof(*report->rows));
	if (report->rows == NULL)
		return wr_no_memory();
	report->rows[report->count].index = report->count;
	return wr_razorpay_read_row(&report->rows[report->count++], fetch->arena, item);
}

/* Only an empty page is the end: Razorpay's own MCP server gives the most to a page as 100. */
static int get_pages(const struct fetch *fetch)
{
	struct wr_arena scratch = {0};
	int status = WR_OK;

	for (size_t count = 1; status == WR_OK && count > 0;) {
		json_t *items = NULL;

		status = get_items(&items, fetch, &scratch);
		count = json_array_size(items);
		for (size_t i = 0; status == WR_OK && i < count; i++)
			status = add_row(fetch, json_array_get(items, i));
		wr_arena_reset(&scratch);
		wr_progress_note(&fetch->query->progress, (int64_t)fetch->report->count, 0);
	}
	wr_arena_free(&scratch);
	return status;
}

int wr_razorpay_fetch(struct wr_razorpay_report *out, struct wr_arena *arena,
		      const struct wr_razorpay_query *query)
{
	struct fetch fetch = {out, arena, query};
	int status = find_origin(&fetch);

	*out = (struct wr_razorpay_report){0};
	if (status == WR_OK)
		status = authorise(&fetch);
	if (status == WR_OK)
		status = wr_http_client_new(&fetch.client);
	if (status != WR_OK)
		return status;
	status = get_pages(&fetch);
	wr_http_client_free(fetch.client);
	return status;
}
