/* Reading and building URLs. */
#ifndef WR_NET_URL_H
#define WR_NET_URL_H

#include "base/buffer.h"

/* "https://host:port", without the parts that may be secret. WR_INVALID unless it is HTTP(S). */
int wr_url_origin(const char **out, struct wr_arena *arena, const char *url);

/* For a host as a URL spells it, so with brackets round an IPv6 address. */
bool wr_host_is_loopback(const char *host);
bool wr_url_is_loopback(const char *url);

/* For HOST or HOST:PORT, after a scheme or not. With anything more it is false. */
bool wr_origin_is_loopback(const char *origin);

/* Adds text to a URL as one path segment or query value. */
void wr_url_add(struct wr_buffer *url, const char *text);

#endif
