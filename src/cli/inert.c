#include "cli/inert.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

size_t cli_plain_length(const char *text, size_t length)
{
	size_t end = 0;

	while (end < length && text[end] >= ' ' && text[end] <= '~')
		end++;
	return end;
}

size_t cli_spell(char out[CLI_SPELLING_SIZE], const char *text, size_t length, const char *kept)
{
	utf8proc_int32_t code = 0;
	utf8proc_ssize_t width =
		utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, &code);

	if (width <= 0) {
		snprintf(out, CLI_SPELLING_SIZE, "\\ufffd");
		return 1;
	}
	if (wr_character_is_visible(code) || (code != 0 && strchr(kept, *text) != NULL))
		snprintf(out, CLI_SPELLING_SIZE, "%.*s", (int)width, text);
	else if (code <= 0xFFFF)
		snprintf(out, CLI_SPELLING_SIZE, "\\u%04x", (unsigned)code);
	else
		snprintf(out, CLI_SPELLING_SIZE, "\\u%04x\\u%04x", 0xD7C0U + ((unsigned)code >> 10),
			 0xDC00U + ((unsigned)code & 0x3FFU));
	return (size_t)width;
}
