/* Keeps the passwords that a caller types out of the ledger, the trace and later observations. */
#include <string.h>

#include "base/text.h"
#include "browse/internal.h"

/* Striking a shorter one from every text would garble them, and give it away by the gaps. */
#define SHORTEST_STRUCK 4

static bool names_a_password(const char *name)
{
	return strcasestr(name, "password") != NULL || strcasestr(name, "passphrase") != NULL;
}

static int hide_one(json_t *value, struct wr_browse *browse)
{
	const char *secret = json_string_value(value);
	int status = WR_OK;

	if (strlen(secret) >= SHORTEST_STRUCK && !wr_texts_contain(&browse->secrets, secret))
		status = wr_texts_add(&browse->secrets, &browse->arena,
				      wr_arena_string(&browse->arena, secret));
	if (status == WR_OK && json_string_set(value, WR_BROWSE_REDACTED) != 0)
		return wr_no_memory();
	return status;
}

static int hide_within(json_t *value, struct wr_browse *browse)
{
	int status = WR_OK;
	const char *name;
	json_t *member;

	for (size_t i = 0; status == WR_OK && i < json_array_size(value); i++)
		status = hide_within(json_array_get(value, i), browse);
	json_object_foreach (value, name, member) {
		if (status == WR_OK)
			status = json_is_string(member) && names_a_password(name)
					 ? hide_one(member, browse)
					 : hide_within(member, browse);
	}
	return status;
}

int wr_secrets_hide(const json_t **out, struct wr_browse *browse, struct wr_arena *arena,
		    const json_t *args, bool value_is_secret)
{
	json_t *copy = wr_json_keep(arena, json_deep_copy(args));

	*out = copy;
	if (copy == NULL)
		return wr_no_memory();
	if (value_is_secret)
		return hide_one(wr_json_get(copy, "value"), browse);
	return hide_within(copy, browse);
}

int wr_secrets_restore(json_t *granted, const json_t *args)
{
	int status = WR_OK;
	const char *name;
	json_t *member;

	if (wr_text_equal(json_string_value(granted), WR_BROWSE_REDACTED) && json_is_string(args))
		return json_string_set(granted, json_string_value(args)) == 0 ? WR_OK
									      : wr_no_memory();
	for (size_t i = 0; status == WR_OK && i < json_array_size(granted); i++)
		status = wr_secrets_restore(json_array_get(granted, i), json_array_get(args, i));
	json_object_foreach (granted, name, member) {
		if (status == WR_OK)
			status = wr_secrets_restore(member, json_object_get(args, name));
	}
	return status;
}

static int strike_text(json_t *value, const char *secret, struct wr_arena *arena)
{
	struct wr_buffer struck = {.arena = arena};
	const char *rest = json_string_value(value);

	for (const char *at; (at = strstr(rest, secret)) != NULL; rest = at + strlen(secret)) {
		wr_buffer_add(&struck, rest, (size_t)(at - rest));
		wr_buffer_text(&struck, WR_BROWSE_REDACTED);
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

	for (size_t i = 0; status == WR_OK && json_is_string(value) && i < browse->secrets.count;
	     i++)
		status = strike_text(value, browse->secrets.items[i], arena);
	for (size_t i = 0; status == WR_OK && i < json_array_size(value); i++)
		status = wr_secrets_strike(json_array_get(value, i), browse, arena);
	json_object_foreach (value, name, member) {
		bool is_free_text = !is_our_own_word(name) || !json_is_string(member);

		if (status == WR_OK && is_free_text)
			status = wr_secrets_strike(member, browse, arena);
	}
	return status;
}
