#include "base/encoding.h"

#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

char *wr_hex_encode(char *out, const void *bytes, size_t length)
{
	const unsigned char *in = bytes;

	for (size_t i = 0; i < length; i++) {
		out[2 * i] = hex_digits[in[i] >> 4];
		out[2 * i + 1] = hex_digits[in[i] & 0xF];
	}
	out[2 * length] = '\0';
	return out;
}

static int hex_value(char digit)
{
	return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

bool wr_hex_decode(void *out, size_t length, const char *text)
{
	unsigned char *bytes = out;

	if (strspn(text, hex_digits) != 2 * length || text[2 * length] != '\0')
		return false;
	for (size_t i = 0; i < length; i++)
		bytes[i] =
			(unsigned char)(hex_value(text[2 * i]) * 16 + hex_value(text[2 * i + 1]));
	return true;
}
