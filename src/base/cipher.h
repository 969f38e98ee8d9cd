/* AES-256-GCM, for keys that each encrypt one message and so need no nonce. */
#ifndef WR_BASE_CIPHER_H
#define WR_BASE_CIPHER_H

#include "base/crypto.h"

#define WR_CIPHER_OVERHEAD 16

/* `out` gets `length` + WR_CIPHER_OVERHEAD bytes. Never use the key for another message. */
void wr_encrypt_once(unsigned char *out, const struct wr_hash *key, const void *message,
		     int length);

/* The reverse, where `length` is still the message's. WR_REFUSED for a wrong key or any change. */
int wr_decrypt(void *out, const struct wr_hash *key, const unsigned char *encrypted, int length);

#endif
