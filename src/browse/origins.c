#include "browse/origins.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "net/http_client.h"

static int respell(const char **out, struct wr_arena *arena, const char *origin)
{
	char *copy = wr_arena_string(arena, origin);

	if (copy == NULL)
		return wr_no_memory();
	for (char *letter = copy; *letter != '\0'; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	if (wr_text_matches("*/", copy))
		*strrchr(copy, '/') = '\0';
	if (wr_text_matches("http://*:80", copy) || wr_text_matches("https://*:443", copy))
		*strrchr(copy, ':') = '\0';
	*out = copy;
	return WR_OK;
}

int wr_origin_of(const char **out, struct wr_arena *arena, const char *url)
{
	/* A browser reads a backslash as a slash and libcurl does not, so they would differ. */
	if (strcspn(url, "\\") < strcspn(url, "?#"))
		return wr_fail(WR_INVALID, "a URL has no backslash");

	int status = wr_url_origin(out, arena, url);

	return status == WR_OK ? respell(out, arena, *out) : status;
}

static bool is_of_the_web(const char *origin)
{
	return wr_text_matches("http://*", origin) || wr_text_matches("https://*", origin);
}

int wr_origin_pattern(const char **out, struct wr_arena *arena, const char *typed)
{
	int status = respell(out, arena, typed);

	if (status != WR_OK || strcmp(*out, "*") == 0)
		return status;
	if (!is_of_the_web(*out) || wr_text_matches("*://*/*", *out))
		return wr_fail(WR_INVALID,
			       "an origin is like https://example.com or "
			       "https://*.example.com, with no path; not \"%.80s\"",
			       typed);
	return WR_OK;
}

bool wr_origin_is_allowed(const struct wr_texts *patterns, const char *origin)
{
	if (origin == NULL || !is_of_the_web(origin))
		return false;
	for (size_t i = 0; i < patterns->count; i++) {
		if (wr_text_matches(patterns->items[i], origin))
			return true;
	}
	return patterns->count == 0;
}
