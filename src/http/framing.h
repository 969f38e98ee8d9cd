/* Whether a proxy in front could disagree with this server on where a request ends. */
#ifndef WR_HTTP_FRAMING_H
#define WR_HTTP_FRAMING_H

#include <microhttpd.h>

/* After WR_INVALID, answer before the body is read, which closes the connection. */
int wr_framing_check(struct MHD_Connection *connection);

#endif
