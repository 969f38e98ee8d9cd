#include "net/http_client.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/time.h"
#include "net/departure.h"

#define SPARE_HANDLES 16
#define CONNECT_TIMEOUT_SECONDS 10L

struct wr_http_client {
	pthread_mutex_t lock;
	CURL *spares[SPARE_HANDLES]; /* each keeps its own connection open */
	size_t spare_count;
};

struct transfer {
	CURL *handle;
	const struct wr_http_request *request;
	struct wr_departure departure;
	int status;
};

static _Thread_local const atomic_bool *abandon;

void wr_http_abandon_when(const atomic_bool *flag)
{
	abandon = flag;
}

int wr_http_client_new(struct wr_http_client **out)
{
	struct wr_http_client *client = calloc(1, sizeof(*client));

	if (client == NULL || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
		free(client);
		return wr_no_memory();
	}
	client->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	*out = client;
	return WR_OK;
}

void wr_http_client_free(struct wr_http_client *client)
{
	if (client == NULL)
		return;
	for (size_t i = 0; i < client->spare_count; i++)
		curl_easy_cleanup(client->spares[i]);
	free(client);
	curl_global_cleanup();
}

static CURL *borrow_handle(struct wr_http_client *client)
{
	pthread_mutex_lock(&client->lock);

	CURL *handle = client->spare_count > 0 ? client->spares[--client->spare_count] : NULL;

	pthread_mutex_unlock(&client->lock);
	return handle != NULL ? handle : curl_easy_init();
}

static void return_handle(struct wr_http_client *client, CURL *handle)
{
	curl_easy_reset(handle);
	pthread_mutex_lock(&client->lock);
	if (client->spare_count < SPARE_HANDLES) {
		client->spares[client->spare_count++] = handle;
		handle = NULL;
	}
	pthread_mutex_unlock(&client->lock);
	curl_easy_cleanup(handle);
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;
	const struct wr_http_request *request = transfer->request;
	long http_status = 0;

	curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &http_status);
	transfer->status = request->receive(request->context, http_status, bytes, size * count);
	return transfer->status == WR_OK ? size * count : 0;
}

static int on_progress(void *context, curl_off_t download_size, curl_off_t downloaded,
		       curl_off_t upload_size, curl_off_t uploaded)
{
	const struct wr_http_request *request = ((const struct transfer *)context)->request;

	(void)download_size;
	(void)downloaded;
	(void)upload_size;
	(void)uploaded;
	if (request->tick != NULL)
		request->tick(request->context);
	if (abandon != NULL && *abandon)
		return 1;
	return request->is_abandoned != NULL && request->is_abandoned(request->context);
}

static size_t on_header(char *line, size_t size, size_t count, void *context)
{
	const struct wr_http_request *request = ((const struct transfer *)context)->request;

	if (request->header != NULL)
		request->header(request->context, line, size * count);
	return size * count;
}

static CURLcode perform(struct transfer *transfer, const struct curl_slist *headers)
{
	const struct wr_http_request *request = transfer->request;
	CURL *handle = transfer->handle;
	CURLcode result = curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");

	if (result == CURLE_OK)
		result = curl_easy_setopt(handle, CURLOPT_URL, request->url);
	if (result == CURLE_OK)
		result = wr_departure_watch(&transfer->departure, handle);

	/* A proxy from the environment would see the key, and its loopback is another machine's. */
	if (result == CURLE_OK && wr_url_is_loopback(request->url))
		result = curl_easy_setopt(handle, CURLOPT_PROXY, "");
	if (result == CURLE_OK && request->ca_file != NULL) {
		curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
		result = curl_easy_setopt(handle, CURLOPT_CAINFO, request->ca_file);
	}
	curl_easy_setopt(handle, CURLOPT_CERTINFO, (long)(request->certificate_expiry != NULL));
	curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
	if (request->body != NULL)
		curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
	curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
	curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
	curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_SECONDS);
	curl_easy_setopt(handle, CURLOPT_TIMEOUT, request->timeout_seconds);
	curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
	curl_easy_setopt(
		handle, CURLOPT_NOPROGRESS,
		(long)(request->tick == NULL && request->is_abandoned == NULL && abandon == NULL));
	curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
	curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
	curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(handle, CURLOPT_XFERINFODATA, transfer);

	/* Otherwise an abandoned request would still wait for its name lookup. */
	curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, (long)(abandon != NULL));
	return result == CURLE_OK ? curl_easy_perform(handle) : result;
}

static int64_t retry_after(CURL *handle)
{
	curl_off_t seconds = 0;

	curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
	return seconds > 0 ? seconds : 0;
}

static int64_t certificate_expiry(CURL *handle)
{
	struct curl_certinfo *chain = NULL;

	if (curl_easy_getinfo(handle, CURLINFO_CERTINFO, &chain) != CURLE_OK ||
	    chain->num_of_certs == 0)
		return 0;
	for (const struct curl_slist *field = chain->certinfo[0]; field; field = field->next) {
		const char *date = wr_text_after(field->data, "Expire date:");
		int64_t seconds = date != NULL ? curl_getdate(date, NULL) : 0;

		if (seconds > 0)
			return seconds * WR_SECOND;
	}
	return 0;
}

int wr_http_send(long *http_status, struct wr_http_client *client,
		 const struct wr_http_request *request)
{
	struct transfer transfer = {borrow_handle(client), request, {.once = request->once}};
	struct curl_slist *headers = NULL;
	CURLcode result = CURLE_OK;

	if (transfer.handle == NULL)
		return wr_no_memory();
	for (size_t i = 0; result == CURLE_OK && i < request->headers.count; i++) {
		struct curl_slist *longer = curl_slist_append(headers, request->headers.items[i]);

		result = longer == NULL ? CURLE_OUT_OF_MEMORY : CURLE_OK;
		headers = longer == NULL ? headers : longer;
	}
	if (result == CURLE_OK)
		result = perform(&transfer, headers);
	curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, http_status);
	if (request->retry_after != NULL)
		*request->retry_after = retry_after(transfer.handle);
	if (request->unsent != NULL)
		*request->unsent = !transfer.departure.may_have_left;
	if (request->certificate_expiry != NULL)
		*request->certificate_expiry = certificate_expiry(transfer.handle);
	if (request->distrusted != NULL)
		*request->distrusted = result == CURLE_PEER_FAILED_VERIFICATION ||
				       result == CURLE_SSL_CACERT_BADFILE;
	return_handle(client, transfer.handle);
	curl_slist_free_all(headers);

	if (transfer.status != WR_OK || result == CURLE_OK)
		return transfer.status;
	if (transfer.departure.stopped_repeat)
		return wr_fail(WR_UNAVAILABLE, "the connection ended before the response");
	if (result == CURLE_ABORTED_BY_CALLBACK)
		return wr_fail(WR_UNAVAILABLE, "the request was abandoned");
	return wr_fail(WR_UNAVAILABLE, "%s", curl_easy_strerror(result));
}
