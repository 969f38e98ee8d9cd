/* The few calls into Nettle, for hashes, and libsodium, for signatures. */
#ifndef WR_BASE_CRYPTO_H
#define WR_BASE_CRYPTO_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

#define WR_HASH_SIZE 32
#define WR_HASH_HEX_SIZE (2 * WR_HASH_SIZE + 1)
#define WR_PUBLIC_KEY_SIZE 32
#define WR_SIGNATURE_SIZE 64

struct wr_hash {
	unsigned char bytes[WR_HASH_SIZE];
};

/* SHA-256 of `prefix` followed by `bytes`. Either may be empty. */
void wr_sha256(struct wr_hash *out, const void *prefix, size_t prefix_length, const void *bytes,
	       size_t length);

/* The SHA-256 of a string, in hex. Returns `out`. */
const char *wr_sha256_hex(char out[WR_HASH_HEX_SIZE], const char *text);

/* Both take the same time wherever the bytes differ. */
bool wr_secret_equal(const void *left, const void *right, size_t length);
bool wr_hash_equal(const struct wr_hash *left, const struct wr_hash *right);

/* At most 256 bytes, from the kernel. */
int wr_random(void *out, size_t length);

/* Overwrites a secret in a way that the compiler keeps. */
void wr_wipe(void *secret, size_t length);

/* HKDF-SHA-256 (RFC 5869), giving a 32-byte key. */
void wr_derive_key(struct wr_hash *out, const struct wr_hash *secret, const char *salt,
		   const char *purpose);

/* An HMAC-SHA-256 key. The arena owns it, and one thread uses it at a time. */
struct wr_mac;

int wr_mac_new(struct wr_mac **out, struct wr_arena *arena, const struct wr_hash *key);

/* The HMAC of `label`, a NUL and `text`. */
void wr_mac_text(struct wr_hash *out, struct wr_mac *mac, const char *label, const char *text);

/* HMAC-SHA-256 (RFC 2104) under a key of any length, for protocols that fix the message. */
void wr_hmac(struct wr_hash *out, const void *key, size_t key_length, const char *message);

/* An Ed25519 private key. The arena owns it. */
struct wr_private_key;

int wr_private_key_new(struct wr_private_key **out, unsigned char public_key[WR_PUBLIC_KEY_SIZE],
		       struct wr_arena *arena, const struct wr_hash *seed);
void wr_sign(unsigned char signature[WR_SIGNATURE_SIZE], struct wr_private_key *key,
	     const void *message, size_t length);

/* WR_OK for a good signature and WR_REFUSED for a bad one. */
int wr_check_signature(const unsigned char signature[WR_SIGNATURE_SIZE],
		       const unsigned char public_key[WR_PUBLIC_KEY_SIZE], const void *message,
		       size_t length);

#endif
