/* What RFC 9112, sections 5.1, 5.2 and 6.3, has a server refuse, and libmicrohttpd 0.9.75 takes. */
#include "http/framing.h"

#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "http/header_count.h"

/*
 * The library joins a folded line to the header's name, where it belongs to the value. It copies
 * the name to do so, and only then does a name lie beyond its value.
 */
static enum MHD_Result find_malformed(void *is_found, enum MHD_ValueKind kind, const char *name,
				      const char *value)
{
	(void)kind;
	if (strpbrk(name, " \t") != NULL || (uintptr_t)name > (uintptr_t)value)
		*(bool *)is_found = true;
	return MHD_YES;
}

int wr_framing_check(struct MHD_Connection *connection)
{
	const char *coding = MHD_lookup_connection_value(connection, MHD_HEADER_KIND,
							 MHD_HTTP_HEADER_TRANSFER_ENCODING);
	int lengths = wr_header_count(connection, MHD_HTTP_HEADER_CONTENT_LENGTH) +
		      wr_header_count(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING);
	bool is_malformed = false;

	MHD_get_connection_values(connection, MHD_HEADER_KIND, find_malformed, &is_malformed);
	if (is_malformed)
		return wr_fail(WR_INVALID,
			       "send each header on one line, with no space in its name");
	if (lengths > 1 || (coding != NULL && !wr_text_equal_folded(coding, "chunked")))
		return wr_fail(WR_INVALID,
			       "send one Content-Length, or else `Transfer-Encoding: chunked`");
	return WR_OK;
}
