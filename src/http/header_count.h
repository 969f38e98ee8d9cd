/* Finding a request's header that is given more than once. */
#ifndef WR_HTTP_HEADER_COUNT_H
#define WR_HTTP_HEADER_COUNT_H

#include <microhttpd.h>

/* How many of the request's headers have this name, in any letter case. */
int wr_header_count(struct MHD_Connection *connection, const char *name);

#endif
