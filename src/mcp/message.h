/*
 * JSON-RPC messages and MCP's vocabulary. "Legacy" is the revisions that open with `initialize`,
 * and "modern" is 2026-07-28. Builders return a new reference, or null if memory runs out, and
 * take over the `params` or `result` that they are given.
 */
#ifndef WR_MCP_MESSAGE_H
#define WR_MCP_MESSAGE_H

#include "base/json.h"
#include "base/text.h"

#define WR_MCP_MODERN "2026-07-28"
#define WR_MCP_NEWEST_LEGACY "2025-11-25"

#define WR_MCP_META_REVISION "io.modelcontextprotocol/protocolVersion"
#define WR_MCP_META_CAPABILITIES "io.modelcontextprotocol/clientCapabilities"
#define WR_MCP_META_CLIENT "io.modelcontextprotocol/clientInfo"
#define WR_MCP_META_SERVER "io.modelcontextprotocol/serverInfo"
#define WR_MCP_META_LOG_LEVEL "io.modelcontextprotocol/logLevel"
#define WR_MCP_META_SUBSCRIPTION "io.modelcontextprotocol/subscriptionId"

#define WR_MCP_CLIENT_MESSAGE_LIMIT (8 * 1024 * 1024)
#define WR_MCP_UPSTREAM_MESSAGE_LIMIT (32 * 1024 * 1024)

enum wr_mcp_code {
	WR_MCP_PARSE_ERROR = -32700,
	WR_MCP_INVALID_REQUEST = -32600,
	WR_MCP_UNKNOWN_METHOD = -32601,
	WR_MCP_INVALID_PARAMS = -32602,
	WR_MCP_INTERNAL_ERROR = -32603,
	WR_MCP_LEGACY_NO_RESOURCE = -32002,
	WR_MCP_HEADER_MISMATCH = -32020,
	WR_MCP_MISSING_CAPABILITY = -32021,
	WR_MCP_UNSUPPORTED_REVISION = -32022,
};

/* From least to most severe, and null-terminated. */
extern const char *const wr_mcp_log_levels[];

bool wr_mcp_is_legacy_revision(const char *revision);

/* As against a notification or a response. */
bool wr_mcp_is_request(const json_t *message);

/* A null `id` makes a notification. */
json_t *wr_mcp_request(const json_t *id, const char *method, json_t *params);

/* Responses. They have a null id until wr_mcp_address() gives them one. */
json_t *wr_mcp_result(json_t *result);
json_t *wr_mcp_error(int code, const char *format, ...) WR_PRINTF(2, 3);
json_t *wr_mcp_with_data(json_t *error, json_t *data);
json_t *wr_mcp_address(json_t *response, const json_t *id);

/* This thread's error message, as an internal error. */
json_t *wr_mcp_failure(void);

/* A response with only the result or the error of another, which could also hold a method. */
json_t *wr_mcp_copy_response(const json_t *response);

/* A new object with those members of `object` that a null-terminated list names. */
json_t *wr_mcp_pick(const json_t *object, const char *const *names);

/* The `_meta` of params or a result: null if there is none, or else made if there is none. */
json_t *wr_mcp_meta(const json_t *holder);
json_t *wr_mcp_ensure_meta(json_t *holder);

int wr_mcp_error_code(const json_t *response);

/* The client capability that a server's request needs. Null for a request that is not passed on. */
const char *wr_mcp_capability_for(const char *method);

/* Those of a client's capabilities that work through the gateway. */
json_t *wr_mcp_passable_capabilities(const json_t *capabilities);

#endif
