/* Short-lived rows that all nodes share, outside every ledger. See console/passes.h. */
#ifndef WR_STORE_POSTGRES_PASSES_H
#define WR_STORE_POSTGRES_PASSES_H

#include "base/crypto.h"

struct wr_pass_row {
	struct wr_hash id;
	struct wr_hash holder;
	int64_t ends;
	const void *content;
	size_t size;
};

/* Also drops the rows that have ended, and the oldest past either limit. */
int wr_postgres_pass_put(const char *url, const struct wr_pass_row *row, int most,
			 int most_of_holder);

/*
 * WR_NOT_FOUND unless there is such a row, and its content has this size. With `take` the row is
 * removed, and of any number of callers only one finds it.
 */
int wr_postgres_pass_get(void *out, size_t size, const char *url, const struct wr_hash *id,
			 bool take);

#endif
