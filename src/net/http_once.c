#include "net/http_once.h"

#include <curl/curl.h>
#include <string.h>

#include "base/time.h"
#include "net/departure.h"

#define CONNECT_TIMEOUT_SECONDS 10L
#define MOST_HEADER_BYTES (32 * 1024)

struct transfer {
	struct wr_once_response *response;
	const struct wr_once_request *request;
	struct wr_departure departure;
	size_t header_bytes;
	bool too_large;
};

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;

	(void)bytes;
	transfer->header_bytes += size * count;
	transfer->too_large = transfer->header_bytes > MOST_HEADER_BYTES;
	return transfer->too_large ? 0 : size * count;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;
	struct wr_buffer *body = &transfer->response->body;

	transfer->too_large = body->length + size * count > transfer->request->body_limit;
	if (!transfer->too_large)
		wr_buffer_add(body, bytes, size * count);
	return transfer->too_large || body->failed ? 0 : size * count;
}

static void release_handle(void *handle)
{
	curl_easy_cleanup(handle);
}

static void release_list(void *list)
{
	curl_slist_free_all(list);
}

static bool set_headers(CURL *handle, struct wr_arena *arena, const struct wr_texts *headers)
{
	/* An empty Expect keeps libcurl from adding one, and from sending again after a 417. */
	struct curl_slist *list = curl_slist_append(NULL, "Expect:");
	bool done = list != NULL && wr_arena_defer(arena, release_list, list);

	for (size_t i = 0; done && i < headers->count; i++)
		done = curl_slist_append(list, headers->items[i]) != NULL;
	return done && curl_easy_setopt(handle, CURLOPT_HTTPHEADER, list) == CURLE_OK;
}

/* The options that copy text, and so can fail. */
static bool set_texts(CURL *handle, const struct wr_once_request *request)
{
	const struct {
		CURLoption option;
		const char *text;
	} texts[] = {
		{CURLOPT_PROTOCOLS_STR, "http,https"},
		{CURLOPT_URL, request->url},
		{CURLOPT_CUSTOMREQUEST, request->method},
		{CURLOPT_POSTFIELDS, request->body},
		{CURLOPT_ACCEPT_ENCODING, "identity"},
		{CURLOPT_CAINFO, request->ca_file},
		{CURLOPT_PROXY, request->is_direct ? "" : NULL},
	};

	for (size_t i = 0; i < WR_COUNT(texts); i++) {
		if (texts[i].text != NULL &&
		    curl_easy_setopt(handle, texts[i].option, texts[i].text) != CURLE_OK)
			return false;
	}
	return true;
}

static bool set_behaviour(CURL *handle, struct transfer *transfer)
{
	const struct wr_once_request *request = transfer->request;

	if (strcmp(request->method, "HEAD") == 0)
		curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
	if (request->ca_file != NULL)
		curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
	curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
	curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_SECONDS);
	curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)(request->timeout / WR_MILLISECOND));
	curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
	curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
	return wr_departure_watch(&transfer->departure, handle) == CURLE_OK;
}

static int keep_headers(struct wr_once_response *out, struct wr_arena *arena, CURL *handle)
{
	struct curl_header *header = NULL;
	int status = WR_OK;

	while (status == WR_OK &&
	       (header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != NULL) {
		status = wr_texts_add(&out->header_names, arena,
				      wr_arena_string(arena, header->name));
		if (status == WR_OK)
			status = wr_texts_add(&out->header_values, arena,
					      wr_arena_string(arena, header->value));
	}
	return status;
}

int wr_http_send_once(struct wr_once_response *out, struct wr_arena *arena,
		      const struct wr_once_request *request)
{
	struct transfer transfer = {out, request, {.once = true}};
	CURL *handle = curl_easy_init();

	*out = (struct wr_once_response){.body = {.arena = arena}};
	if (handle == NULL || !wr_arena_defer(arena, release_handle, handle) ||
	    !set_headers(handle, arena, &request->headers) || !set_texts(handle, request) ||
	    !set_behaviour(handle, &transfer))
		return wr_no_memory();

	CURLcode result = curl_easy_perform(handle);

	out->may_have_arrived = transfer.departure.may_have_left;
	out->timed_out = result == CURLE_OPERATION_TIMEDOUT;
	curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &out->status);
	if (transfer.too_large)
		return wr_fail(WR_TOO_LARGE, "the response is too large");
	if (result != CURLE_OK)
		return wr_fail(WR_UNAVAILABLE, "%s", curl_easy_strerror(result));
	if (out->status < 200 || out->status > 599)
		return wr_fail(WR_UNAVAILABLE, "the response has the status %ld", out->status);

	int status = keep_headers(out, arena, handle);

	return status == WR_OK ? wr_buffer_finish(NULL, &out->body) : status;
}
