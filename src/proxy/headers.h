/* Which headers mean what to the proxy. Letter case never counts in a name. */
#ifndef WR_PROXY_HEADERS_H
#define WR_PROXY_HEADERS_H

#include "base/texts.h"

#define WR_PROXY_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

bool wr_proxy_has_name(const struct wr_texts *names, const char *name);

bool wr_proxy_is_header_name(const char *text);

/* Printable ASCII, not empty, with no space at either end: text that a header carries unchanged. */
bool wr_proxy_is_header_value(const char *text);

/* Describes one connection or one encoding of a body (RFC 9110, section 7.6.1), or is warrant's. */
bool wr_proxy_is_hop_header(const char *name);

/* Makes some servers act on another method or path than the request's own. */
bool wr_proxy_is_override_header(const char *name);

/* Either of those, or one that the proxy writes itself. A routes file may not set it. */
bool wr_proxy_is_own_header(const char *name);

#endif
