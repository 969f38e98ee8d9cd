/* Spelling text so that a terminal neither acts on it nor hides it. Nothing here allocates. */
#ifndef WR_CLI_INERT_H
#define WR_CLI_INERT_H

#include <stddef.h>

#define CLI_SPELLING_SIZE 16

/* How many bytes at the start are printable ASCII, which needs no spelling. */
size_t cli_plain_length(const char *text, size_t length);

/*
 * Spells the first character, and returns its length. It stays as it is if it is visible or in
 * `kept`. Any other becomes \uXXXX, which means the same inside JSON.
 */
size_t cli_spell(char out[CLI_SPELLING_SIZE], const char *text, size_t length, const char *kept);

#endif
