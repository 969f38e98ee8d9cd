/* The HTTP headers that mirror the body of a modern request. */
#ifndef WR_MCP_HEADERS_H
#define WR_MCP_HEADERS_H

#include "base/json.h"

bool wr_mcp_is_header_name(const char *name);

/* The name in lower case, in the arena. Null if memory runs out. */
const char *wr_mcp_header_key(struct wr_arena *arena, const char *name);

/* What Mcp-Name mirrors, or null if the method has no such header. */
const char *wr_mcp_mirrored_name(const char *method, const json_t *params);

/* A new object: for each argument that `schema` marks with x-mcp-header, its header's name and it.
 */
json_t *wr_mcp_mirrored_arguments(const json_t *schema, const json_t *arguments);

/* "Name: value" for text, a number or a boolean, in base64 if need be. Null if memory runs out. */
const char *wr_mcp_header_line(struct wr_arena *arena, const char *name, const json_t *value);

/* Whether a header's value, which may be null, stands for `value`. */
bool wr_mcp_header_matches(const char *header, const json_t *value);

#endif
