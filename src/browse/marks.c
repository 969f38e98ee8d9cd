#include "browse/marks.h"

#include <ctype.h>

#define LONGEST_MARK 100

/* A model reads through spaces, case and characters that cannot be seen. */
static bool starts_a_mark(const char *text)
{
	const char *wanted = "pagedata";

	if (text[0] != '<')
		return false;
	for (size_t i = 1; *wanted != '\0' && i < LONGEST_MARK && text[i] != '\0'; i++) {
		if (isalnum((unsigned char)text[i]) && tolower((unsigned char)text[i]) != *wanted++)
			return false;
	}
	return *wanted == '\0';
}

void wr_marks_add_byte(struct wr_buffer *out, const char *text)
{
	if (starts_a_mark(text))
		wr_buffer_text(out, "‹");
	else
		wr_buffer_char(out, *text);
}

void wr_marks_enclose(struct wr_buffer *out, const char *lines)
{
	char last = '\n';

	wr_buffer_text(out, WR_MARK_OPENING);
	for (; lines != NULL && *lines != '\0'; last = *lines++)
		wr_marks_add_byte(out, lines);
	wr_buffer_text(out, last == '\n' ? WR_MARK_CLOSING : "\n" WR_MARK_CLOSING);
}
