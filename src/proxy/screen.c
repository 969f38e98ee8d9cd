/*
 * The caller's headers. None is forwarded, so most can be ignored. A request is refused if that
 * would make it mean something else than its caller meant.
 */
#include <string.h>
#include <strings.h>

#include "http/header_count.h"
#include "plane/idempotency.h"
#include "proxy/headers.h"
#include "proxy/internal.h"

const char *wr_relay_header(const struct wr_relay *relay, const char *name)
{
	return MHD_lookup_connection_value(relay->connection, MHD_HEADER_KIND, name);
}

static bool is_read(const struct wr_relay *relay, const char *name)
{
	static const char *const names[] = {
		"Authorization",   "Content-Type",     "Content-Encoding",
		"Idempotency-Key", "Warrant-Evidence", NULL,
	};

	return wr_text_find(names, name) >= 0 ||
	       wr_text_equal_folded(name, relay->proxy->options.routes->credential_header) ||
	       wr_proxy_has_name(&relay->route->header_names, name);
}

/* Without its condition, a write would go ahead where its caller wanted it to fail. */
static bool is_condition_on_write(const struct wr_relay *relay, const char *name)
{
	static const char *const names[] = {"If-Match", "If-None-Match", "If-Unmodified-Since",
					    NULL};

	return wr_text_find(names, name) >= 0 && !wr_proxy_method_only_reads(relay->route->method);
}

static int check_header(const struct wr_relay *relay, const char *name)
{
	if (!wr_proxy_is_header_name(name))
		return WR_OK;
	if (is_read(relay, name))
		return wr_header_count(relay->connection, name) == 1
			       ? WR_OK
			       : wr_fail(WR_INVALID, "the header %s is given twice", name);
	if (wr_proxy_is_override_header(name) || is_condition_on_write(relay, name))
		return wr_fail(WR_INVALID, "this route does not take the header %s", name);
	return WR_OK;
}

struct screening {
	const struct wr_relay *relay;
	int status;
};

static enum MHD_Result find_fault(void *context, enum MHD_ValueKind kind, const char *name,
				  const char *value)
{
	struct screening *screening = context;

	(void)kind;
	(void)value;
	screening->status = check_header(screening->relay, name);
	return screening->status == WR_OK ? MHD_YES : MHD_NO;
}

int wr_relay_check_headers(const struct wr_relay *relay)
{
	struct screening screening = {relay, WR_OK};

	MHD_get_connection_values(relay->connection, MHD_HEADER_KIND, find_fault, &screening);
	if (screening.status != WR_OK)
		return screening.status;
	return wr_idempotency_check_key(wr_relay_header(relay, "Idempotency-Key"));
}

/* Whether a Content-Type is `wanted`, with no parameter but a charset of UTF-8. */
static bool is_media_type(const char *text, const char *wanted)
{
	static const char *const charsets[] = {"charset=utf-8", "charset=\"utf-8\"", NULL};

	if (text == NULL || strncasecmp(text, wanted, strlen(wanted)) != 0)
		return false;
	text += strlen(wanted);
	text += strspn(text, " \t");
	if (text[0] != ';')
		return text[0] == '\0';
	return wr_text_find(charsets, text + 1 + strspn(text + 1, " \t")) >= 0;
}

int wr_relay_check_media_type(const struct wr_relay *relay)
{
	const char *coding = wr_relay_header(relay, MHD_HTTP_HEADER_CONTENT_ENCODING);
	const char *wanted = wr_proxy_media_types[relay->route->body];

	if (relay->body.length == 0)
		return WR_OK;
	if (wanted == NULL)
		return wr_fail(WR_INVALID, "this route takes no body");
	if (coding != NULL && !wr_text_equal_folded(coding, "identity"))
		return wr_fail(WR_INVALID, "the body may not be compressed");
	if (!is_media_type(wr_relay_header(relay, MHD_HTTP_HEADER_CONTENT_TYPE), wanted))
		return wr_fail(WR_INVALID, "this route takes `Content-Type: %s`, in UTF-8", wanted);
	return WR_OK;
}
