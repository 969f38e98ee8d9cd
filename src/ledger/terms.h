/*
 * The search index. Each entry is reduced to a four-character hash of each of its terms, some 20
 * bytes in all, so that a search reads those and opens only the entries that may match.
 */
#ifndef WR_LEDGER_TERMS_H
#define WR_LEDGER_TERMS_H

#include "ledger/block.h"

enum wr_facet {
	WR_FACET_KIND,
	WR_FACET_DECISION,
	WR_FACET_STATUS, /* of a receipt */
	WR_FACET_ACTOR,
	WR_FACET_TOOL,
	WR_FACET_CATEGORY,
	WR_FACET_BY,
	WR_FACET_REASON,
	WR_FACET_TARGET, /* this and the next two are keyed digests */
	WR_FACET_RECIPIENT,
	WR_FACET_SESSION,
};

#define WR_MOST_TERMS 128
#define WR_SIEVE_BITS 13

struct wr_term {
	enum wr_facet facet;
	const char *text;
	uint32_t hash;
	uint32_t clause; /* as a bit */
};

/* An entry matches if it has a term of every clause. A zeroed struct matches all. */
struct wr_query_terms {
	struct wr_term terms[WR_MOST_TERMS];
	size_t count;
	uint32_t clauses;
	bool sieve[1 << WR_SIEVE_BITS]; /* rules most hashes out in one step */
};

/* Borrows the text. The caller keeps within both limits above. */
void wr_terms_want(struct wr_query_terms *query, unsigned clause, enum wr_facet facet,
		   const char *text);

bool wr_terms_match(const struct wr_query_terms *query, const struct wr_entry *entry);

void wr_terms_fold(struct wr_tables *tables, struct wr_span block);

/* Is given an entry that may match. Return WR_STOP to end the search before that entry. */
typedef int wr_candidate_visitor(void *context, int64_t index);

/*
 * Goes back from `*next` to `first` in a ledger of `size` entries, or until it has read its share
 * of the index. It leaves `*next` at the latest entry that it has not dealt with.
 */
int wr_terms_search(int64_t *next, struct wr_store *store, const struct wr_query_terms *query,
		    int64_t first, int64_t size, wr_candidate_visitor *visit, void *context);

#endif
