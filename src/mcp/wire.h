/* Messages as text. */
#ifndef WR_MCP_WIRE_H
#define WR_MCP_WIRE_H

#include "base/json.h"

/*
 * One line of ASCII, so that no reader can find a line break in it. Members keep their order, and
 * numbers are written as a warrant binds them.
 */
int wr_mcp_write(const char **out, struct wr_arena *arena, const json_t *message);

/*
 * A client's message, read as strictly as a proposal, into the arena. Returns null, or else a new
 * error response to send.
 */
json_t *wr_mcp_read_client(json_t **out, struct wr_arena *arena, const char *text, size_t length);

/* The same for what a wr_line_reader gives. An empty line is neither a message nor an error. */
json_t *wr_mcp_read_line(json_t **out, struct wr_arena *arena, const char *line, size_t length);

/* A new reference to whatever can be read, with U+0000 and huge numbers let through; or null. */
json_t *wr_mcp_read_loosely(const char *text, size_t length);

#endif
