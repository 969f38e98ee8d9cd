/*
 * Whether a request has left, and keeping it from leaving twice. libcurl sends a request again
 * when a kept connection turns out to be dead, and after a refused HTTP/2 stream.
 */
#ifndef WR_NET_DEPARTURE_H
#define WR_NET_DEPARTURE_H

#include <curl/curl.h>
#include <stdbool.h>

struct wr_departure {
	bool once; /* set by the caller, who must also send an empty Expect header */
	bool may_have_left;
	bool stopped_repeat;
};

/* Sets the handle's options. `departure` must outlive the transfer, which a failure forbids. */
CURLcode wr_departure_watch(struct wr_departure *departure, CURL *handle);

#endif
