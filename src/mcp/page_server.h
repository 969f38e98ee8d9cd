/* An MCP server on a pair of descriptors, whose tools are those of a `browse` session. */
#ifndef WR_MCP_PAGE_SERVER_H
#define WR_MCP_PAGE_SERVER_H

#include "browse/session.h"

/*
 * Serves one client, a call at a time, until it leaves or the onlooker is interrupted. Each
 * `finish` ends a run, and the next call starts another on the same page. SIGPIPE must be ignored.
 */
int wr_mcp_serve_page(const struct wr_browse_settings *settings, int input, int output);

#endif
