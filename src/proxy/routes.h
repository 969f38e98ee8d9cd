/* A routes file as a checked struct. Nothing changes it after loading, so threads may share it. */
#ifndef WR_PROXY_ROUTES_H
#define WR_PROXY_ROUTES_H

#include "base/crypto.h"
#include "policy/policy.h"

enum wr_proxy_body {
	WR_PROXY_JSON,
	WR_PROXY_FORM,
	WR_PROXY_NO_BODY,
};

/* By wr_proxy_body. Null for no body. */
extern const char *const wr_proxy_media_types[];

/* One segment of a route's path: `before`, then any {parameter}, then `after`. */
struct wr_proxy_segment {
	const char *before;
	const char *parameter; /* null if the segment is all literal */
	const char *after;
};

/* An argument that arrives as text and is proposed as a number or a boolean. */
struct wr_proxy_conversion {
	struct wr_path path;
	enum wr_type type;
};

struct wr_proxy_route {
	const char *method;
	const char *system; /* the proposal's `downstreamSystem`: the method, upstream and path */
	size_t line;
	struct wr_proxy_segment *segments;
	size_t segment_count;

	const char *tool;
	const char *target; /* with {arguments} to fill in; may be null */
	enum wr_proxy_body body;
	struct wr_texts no_effect; /* statuses, as text, that mean the request did nothing */

	/* Where arguments travel. Any other is in the body, or in the query if there is no body. */
	struct wr_texts parameters;
	struct wr_texts query;
	struct wr_texts header_arguments;
	struct wr_texts header_names; /* one for each of those */

	struct wr_texts lists; /* arguments written as `tag=a&tag=b` */
	struct wr_proxy_conversion *conversions;
	size_t conversion_count;
};

struct wr_proxy_caller {
	const char *actor;
	struct wr_hash token; /* its SHA-256 */
};

struct wr_proxy_routes {
	const char *upstream; /* with no slash at the end */
	const char *ca_file;
	bool is_direct; /* a proxy from the environment would see the credential, or miss loopback
			 */
	int64_t timeout;

	const char *credential_header; /* its name */
	struct wr_texts headers; /* "Name: value" for every request, the credential included */
	struct wr_texts header_names;
	struct wr_texts secrets; /* the credential, and any Basic encoding and password of it */

	struct wr_proxy_caller *callers;
	size_t caller_count;
	struct wr_proxy_route *routes;
	size_t route_count;
};

/* GET and HEAD, which have no body. `method` may be null. */
bool wr_proxy_method_only_reads(const char *method);

/* Reads the file and the secrets that it names. Messages start with "FILE:LINE: ". */
int wr_proxy_routes_load(struct wr_proxy_routes *out, struct wr_arena *arena, const char *path);

#endif
