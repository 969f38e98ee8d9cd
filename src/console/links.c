#include "console/links.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/file_write.h"
#include "base/json_write.h"
#include "console/passes.h"

#define MARKER "%s/sign-in" /* an empty file, from the first link on */
#define MARK "first link"   /* the same in a database */
#define TOKEN_BYTES 24
#define MOST_BYTES 1024

static const char *file_of(struct wr_arena *arena, const char *state, const char *token)
{
	char digest[WR_HASH_HEX_SIZE];

	return wr_arena_printf(arena, MARKER "-%s", state, wr_sha256_hex(digest, token));
}

bool wr_links_exist(struct wr_arena *arena, const struct wr_site *site)
{
	const char *marker = wr_arena_printf(arena, MARKER, site->folder);
	struct wr_pass mark;

	if (site->database != NULL)
		return wr_pass_get(&mark, site, WR_PASS_MARK, MARK, false) == WR_OK;
	return marker != NULL && access(marker, F_OK) == 0;
}

static int share(const struct wr_site *site, const char *tenant, const char *token)
{
	struct wr_pass link = {wr_time_now() + WR_LINK_LIFE};

	snprintf(link.holder.tenant, sizeof(link.holder.tenant), "%s", tenant);

	int status = wr_pass_put(site, WR_PASS_LINK, token, &link);

	return status == WR_OK ? wr_pass_put(site, WR_PASS_MARK, MARK, &(struct wr_pass){INT64_MAX})
			       : status;
}

static int save(struct wr_arena *arena, const char *state, const char *tenant, const char *token)
{
	const char *marker = wr_arena_printf(arena, MARKER, state);
	const char *path = file_of(arena, state, token);
	struct wr_buffer text = {.arena = arena};

	wr_buffer_char(&text, '{');
	wr_json_put_integer(&text, "expires", wr_time_now() + WR_LINK_LIFE);
	wr_json_put_text(&text, "tenant", tenant);
	wr_buffer_char(&text, '}');
	if (marker == NULL || path == NULL || text.failed)
		return wr_no_memory();

	int status = wr_file_replace(arena, path, text.data, WR_OWNER_ONLY);

	return status == WR_OK ? wr_file_replace(arena, marker, "", WR_OWNER_ONLY) : status;
}

int wr_link_make(const char **out, struct wr_arena *arena, const struct wr_site *site,
		 const char *tenant, const char *url)
{
	unsigned char secret[TOKEN_BYTES];
	char token[sizeof(WR_LINK_PREFIX) + 2 * TOKEN_BYTES] = WR_LINK_PREFIX;
	int status = wr_random(secret, sizeof(secret));

	if (status != WR_OK)
		return status;
	wr_hex_encode(token + strlen(WR_LINK_PREFIX), secret, sizeof(secret));

	/* A browser sends no fragment, so neither a proxy's log nor a link preview gets the token.
	 */
	*out = wr_arena_printf(arena, "%s/console/#/sign-in/%s", url, token);
	if (*out == NULL)
		return wr_no_memory();
	return site->database != NULL ? share(site, tenant, token)
				      : save(arena, site->folder, tenant, token);
}

static int spend_pass(char tenant[WR_TENANT_SIZE], const struct wr_site *site, const char *token)
{
	struct wr_pass link;
	int status = wr_pass_get(&link, site, WR_PASS_LINK, token, true);

	if (status == WR_OK)
		memcpy(tenant, link.holder.tenant, WR_TENANT_SIZE);
	return status;
}

static int spend_file(char tenant[WR_TENANT_SIZE], struct wr_arena *arena, const char *state,
		      const char *token)
{
	const char *path = file_of(arena, state, token);
	const char *text = NULL;
	json_t *link = NULL;

	if (path == NULL)
		return wr_no_memory();

	/* Of two requests, only one can remove the file. */
	if (wr_file_read_text(&text, arena, path, MOST_BYTES) == WR_OK && unlink(path) == 0 &&
	    wr_json_parse(&link, arena, text, strlen(text)) == WR_OK &&
	    wr_time_now() < wr_json_integer(link, "expires", 0) &&
	    wr_json_text(link, "tenant") != NULL) {
		snprintf(tenant, WR_TENANT_SIZE, "%s", wr_json_text(link, "tenant"));
		return WR_OK;
	}
	return WR_NOT_FOUND;
}

int wr_link_spend(char tenant[WR_TENANT_SIZE], struct wr_arena *arena, const struct wr_site *site,
		  const char *token)
{
	int status = site->database != NULL ? spend_pass(tenant, site, token)
					    : spend_file(tenant, arena, site->folder, token);

	if (status != WR_NOT_FOUND)
		return status;
	return wr_fail(
		WR_UNAUTHENTICATED,
		"the link was already used, or has expired; `warrant console` makes another");
}
