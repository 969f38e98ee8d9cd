#include "base/encoding.h"

#include <nettle/base64.h>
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

static void replace(char *text, char from, char to)
{
	while ((text = strchr(text, from)) != NULL)
		*text++ = to;
}

static size_t encoded_length(enum wr_base64 alphabet, size_t length)
{
	return alphabet == WR_BASE64_URL ? (length * 4 + 2) / 3 : (length + 2) / 3 * 4;
}

void wr_base64_encode(struct wr_buffer *out, enum wr_base64 alphabet, const void *bytes,
		      size_t length)
{
	size_t start = out->length;
	char *text = wr_buffer_grow(out, encoded_length(WR_BASE64, length));

	if (text == NULL || length == 0)
		return;
	base64_encode_raw(text, length, bytes);
	if (alphabet == WR_BASE64_URL) {
		replace(text, '+', '-');
		replace(text, '/', '_');
		wr_buffer_truncate(out, start + encoded_length(alphabet, length));
	}
}

int wr_base64_decode(struct wr_buffer *out, enum wr_base64 alphabet, const char *text,
		     size_t length)
{
	uint8_t *bytes = (uint8_t *)wr_buffer_grow(out, BASE64_DECODE_LENGTH(length));
	const char *padding = memchr(text, '=', length);
	size_t digits = padding != NULL ? (size_t)(padding - text) : length;
	struct base64_decode_ctx context;
	size_t count = 0;
	size_t none = 0;

	if (bytes == NULL)
		return wr_no_memory();
	(alphabet == WR_BASE64_URL ? base64url_decode_init : base64_decode_init)(&context);

	/* Nettle refuses stray bits when it meets the padding, so it is given that in any case. */
	bool is_sound = base64_decode_update(&context, &count, bytes, digits, text) &&
			base64_decode_update(&context, &none, bytes, (4 - digits % 4) % 4, "===") &&
			base64_decode_final(&context);

	/* It skips spaces, which would give one value many spellings. They show in the lengths. */
	if (!is_sound || digits != encoded_length(WR_BASE64_URL, count) ||
	    length != encoded_length(alphabet, count) ||
	    memcmp(text + digits, "==", length - digits) != 0)
		return wr_fail(WR_INVALID, "not base64");
	wr_buffer_truncate(out, count);
	return WR_OK;
}
