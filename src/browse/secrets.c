/* Keeps the passwords that a caller types out of the ledger, the trace and later observations. */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/internal.h"

/* Striking a shorter one from every text would garble them, and give it away by the gaps. */
#define SHORTEST_STRUCK 4

#define HEX_DIGITS "0123456789ABCDEFabcdef"

bool wr_browse_mentions_password(const char *text)
{
	return strcasestr(text, "password") != NULL || strcasestr(text, "passphrase") != NULL;
}

static int remember(struct wr_browse *browse, const char *secret)
{
	if (secret == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < json_array_size(browse->secrets); i++) {
		if (wr_text_equal(json_string_value(json_array_get(browse->secrets, i)), secret))
			return WR_OK;
	}
	if (strlen(secret) >= SHORTEST_STRUCK &&
	    json_array_append_new(browse->secrets, json_string(secret)) != 0)
		return wr_no_memory();
	return WR_OK;
}

/* A copy with each text and number under a password's name hidden. Null if memory runs out. */
static json_t *hidden(const json_t *value, bool is_secret, struct wr_browse *browse)
{
	const char *text = json_string_value(value);
	const char *name;
	json_t *member;

	if (is_secret && json_is_number(value) &&
	    wr_json_canonical(&text, &browse->arena, value) != WR_OK)
		return NULL;
	if (is_secret && text != NULL)
		return remember(browse, text) == WR_OK ? json_string(WR_BROWSE_REDACTED) : NULL;

	json_t *copy = json_copy((json_t *)value);
	int failed = 0;

	for (size_t i = 0; i < json_array_size(value); i++)
		failed |= json_array_set_new(copy, i,
					     hidden(json_array_get(value, i), is_secret, browse));
	json_object_foreach ((json_t *)value, name, member)
		failed |= json_object_set_new(
			copy, name,
			hidden(member, is_secret || wr_browse_mentions_password(name), browse));
	if (failed == 0)
		return copy;
	json_decref(copy);
	return NULL;
}

int wr_secrets_hide(const json_t **out, struct wr_browse *browse, struct wr_arena *arena,
		    const json_t *args, bool value_is_secret)
{
	json_t *copy = wr_json_keep(arena, hidden(args, false, browse));

	*out = copy;
	if (copy == NULL ||
	    (value_is_secret &&
	     json_object_set_new(copy, "value", hidden(wr_json_get(args, "value"), true, browse))))
		return wr_no_memory();
	return WR_OK;
}

int wr_secrets_note_url(struct wr_browse *browse, const char *url)
{
	const char *user = url + strcspn(url, ":");

	user += strspn(user, ":/");

	const char *end = memrchr(user, '@', strcspn(user, "/?#"));
	const char *colon = end != NULL ? memchr(user, ':', (size_t)(end - user)) : NULL;

	if (colon == NULL)
		return WR_OK;
	return remember(browse,
			wr_arena_copy(&browse->arena, colon + 1, (size_t)(end - colon - 1)));
}

/* Null if memory runs out. */
static json_t *restored(json_t *granted, json_t *given)
{
	const char *text = json_string_value(granted);

	if (text != NULL && given != NULL && strstr(text, WR_BROWSE_REDACTED) != NULL)
		return given;
	return wr_secrets_restore(granted, given) == WR_OK ? granted : NULL;
}

int wr_secrets_restore(json_t *granted, const json_t *args)
{
	int failed = 0;
	const char *name;
	json_t *member;

	for (size_t i = 0; i < json_array_size(granted); i++)
		failed |= json_array_set(
			granted, i, restored(json_array_get(granted, i), json_array_get(args, i)));
	json_object_foreach (granted, name, member)
		failed |= json_object_set(granted, name,
					  restored(member, json_object_get(args, name)));
	return failed == 0 ? WR_OK : wr_no_memory();
}

/* How many bytes at the start of `text` spell this one, in a URL or out of one; or 0. */
static size_t spelling_length(const char *text, char byte)
{
	char escape[sizeof("%00")];

	if (*text == '%') {
		snprintf(escape, sizeof(escape), "%%%02X", (unsigned char)byte);
		if (strncasecmp(text, escape, strlen(escape)) == 0)
			return strlen(escape);
	}
	return *text == byte || (*text == '+' && byte == ' ');
}

/* How much of the start of `text` is the secret, or as much of it as came before a cut; or 0. */
static size_t secret_length(const char *text, const char *secret)
{
	size_t length = 0;
	size_t matched = 0;

	if (*text == *secret && wr_text_after(text, secret) != NULL)
		return strlen(secret);
	for (size_t more; secret[matched] != '\0' &&
			  (more = spelling_length(text + length, secret[matched])) > 0;
	     matched++)
		length += more;
	if (secret[matched] == '\0')
		return length;
	if (matched < SHORTEST_STRUCK)
		return 0;

	/* The cut may fall inside an escape. */
	size_t stub = text[length] == '%' ? 1 + strspn(text + length + 1, HEX_DIGITS) : 0;

	return wr_text_after(text + length + stub, "…") != NULL ? length + stub : 0;
}

static int strike_text(json_t *value, const char *secret, struct wr_arena *arena)
{
	struct wr_buffer struck = {.arena = arena};
	const char *rest = json_string_value(value);

	for (const char *at = rest; *at != '\0';) {
		size_t length = secret_length(at, secret);

		if (length > 0) {
			wr_buffer_add(&struck, rest, (size_t)(at - rest));
			wr_buffer_text(&struck, WR_BROWSE_REDACTED);
			rest = at + length;
		}
		at += length > 0 ? length : 1;
	}
	if (struck.length == 0 && !struck.failed)
		return WR_OK;
	wr_buffer_text(&struck, rest);
	return struck.failed || json_string_set(value, struck.data) != 0 ? wr_no_memory() : WR_OK;
}

/* The outcome is computed from these, and a password such as "changed" must not alter it. */
static bool is_our_own_word(const char *name)
{
	static const char *const names[] = {"tool", "ref", "result", "verdict", "decision", NULL};

	return wr_text_find(names, name) >= 0;
}

int wr_secrets_strike(json_t *value, const struct wr_browse *browse, struct wr_arena *arena)
{
	int status = WR_OK;
	const char *name;
	json_t *member;
	size_t count = json_is_string(value) ? json_array_size(browse->secrets) : 0;

	for (size_t i = 0; status == WR_OK && i < count; i++)
		status = strike_text(value, json_string_value(json_array_get(browse->secrets, i)),
				     arena);
	for (size_t i = 0; status == WR_OK && i < json_array_size(value); i++)
		status = wr_secrets_strike(json_array_get(value, i), browse, arena);
	json_object_foreach (value, name, member) {
		bool is_free_text = !is_our_own_word(name) || !json_is_string(member);

		if (status == WR_OK && is_free_text)
			status = wr_secrets_strike(member, browse, arena);
	}
	return status;
}
