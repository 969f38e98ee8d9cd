#include "base/crypto.h"

#include <errno.h>
#include <nettle/hkdf.h>
#include <nettle/hmac.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"

struct wr_mac {
	struct hmac_sha256_ctx context; /* each digest leaves it ready for the next message */
};

struct wr_private_key {
	unsigned char bytes[crypto_sign_ed25519_SECRETKEYBYTES];
};

void wr_sha256(struct wr_hash *out, const void *prefix, size_t prefix_length, const void *bytes,
	       size_t length)
{
	struct sha256_ctx context;

	sha256_init(&context);
	if (prefix_length > 0)
		sha256_update(&context, prefix_length, prefix);
	if (length > 0)
		sha256_update(&context, length, bytes);
	sha256_digest(&context, WR_HASH_SIZE, out->bytes);
}

const char *wr_sha256_hex(char out[WR_HASH_HEX_SIZE], const char *text)
{
	struct wr_hash hash;

	wr_sha256(&hash, NULL, 0, text, strlen(text));
	return wr_hex_encode(out, hash.bytes, WR_HASH_SIZE);
}

bool wr_secret_equal(const void *left, const void *right, size_t length)
{
	return sodium_memcmp(left, right, length) == 0;
}

bool wr_hash_equal(const struct wr_hash *left, const struct wr_hash *right)
{
	return wr_secret_equal(left->bytes, right->bytes, WR_HASH_SIZE);
}

int wr_random(void *out, size_t length)
{
	if (getentropy(out, length) != 0)
		return wr_fail(WR_UNAVAILABLE, "there are no random bytes: %s", strerror(errno));
	return WR_OK;
}

void wr_wipe(void *secret, size_t length)
{
	sodium_memzero(secret, length);
}

static void add_to_mac(void *context, size_t length, const uint8_t *bytes)
{
	hmac_sha256_update(context, length, bytes);
}

static void finish_mac(void *context, size_t length, uint8_t *out)
{
	hmac_sha256_digest(context, length, out);
}

void wr_derive_key(struct wr_hash *out, const struct wr_hash *secret, const char *salt,
		   const char *purpose)
{
	struct hmac_sha256_ctx context;
	struct wr_hash extracted;

	hmac_sha256_set_key(&context, strlen(salt), (const uint8_t *)salt);
	hkdf_extract(&context, add_to_mac, finish_mac, WR_HASH_SIZE, WR_HASH_SIZE, secret->bytes,
		     extracted.bytes);
	hmac_sha256_set_key(&context, WR_HASH_SIZE, extracted.bytes);
	hkdf_expand(&context, add_to_mac, finish_mac, WR_HASH_SIZE, strlen(purpose),
		    (const uint8_t *)purpose, WR_HASH_SIZE, out->bytes);
	wr_wipe(&extracted, sizeof(extracted));
	wr_wipe(&context, sizeof(context));
}

static void wipe_mac(void *mac)
{
	wr_wipe(mac, sizeof(struct wr_mac));
}

int wr_mac_new(struct wr_mac **out, struct wr_arena *arena, const struct wr_hash *key)
{
	*out = wr_arena_alloc(arena, sizeof(**out));
	if (*out == NULL || !wr_arena_defer(arena, wipe_mac, *out))
		return wr_no_memory();
	hmac_sha256_set_key(&(*out)->context, WR_HASH_SIZE, key->bytes);
	return WR_OK;
}

void wr_mac_text(struct wr_hash *out, struct wr_mac *mac, const char *label, const char *text)
{
	hmac_sha256_update(&mac->context, strlen(label) + 1, (const uint8_t *)label);
	hmac_sha256_update(&mac->context, strlen(text), (const uint8_t *)text);
	hmac_sha256_digest(&mac->context, WR_HASH_SIZE, out->bytes);
}

void wr_hmac(struct wr_hash *out, const void *key, size_t key_length, const char *message)
{
	struct hmac_sha256_ctx context;

	hmac_sha256_set_key(&context, key_length, key);
	hmac_sha256_update(&context, strlen(message), (const uint8_t *)message);
	hmac_sha256_digest(&context, WR_HASH_SIZE, out->bytes);
	wr_wipe(&context, sizeof(context));
}

static int start_sodium(void)
{
	return sodium_init() >= 0 ? WR_OK : wr_fail(WR_UNAVAILABLE, "libsodium could not start");
}

static void wipe_key(void *key)
{
	wr_wipe(key, sizeof(struct wr_private_key));
}

int wr_private_key_new(struct wr_private_key **out, unsigned char public_key[WR_PUBLIC_KEY_SIZE],
		       struct wr_arena *arena, const struct wr_hash *seed)
{
	*out = wr_arena_alloc(arena, sizeof(**out));
	if (*out == NULL || !wr_arena_defer(arena, wipe_key, *out))
		return wr_no_memory();

	int status = start_sodium();

	if (status == WR_OK)
		crypto_sign_ed25519_seed_keypair(public_key, (*out)->bytes, seed->bytes);
	return status;
}

void wr_sign(unsigned char signature[WR_SIGNATURE_SIZE], struct wr_private_key *key,
	     const void *message, size_t length)
{
	crypto_sign_ed25519_detached(signature, NULL, message, length, key->bytes);
}

int wr_check_signature(const unsigned char signature[WR_SIGNATURE_SIZE],
		       const unsigned char public_key[WR_PUBLIC_KEY_SIZE], const void *message,
		       size_t length)
{
	int status = start_sodium();

	if (status != WR_OK)
		return status;
	if (crypto_sign_ed25519_verify_detached(signature, message, length, public_key) != 0)
		return wr_fail(WR_REFUSED, "the signature is wrong");
	return WR_OK;
}
