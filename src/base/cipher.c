#include "base/cipher.h"

#include <openssl/evp.h>

static const unsigned char nonce[12];

int wr_encrypt_once(unsigned char *out, const struct wr_hash *key, const void *message, int length)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	unsigned char *tag = out + length;
	int written = 0;
	bool done =
		context != NULL &&
		EVP_EncryptInit_ex2(context, EVP_aes_256_gcm(), key->bytes, nonce, NULL) == 1 &&
		EVP_EncryptUpdate(context, out, &written, message, length) == 1 &&
		EVP_EncryptFinal_ex(context, tag, &written) == 1 &&
		EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, WR_CIPHER_OVERHEAD, tag) == 1;

	EVP_CIPHER_CTX_free(context);
	return done ? WR_OK : wr_fail(WR_UNAVAILABLE, "OpenSSL could not encrypt");
}

int wr_decrypt(void *out, const struct wr_hash *key, const unsigned char *encrypted, int length)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	void *tag = (void *)(encrypted + length);
	int written = 0;
	bool done =
		context != NULL &&
		EVP_DecryptInit_ex2(context, EVP_aes_256_gcm(), key->bytes, nonce, NULL) == 1 &&
		EVP_DecryptUpdate(context, out, &written, encrypted, length) == 1 &&
		EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, WR_CIPHER_OVERHEAD, tag) == 1;
	bool is_genuine = done && EVP_DecryptFinal_ex(context, out, &written) == 1;

	EVP_CIPHER_CTX_free(context);
	if (!done)
		return wr_fail(WR_UNAVAILABLE, "OpenSSL could not decrypt");
	return is_genuine ? WR_OK : wr_fail(WR_REFUSED, "the message was altered");
}
