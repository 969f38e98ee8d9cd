/* Telling a client where it stands against its key's rate and its tenant's quota. */
#ifndef WR_HTTP_RATE_HEADERS_H
#define WR_HTTP_RATE_HEADERS_H

#include <microhttpd.h>

#include "plane/call.h"

void wr_rate_headers_add(struct MHD_Response *response, const struct wr_call *call);

#endif
