#include "ledger/summaries.h"

#include "ledger/conduct.h"
#include "ledger/leaders.h"
#include "ledger/rollup.h"
#include "ledger/terms.h"
#include "ledger/trust.h"

void wr_summaries_fold(struct wr_fold *fold, struct wr_tables *tables, const struct wr_entry *entry)
{
	if (fold->source == NULL)
		return;
	wr_trust_fold(fold, tables, entry);

	struct wr_span block = wr_block_add(&fold->block, tables, fold->source, entry);

	if (block.count == 0)
		return;
	wr_terms_fold(tables, block);
	wr_leaders_fold(fold, tables, block);
	wr_rollup_fold(fold, tables, block);
	wr_conduct_fold(fold, tables, block);
}
