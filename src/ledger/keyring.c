#include "ledger/keyring.h"

#include <stdio.h>

#include "base/encoding.h"

static int derive_mac(struct wr_mac **out, struct wr_arena *arena, const struct wr_hash *secret,
		      const char *origin, const char *purpose)
{
	struct wr_hash key;

	wr_derive_key(&key, secret, origin, purpose);

	int status = wr_mac_new(out, arena, &key);

	wr_wipe(&key, sizeof(key));
	return status;
}

int wr_keyring_derive(struct wr_keyring *out, struct wr_arena *arena, const struct wr_hash *secret,
		      const char *origin)
{
	out->signer = (struct wr_signer){.verifier.name = wr_arena_string(arena, origin)};
	out->signer_number = 0;
	if (out->signer.verifier.name == NULL)
		return wr_no_memory();

	int status = derive_mac(&out->digests, arena, secret, origin, "digests");

	if (status == WR_OK)
		status = derive_mac(&out->secrets, arena, secret, origin, "secrets");
	return status;
}

int wr_keyring_signer(struct wr_signer *out, const struct wr_keyring *keyring,
		      struct wr_arena *arena, const struct wr_hash *secret, int64_t number)
{
	const char *origin = keyring->signer.verifier.name;
	struct wr_hash seed;
	char purpose[32];

	snprintf(purpose, sizeof(purpose), "signing/%lld", (long long)number);
	wr_derive_key(&seed, secret, origin, purpose);

	int status = wr_signer_new(out, arena, origin, &seed);

	wr_wipe(&seed, sizeof(seed));
	return status;
}

int wr_keyring_select(struct wr_keyring *keyring, const struct wr_hash *secret, int64_t number)
{
	struct wr_arena arena = {0};
	struct wr_signer signer;
	struct wr_signer predecessor = {0};

	if (number == keyring->signer_number)
		return WR_OK;

	int status = wr_keyring_signer(&signer, keyring, &arena, secret, number);

	if (status == WR_OK && number > WR_FIRST_KEY)
		status = wr_keyring_signer(&predecessor, keyring, &arena, secret, number - 1);
	if (status != WR_OK) {
		wr_arena_free(&arena);
		return status;
	}
	wr_arena_free(&keyring->signer_arena);
	keyring->signer = signer;
	keyring->predecessor = predecessor;
	keyring->signer_number = number;
	keyring->signer_arena = arena;
	return WR_OK;
}

void wr_keyring_free(struct wr_keyring *keyring)
{
	wr_arena_free(&keyring->signer_arena);
}

int wr_keyring_digest(const char **out, struct wr_keyring *keyring, struct wr_arena *arena,
		      const char *label, const char *text)
{
	struct wr_hash hash;

	*out = NULL;
	if (text == NULL)
		return WR_OK;

	char *hex = wr_arena_alloc(arena, 2 * WR_DIGEST_SIZE + 1);

	if (hex == NULL)
		return wr_no_memory();
	wr_mac_text(&hash, keyring->digests, label, text);
	*out = wr_hex_encode(hex, hash.bytes, WR_DIGEST_SIZE);
	return WR_OK;
}

void wr_keyring_secret(struct wr_hash *out, struct wr_keyring *keyring, const char *label,
		       int64_t index, int64_t time)
{
	char room[48]; /* for any two numbers, so the buffer needs no arena */
	struct wr_buffer place = {.data = room, .capacity = sizeof(room)};

	/* The time keeps a rolled-back ledger from repeating a secret at the same index. */
	wr_buffer_integer(&place, index);
	wr_buffer_char(&place, '@');
	wr_buffer_integer(&place, time);
	wr_mac_text(out, keyring->secrets, label, place.data);
}
