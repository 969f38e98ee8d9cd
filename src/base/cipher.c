#include "base/cipher.h"

#include <nettle/gcm.h>

static void start(struct gcm_aes256_ctx *context, const struct wr_hash *key)
{
	static const unsigned char nonce[GCM_IV_SIZE];

	gcm_aes256_set_key(context, key->bytes);
	gcm_aes256_set_iv(context, sizeof(nonce), nonce);
}

void wr_encrypt_once(unsigned char *out, const struct wr_hash *key, const void *message, int length)
{
	struct gcm_aes256_ctx context;

	start(&context, key);
	gcm_aes256_encrypt(&context, (size_t)length, out, message);
	gcm_aes256_digest(&context, WR_CIPHER_OVERHEAD, out + length);
	wr_wipe(&context, sizeof(context));
}

int wr_decrypt(void *out, const struct wr_hash *key, const unsigned char *encrypted, int length)
{
	struct gcm_aes256_ctx context;
	unsigned char tag[WR_CIPHER_OVERHEAD];

	start(&context, key);
	gcm_aes256_decrypt(&context, (size_t)length, out, encrypted);
	gcm_aes256_digest(&context, sizeof(tag), tag);
	wr_wipe(&context, sizeof(context));
	if (!wr_secret_equal(tag, encrypted + length, sizeof(tag)))
		return wr_fail(WR_REFUSED, "the message was altered");
	return WR_OK;
}
