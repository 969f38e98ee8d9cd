/* Who may reach the HTTP front. Whoever does acts as the gateway's actor. */
#include <string.h>

#include "base/crypto.h"
#include "mcp/front_http.h"

const char *wr_mcp_http_header(struct MHD_Connection *connection, const char *name)
{
	return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool has_token(struct MHD_Connection *connection, const char *token)
{
	const char *header = wr_mcp_http_header(connection, "Authorization");
	const char *given = header != NULL ? wr_text_after(header, "Bearer ") : NULL;
	struct wr_hash expected;
	struct wr_hash presented;

	if (given == NULL)
		return false;
	wr_sha256(&expected, "", 0, token, strlen(token));
	wr_sha256(&presented, "", 0, given, strlen(given));
	return wr_hash_equal(&expected, &presented);
}

unsigned wr_mcp_http_check_access(const struct wr_mcp_gateway *gateway,
				  struct MHD_Connection *connection)
{
	const char *token = gateway->options.token;
	const char *origin = wr_mcp_http_header(connection, "Origin");
	const char *host = wr_mcp_http_header(connection, "Host");

	if (origin != NULL && !wr_origin_is_loopback(origin))
		return wr_fail(MHD_HTTP_FORBIDDEN, "pages of this origin may not use the gateway");
	if (token != NULL && !has_token(connection, token))
		return wr_fail(MHD_HTTP_UNAUTHORIZED, "the gateway needs its bearer token");

	/* A page can have its own name resolve to loopback. */
	if (token == NULL && (host == NULL || !wr_origin_is_loopback(host)))
		return wr_fail(MHD_HTTP_FORBIDDEN, "the Host header must name loopback");
	return 0;
}
