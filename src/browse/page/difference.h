/* What differs between two snapshots. */
#ifndef WR_BROWSE_PAGE_DIFFERENCE_H
#define WR_BROWSE_PAGE_DIFFERENCE_H

#include "browse/driver.h"

/* What changes by itself, and so shows nothing about a step. */
struct wr_restless {
	int64_t *elements;
	size_t count;
	const char *expect; /* the step's postcondition, or null */
	bool parts;         /* all of them */
	bool url;
	bool tools; /* WebMCP's, whose coming and going cannot be traced to a cause */
};

/* Compares up to any character of `ends`. A dead link's bare "#" or form's "?" is ignored. */
bool wr_urls_match(const char *left, const char *right, const char *ends);

/* Fills in `changes` from `after`. A part that was only drawn again, or renumbered, is the same. */
int wr_differences_find(struct wr_aftermath *aftermath, struct wr_arena *arena,
			const struct wr_snapshot *before, const struct wr_restless *restless);

#endif
