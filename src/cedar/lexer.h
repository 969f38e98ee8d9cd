/* Internal. Splits text into tokens. It allocates nothing, so a copy of it can look ahead. */
#ifndef WR_CEDAR_LEXER_H
#define WR_CEDAR_LEXER_H

#include "cedar/rule.h"

enum wr_cedar_token_kind {
	WR_CEDAR_TOKEN_END,
	WR_CEDAR_TOKEN_WORD,
	WR_CEDAR_TOKEN_NUMBER,
	WR_CEDAR_TOKEN_STRING, /* with its quotes, and with escapes not yet checked */
	WR_CEDAR_TOKEN_SYMBOL, /* any other character, or an operator of two */
	WR_CEDAR_TOKEN_OPEN_STRING,
};

struct wr_cedar_token {
	enum wr_cedar_token_kind kind;
	const char *start;
	size_t length;
	struct wr_cedar_position position;
};

struct wr_cedar_lexer {
	struct wr_cedar_token token;
	const char *end;
};

/* Moves to the first token. WR_INVALID, with `where` set, unless the text is UTF-8 with no NUL. */
int wr_cedar_lexer_start(struct wr_cedar_lexer *out, struct wr_cedar_position *where,
			 const char *text, size_t length);

void wr_cedar_lexer_advance(struct wr_cedar_lexer *lexer);

/* Whether the token is this word or symbol. */
static inline bool wr_cedar_token_is(const struct wr_cedar_token *token, const char *spelling)
{
	return token->length > 0 && token->start[0] == spelling[0] &&
	       token->length == strlen(spelling) &&
	       memcmp(token->start, spelling, token->length) == 0;
}

/* The position `length` bytes into `text`, which starts at `position`. */
struct wr_cedar_position wr_cedar_position_after(struct wr_cedar_position position,
						 const char *text, size_t length);

#endif
