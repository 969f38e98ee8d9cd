/* What the files of the Streamable HTTP front share. Each connection has a thread. */
#ifndef WR_MCP_FRONT_HTTP_H
#define WR_MCP_FRONT_HTTP_H

#include <microhttpd.h>

#include "mcp/internal.h"

/* http_access.c: 0, or the HTTP status to refuse a request with, and this thread's message. */
unsigned wr_mcp_http_check_access(const struct wr_mcp_gateway *gateway,
				  struct MHD_Connection *connection);
const char *wr_mcp_http_header(struct MHD_Connection *connection, const char *name);

/* http_reply.c: takes over `message`. It and `session_id` may be null. */
enum MHD_Result wr_mcp_http_reply(struct MHD_Connection *connection, unsigned status,
				  json_t *message, const char *session_id);

/*
 * Sends what comes through a mailbox: as JSON if a response is first, or else as events. A null
 * `outlet` stands for the session's own stream. It takes over the session and the outlet.
 */
enum MHD_Result wr_mcp_http_stream(struct MHD_Connection *connection,
				   struct wr_mcp_session *session, struct wr_mcp_mailbox *outlet);

#endif
