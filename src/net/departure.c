#include "net/departure.h"

/* Runs when the connection is up, TLS included, and the request is about to be written. */
static int on_connected(void *context, char *remote, char *local, int remote_port, int local_port)
{
	struct wr_departure *departure = context;

	(void)remote;
	(void)local;
	(void)remote_port;
	(void)local_port;
	departure->stopped_repeat = departure->once && departure->may_have_left;
	departure->may_have_left = true;
	return departure->stopped_repeat ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

CURLcode wr_departure_watch(struct wr_departure *departure, CURL *handle)
{
	if (departure->once) {
		curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
		curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
		curl_easy_setopt(handle, CURLOPT_FORBID_REUSE, 1L);
	}
	curl_easy_setopt(handle, CURLOPT_PREREQDATA, departure);

	/* Without this one, a request that was sent would pass for one that was not. */
	return curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, on_connected);
}
