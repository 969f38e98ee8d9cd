/*
 * Sessions and sign-in links where several nodes share a database. A pass is a row that is found by
 * a random word, which only a browser has, and encrypted under that word and the state folder's
 * secret. So whoever can read or write the database learns no key and can make no pass.
 */
#ifndef WR_CONSOLE_PASSES_H
#define WR_CONSOLE_PASSES_H

#include "console/sessions.h"

enum wr_pass_kind {
	WR_PASS_SESSION,
	WR_PASS_LINK,
	WR_PASS_MARK, /* holds nothing: that it is there is what it says */
};

struct wr_pass {
	int64_t ends;
	struct wr_session_holder holder;
	char token[WR_HASH_HEX_SIZE];
};

/* A word must never be used for two different passes. The limits are those of sessions. */
int wr_pass_put(const struct wr_site *site, enum wr_pass_kind kind, const char *word,
		const struct wr_pass *pass);

/* WR_NOT_FOUND for one that is unknown, altered or over. With `take`, nobody finds it again. */
int wr_pass_get(struct wr_pass *out, const struct wr_site *site, enum wr_pass_kind kind,
		const char *word, bool take);

/* Eight hex digits that are the same on each node of a site, and tell nothing of its secret. */
int wr_pass_site_label(char out[WR_SITE_LABEL_SIZE], const struct wr_site *site);

#endif
