#include "proxy/headers.h"

#include <string.h>

#include "base/text.h"

bool wr_proxy_has_name(const struct wr_texts *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++) {
		if (wr_text_equal_caseless(names->items[i], name))
			return true;
	}
	return false;
}

bool wr_proxy_is_header_name(const char *text)
{
	return text[0] != '\0' && text[strspn(text, WR_PROXY_NAME_CHARACTERS)] == '\0';
}

bool wr_proxy_is_header_value(const char *text)
{
	size_t length = 0;

	while (text[length] >= ' ' && text[length] <= '~')
		length++;
	return length > 0 && text[length] == '\0' && text[0] != ' ' && text[length - 1] != ' ';
}

bool wr_proxy_is_hop_header(const char *name)
{
	static const char *const names[] = {
		"Connection",     "Keep-Alive",        "TE",
		"Trailer",        "Transfer-Encoding", "Upgrade",
		"Content-Length", "Content-Encoding",  NULL,
	};

	return wr_text_find(names, name) >= 0 || wr_text_after_caseless(name, "Proxy-") != NULL ||
	       wr_text_after_caseless(name, "Warrant-") != NULL;
}

bool wr_proxy_is_override_header(const char *name)
{
	static const char *const names[] = {
		"X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override",
		"X-Original-URL",         "X-Rewrite-URL", NULL,
	};

	return wr_text_find(names, name) >= 0;
}

bool wr_proxy_is_own_header(const char *name)
{
	static const char *const names[] = {
		"Host",  "Content-Type",    "Expect", "Accept-Encoding",
		"Range", "Idempotency-Key", NULL,
	};

	return wr_text_find(names, name) >= 0 || wr_proxy_is_hop_header(name) ||
	       wr_proxy_is_override_header(name);
}
