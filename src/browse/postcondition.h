/* What a page says will be true after a step. docs/browse-pages.md has the syntax. */
#ifndef WR_BROWSE_POSTCONDITION_H
#define WR_BROWSE_POSTCONDITION_H

#include "browse/driver.h"

enum wr_clause_verb {
	WR_CLAUSE_APPEARS,
	WR_CLAUSE_GONE,
	WR_CLAUSE_CHANGES,
	WR_CLAUSE_CONTAINS,
	WR_CLAUSE_EQUALS,
};

struct wr_clause {
	enum wr_clause_verb verb;
	const char *ref;  /* or "url" */
	const char *text; /* of `contains` and `=` */
};

struct wr_postcondition {
	struct wr_clause *clauses;
	size_t count;
};

/* WR_INVALID, in words for the page's author, if it is malformed. A null text has no clauses. */
int wr_postcondition_parse(struct wr_postcondition *out, struct wr_arena *arena, const char *text);

/* Fills each {name} from the arguments, and drops a clause that names one that was not given. */
int wr_postcondition_fill(struct wr_postcondition *postcondition, struct wr_arena *arena,
			  const json_t *arguments);

bool wr_postcondition_names(const struct wr_postcondition *postcondition, const char *ref);

/* Whole words only, so that "unpaid" does not contain "paid", nor "150" "15". */
bool wr_words_contain(const char *words, const char *wanted);

/* Where they first are. Null if they are absent, or if `wanted` is empty. */
const char *wr_words_locate(const char *words, const char *wanted);

/* WR_OK if every clause holds and the step made one of them true. Else WR_REFUSED, with why. */
int wr_postcondition_check(const struct wr_postcondition *postcondition,
			   const struct wr_snapshot *before, const struct wr_aftermath *aftermath);

#endif
