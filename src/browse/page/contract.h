/*
 * The contract reader, which knows no browser. A driver runs its script in a page, apart from the
 * page's own scripts, and hands over what that reports.
 */
#ifndef WR_BROWSE_PAGE_CONTRACT_H
#define WR_BROWSE_PAGE_CONTRACT_H

#include "base/buffer.h"
#include "browse/snapshot.h"

struct wr_contract_source {
	const json_t *report; /* what `new Reading().report()` gave */
	const json_t *tools;  /* WebMCP's by name, each with a `number` for its element */
	int64_t document;     /* counts up with each load */
};

/* Appends JavaScript that defines the class Reading. */
void wr_contract_script(struct wr_buffer *out);

/* Fills in the title, the URL, the parts and the flaws. The source need not outlive this call. */
int wr_contract_read(struct wr_snapshot *out, struct wr_arena *arena,
		     const struct wr_contract_source *source);

/* A part's `element` from the script's number for it, and back. */
int64_t wr_contract_element(int64_t document, const json_t *number);
int64_t wr_contract_number(const struct wr_part *part);

#endif
