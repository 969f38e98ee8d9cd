#include "net/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>

#include "base/text.h"

bool wr_host_is_loopback(const char *host)
{
	struct in_addr address;

	if (inet_pton(AF_INET, host, &address) == 1)
		return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return wr_text_equal_folded(host, "localhost") || wr_text_equal(host, "[::1]");
}

bool wr_origin_is_loopback(const char *origin)
{
	const char *scheme_end = strstr(origin, "://");
	const char *start = scheme_end != NULL ? scheme_end + strlen("://") : origin;
	const char *after_ipv6 = wr_text_after(start, "[::1]");
	const char *port = after_ipv6 != NULL ? after_ipv6 : start + strcspn(start, ":");
	int64_t number = 0;
	char host[64];

	if (port[0] != '\0' && (port[0] != ':' || !wr_text_to_count(&number, port + 1)))
		return false;
	snprintf(host, sizeof(host), "%.*s", (int)(port - start), start);
	return wr_host_is_loopback(host);
}

bool wr_url_is_loopback(const char *url)
{
	CURLU *parts = curl_url();
	char *host = NULL;
	bool loopback = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
			curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
			wr_host_is_loopback(host);

	curl_free(host);
	curl_url_cleanup(parts);
	return loopback;
}

int wr_url_origin(const char **out, struct wr_arena *arena, const char *url)
{
	CURLU *parts = curl_url();
	char *scheme = NULL;
	char *host = NULL;
	char *port = NULL;
	bool is_http = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
		       curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
		       curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
		       (wr_text_equal(scheme, "http") || wr_text_equal(scheme, "https"));
	struct wr_buffer origin = {.arena = arena};

	if (is_http)
		wr_buffer_printf(&origin, "%s://%s", scheme, host);
	if (is_http && curl_url_get(parts, CURLUPART_PORT, &port, 0) == CURLUE_OK)
		wr_buffer_printf(&origin, ":%s", port);
	curl_free(port);
	curl_free(host);
	curl_free(scheme);
	curl_url_cleanup(parts);
	if (!is_http)
		return wr_fail(WR_INVALID, "that is not an http:// or https:// URL");
	return wr_buffer_finish(out, &origin);
}

void wr_url_add(struct wr_buffer *url, const char *text)
{
	char *escaped = curl_easy_escape(NULL, text, 0);

	if (escaped == NULL)
		url->failed = true;
	else
		wr_buffer_text(url, escaped);
	curl_free(escaped);
}
