#include "notify/signature.h"

#include <string.h>

#include "base/crypto.h"
#include "base/encoding.h"
#include "base/text.h"

#define SPACES " \t\r\n"
#define SHORTEST_KEY 24
#define LONGEST_KEY 64

static int malformed(void)
{
	return wr_fail(WR_INVALID,
		       "a secret is " WR_WEBHOOK_SECRET_PREFIX
		       " and %d to %d bytes in base64; make "
		       "one with `echo " WR_WEBHOOK_SECRET_PREFIX "$(openssl rand -base64 32)`",
		       SHORTEST_KEY, LONGEST_KEY);
}

static int add_secret(struct wr_webhook_secrets *secrets, struct wr_arena *arena, const char *text)
{
	const char *encoded = wr_text_after(text, WR_WEBHOOK_SECRET_PREFIX);
	struct wr_buffer key = {.arena = arena};

	if (secrets->count == WR_MOST_WEBHOOK_SECRETS)
		return wr_fail(WR_INVALID, "give at most %d secrets", WR_MOST_WEBHOOK_SECRETS);
	if (encoded == NULL)
		return malformed();

	int status = wr_base64_decode(&key, WR_BASE64, encoded, strcspn(encoded, SPACES));

	if (status == WR_NO_MEMORY)
		return status;
	if (status != WR_OK || key.length < SHORTEST_KEY || key.length > LONGEST_KEY)
		return malformed();
	secrets->keys[secrets->count++] = key;
	return WR_OK;
}

int wr_webhook_secrets_parse(struct wr_webhook_secrets *out, struct wr_arena *arena,
			     const char *text)
{
	int status;

	*out = (struct wr_webhook_secrets){0};
	text += strspn(text, SPACES);
	do {
		status = add_secret(out, arena, text);
		text += strcspn(text, SPACES);
		text += strspn(text, SPACES);
	} while (status == WR_OK && *text != '\0');
	return status;
}

int wr_webhook_sign(const char **out, struct wr_arena *arena,
		    const struct wr_webhook_secrets *secrets, const char *message_id,
		    int64_t unix_seconds, const char *body)
{
	const char *content =
		wr_arena_printf(arena, "%s.%lld.%s", message_id, (long long)unix_seconds, body);
	struct wr_buffer header = {.arena = arena};

	if (content == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < secrets->count; i++) {
		const struct wr_buffer *key = &secrets->keys[i];
		struct wr_hash mac;

		wr_hmac(&mac, key->data, key->length, content);
		wr_buffer_text(&header, i > 0 ? " v1," : "v1,");
		wr_base64_encode(&header, WR_BASE64, mac.bytes, sizeof(mac.bytes));
	}
	return wr_buffer_finish(out, &header);
}
