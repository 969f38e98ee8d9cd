/*
 * Base64, for encoding.h. A warrant is encoded twice over, so this is on the path of each decision
 * and redemption. The libraries' decoders are slower, and forgive spaces or stray bits, which would
 * give one warrant many spellings.
 */
#include <pthread.h>
#include <string.h>

#include "base/encoding.h"

#define DIGITS 64
#define LETTERS_AND_NUMBERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const char alphabets[][DIGITS + 1] = {
	[WR_BASE64] = LETTERS_AND_NUMBERS "+/",
	[WR_BASE64_URL] = LETTERS_AND_NUMBERS "-_",
};

static struct tables {
	char pairs[DIGITS * DIGITS][2]; /* the two digits for each twelve bits */
	signed char values[256];        /* of each character; -1 if it is no digit */
} all_tables[WR_COUNT(alphabets)];

static void fill_tables(void)
{
	for (size_t which = 0; which < WR_COUNT(alphabets); which++) {
		struct tables *tables = &all_tables[which];
		const char *digits = alphabets[which];

		for (size_t bits = 0; bits < WR_COUNT(tables->pairs); bits++) {
			tables->pairs[bits][0] = digits[bits / DIGITS];
			tables->pairs[bits][1] = digits[bits % DIGITS];
		}
		memset(tables->values, -1, sizeof(tables->values));
		for (signed char value = 0; value < DIGITS; value++)
			tables->values[(unsigned char)digits[value]] = value;
	}
}

static const struct tables *tables_for(enum wr_base64 alphabet)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, fill_tables);
	return &all_tables[alphabet];
}

static size_t encoded_length(enum wr_base64 alphabet, size_t length)
{
	return alphabet == WR_BASE64_URL ? (length * 4 + 2) / 3 : (length + 2) / 3 * 4;
}

static inline void encode_group(char out[4], const struct tables *tables,
				const unsigned char bytes[3])
{
	unsigned bits = (unsigned)bytes[0] << 16 | (unsigned)bytes[1] << 8 | bytes[2];

	memcpy(out, tables->pairs[bits >> 12], 2);
	memcpy(out + 2, tables->pairs[bits & 0xFFF], 2);
}

/* The last one or two bytes, padded. */
static void encode_rest(char out[4], const struct tables *tables, const unsigned char *bytes,
			size_t length)
{
	unsigned char group[3] = {0};

	memcpy(group, bytes, length);
	encode_group(out, tables, group);
	memset(out + length + 1, '=', 3 - length);
}

void wr_base64_encode(struct wr_buffer *out, enum wr_base64 alphabet, const void *bytes,
		      size_t length)
{
	const struct tables *tables = tables_for(alphabet);
	const unsigned char *next = bytes;
	size_t end = out->length + encoded_length(alphabet, length);
	char *text = wr_buffer_grow(out, encoded_length(WR_BASE64, length));

	if (text == NULL)
		return;
	for (; length >= 3; length -= 3, next += 3, text += 4)
		encode_group(text, tables, next);
	if (length > 0)
		encode_rest(text, tables, next, length);
	wr_buffer_truncate(out, end);
}

/* Negative if any of the four characters is no digit. */
static inline int decode_group(unsigned char out[3], const struct tables *tables,
			       const char text[4])
{
	int first = (int)tables->values[(unsigned char)text[0]];
	int second = (int)tables->values[(unsigned char)text[1]];
	int third = (int)tables->values[(unsigned char)text[2]];
	int fourth = (int)tables->values[(unsigned char)text[3]];
	int bits = ((first * DIGITS + second) * DIGITS + third) * DIGITS + fourth;

	out[0] = (unsigned char)((unsigned)bits >> 16);
	out[1] = (unsigned char)((unsigned)bits >> 8);
	out[2] = (unsigned char)bits;
	return first | second | third | fourth;
}

/* The `length` characters that stand for the last `count` bytes must be how those are written. */
static bool decode_rest(unsigned char out[3], size_t count, const struct tables *tables,
			const char *text, size_t length)
{
	char group[4] = {'A', 'A', 'A', 'A'};

	memcpy(group, text, count + 1);
	decode_group(out, tables, group);
	encode_rest(group, tables, out, count);
	return memcmp(group, text, length) == 0;
}

int wr_base64_decode(struct wr_buffer *out, enum wr_base64 alphabet, const char *text,
		     size_t length)
{
	const struct tables *tables = tables_for(alphabet);
	size_t digits = length;
	int faults = 0;

	while (digits > 0 && text[digits - 1] == '=')
		digits--;

	size_t count = digits * 3 / 4;
	size_t groups = count / 3;
	unsigned char *bytes = (unsigned char *)wr_buffer_grow(out, (groups + 1) * 3);

	if (bytes == NULL)
		return wr_no_memory();
	if (length != encoded_length(alphabet, count))
		return wr_fail(WR_INVALID, "not base64");
	for (size_t i = 0; i < groups; i++, bytes += 3, text += 4)
		faults |= decode_group(bytes, tables, text);
	if (faults < 0 ||
	    (count % 3 > 0 && !decode_rest(bytes, count % 3, tables, text, length - groups * 4)))
		return wr_fail(WR_INVALID, "not base64");
	wr_buffer_truncate(out, count);
	return WR_OK;
}
