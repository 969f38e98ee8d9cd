#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#define LONGEST_SUGGESTION 64

bool wr_text_equal(const char *left, const char *right)
{
	if (left == NULL || right == NULL)
		return left == right;
	return strcmp(left, right) == 0;
}

char wr_text_upper(char character)
{
	if (character >= 'a' && character <= 'z')
		return (char)(character - 'a' + 'A');
	return character;
}

bool wr_text_is_digit(char character)
{
	return character >= '0' && character <= '9';
}

bool wr_text_is_space(char character)
{
	return character == ' ' || character == '\t' || character == '\n' || character == '\r';
}

bool wr_text_equal_folded(const char *left, const char *right)
{
	while (*left != '\0' && wr_text_upper(*left) == wr_text_upper(*right)) {
		left++;
		right++;
	}
	return *left == '\0' && *right == '\0';
}

/* Takes one character, and gives the same code for each of its cases. */
static utf8proc_int32_t take_caseless(const char **text)
{
	utf8proc_int32_t code = (unsigned char)**text;

	if (code < 0x80) {
		++*text;
		return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
	}

	utf8proc_ssize_t width = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);

	*text += width > 0 ? width : 1;
	return utf8proc_tolower(utf8proc_toupper(code));
}

const char *wr_text_after_caseless(const char *text, const char *prefix)
{
	while (*prefix != '\0') {
		if (*text == '\0' || take_caseless(&text) != take_caseless(&prefix))
			return NULL;
	}
	return text;
}

bool wr_text_equal_caseless(const char *left, const char *right)
{
	const char *rest = wr_text_after_caseless(left, right);

	return rest != NULL && *rest == '\0';
}

const char *wr_text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

size_t wr_text_valid_length(const char *text, size_t length)
{
	size_t valid = 0;

	while (valid < length) {
		if (text[valid] != '\0' && (unsigned char)text[valid] < 0x80) {
			valid++;
			continue;
		}

		utf8proc_int32_t code = 0;
		utf8proc_ssize_t width =
			utf8proc_iterate((const utf8proc_uint8_t *)text + valid,
					 (utf8proc_ssize_t)(length - valid), &code);

		if (width <= 0 || code == 0)
			break;
		valid += (size_t)width;
	}
	return valid;
}

size_t wr_text_line_at(const char *text, size_t offset)
{
	size_t line = 1;

	for (size_t i = 0; i < offset; i++)
		line += text[i] == '\n';
	return line;
}

const char *wr_text_trim(size_t *length, const char *text)
{
	while (wr_text_is_space(*text))
		text++;
	*length = strlen(text);
	while (*length > 0 && wr_text_is_space(text[*length - 1]))
		--*length;
	return text;
}

const char *wr_text_line(const char *text, size_t line)
{
	for (; text != NULL && line > 1; line--) {
		text = strchr(text, '\n');
		text = text == NULL ? NULL : text + 1;
	}
	return line == 0 ? NULL : text;
}

bool wr_text_to_count(int64_t *out, const char *text)
{
	int64_t value = 0;

	if (text[0] == '\0' || (text[0] == '0' && text[1] != '\0'))
		return false;
	for (; *text != '\0'; text++) {
		if (!wr_text_is_digit(*text) || value > (INT64_MAX - (*text - '0')) / 10)
			return false;
		value = value * 10 + (*text - '0');
	}
	*out = value;
	return true;
}

bool wr_text_matches(const char *pattern, const char *text)
{
	const char *end = text + strlen(text);
	size_t length = strcspn(pattern, "*");

	if (pattern[length] == '\0')
		return strcmp(pattern, text) == 0;
	if (strncmp(pattern, text, length) != 0)
		return false;

	/* The leftmost place for each middle piece leaves the most room for those after it. */
	for (;;) {
		text += length;
		pattern += length + 1;
		length = strcspn(pattern, "*");
		if (pattern[length] == '\0')
			return (size_t)(end - text) >= length && strcmp(end - length, pattern) == 0;
		text = memmem(text, (size_t)(end - text), pattern, length);
		if (text == NULL)
			return false;
	}
}

bool wr_character_is_visible(int32_t code)
{
	utf8proc_category_t category = utf8proc_category(code);

	return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
	       category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP;
}

int wr_text_find(const char *const *words, const char *word)
{
	for (int i = 0; words[i] != NULL; i++) {
		if (wr_text_equal_folded(words[i], word))
			return i;
	}
	return -1;
}

static size_t smaller(size_t left, size_t right)
{
	return left < right ? left : right;
}

/* Insertions, deletions, changes and swaps of neighbours, with case ignored. */
static size_t edit_distance(const char *left, size_t rows, const char *right, size_t columns)
{
	unsigned char cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};

	for (size_t i = 0; i <= rows; i++)
		cost[i][0] = (unsigned char)i;
	for (size_t j = 0; j <= columns; j++)
		cost[0][j] = (unsigned char)j;

	for (size_t i = 1; i <= rows; i++) {
		for (size_t j = 1; j <= columns; j++) {
			bool same = wr_text_upper(left[i - 1]) == wr_text_upper(right[j - 1]);
			bool swapped = i > 1 && j > 1 && left[i - 1] == right[j - 2] &&
				       left[i - 2] == right[j - 1];
			size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;

			best = smaller(best, cost[i - 1][j - 1] + (same ? 0U : 1U));
			if (swapped)
				best = smaller(best, cost[i - 2][j - 2] + 1U);
			cost[i][j] = (unsigned char)best;
		}
	}
	return cost[rows][columns];
}

/* "args" and "arguments" are far apart, but one abbreviates the other. */
static bool abbreviates(const char *shorter, const char *longer)
{
	if (strlen(shorter) < 3 || strncmp(shorter, longer, 3) != 0)
		return false;
	for (; *longer != '\0'; longer++) {
		if (*shorter == *longer)
			shorter++;
	}
	return *shorter == '\0';
}

void wr_suggestion_consider(struct wr_suggestion *suggestion, const char *candidate)
{
	const char *typed = suggestion->typed;
	size_t typed_length = strnlen(typed, LONGEST_SUGGESTION + 1);
	size_t length = strnlen(candidate, LONGEST_SUGGESTION + 1);

	if (typed_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION)
		return;

	size_t distance = edit_distance(typed, typed_length, candidate, length);
	bool close = distance <= (typed_length + 2) / 3 || abbreviates(candidate, typed) ||
		     abbreviates(typed, candidate);

	if (close && (suggestion->best == NULL || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

void wr_suggestion_consider_all(struct wr_suggestion *suggestion, const char *const *words)
{
	for (; *words != NULL; words++)
		wr_suggestion_consider(suggestion, *words);
}

const char *wr_suggestion_text(struct wr_suggestion *suggestion)
{
	if (suggestion->best == NULL)
		return "";
	snprintf(suggestion->text, sizeof(suggestion->text), "; did you mean \"%s\"?",
		 suggestion->best);
	return suggestion->text;
}

const char *wr_text_choices(char *out, size_t size, const char *const *words)
{
	size_t used = 0;

	out[0] = '\0';
	for (size_t i = 0; words[i] != NULL && used < size; i++) {
		const char *separator = words[i + 1] == NULL ? " or " : ", ";

		used += (size_t)snprintf(out + used, size - used, "%s%s", i ? separator : "",
					 words[i]);
	}
	return out;
}
