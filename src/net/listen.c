#include "net/listen.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "net/tls.h"

static int resolve(struct addrinfo **out, const char *address)
{
	const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
	const char *colon = strrchr(address, ':');
	char host[NI_MAXHOST];
	int64_t port = 0;

	if (colon == NULL || colon == address || !wr_text_to_count(&port, colon + 1) ||
	    port > UINT16_MAX) {
		return wr_fail(WR_INVALID,
			       "\"%.80s\" is not HOST:PORT, such as 127.0.0.1:8470 or [::1]:8470",
			       address);
	}

	int brackets = address[0] == '[' && colon[-1] == ']' ? 1 : 0;

	snprintf(host, sizeof(host), "%.*s", (int)(colon - address) - 2 * brackets,
		 address + brackets);

	int error = getaddrinfo(host, colon + 1, &hints, out);

	return error == 0 ? WR_OK : wr_fail(WR_INVALID, "%s: %s", address, gai_strerror(error));
}

static bool describe(char *url, size_t url_size, const char *scheme, int listener)
{
	struct sockaddr_storage bound = {0};
	socklen_t length = sizeof(bound);
	char host[INET6_ADDRSTRLEN];
	char port[NI_MAXSERV];

	if (getsockname(listener, (struct sockaddr *)&bound, &length) != 0 ||
	    getnameinfo((struct sockaddr *)&bound, length, host, sizeof(host), port, sizeof(port),
			NI_NUMERICHOST | NI_NUMERICSERV) != 0)
		return false;
	if (bound.ss_family == AF_INET6)
		snprintf(url, url_size, "%s://[%s]:%s", scheme, host, port);
	else
		snprintf(url, url_size, "%s://%s:%s", scheme, host, port);
	return true;
}

static int listen_as(int *out, char *url, size_t url_size, const char *scheme, const char *address)
{
	struct addrinfo *found = NULL;
	const int on = 1;
	int status = resolve(&found, address);

	if (status != WR_OK)
		return status;

	int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
	    bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
	    listen(listener, SOMAXCONN) != 0 || !describe(url, url_size, scheme, listener))
		status = wr_fail(WR_UNAVAILABLE, "cannot listen on %s: %s", address,
				 strerror(errno));

	freeaddrinfo(found);
	if (status != WR_OK && listener >= 0)
		close(listener);
	*out = listener;
	return status;
}

int wr_listen(int *out, char *url, size_t url_size, const char *address)
{
	return listen_as(out, url, url_size, wr_tls_is_on() ? "https" : "http", address);
}

int wr_listen_plain(int *out, char *url, size_t url_size, const char *address)
{
	return listen_as(out, url, url_size, "http", address);
}
