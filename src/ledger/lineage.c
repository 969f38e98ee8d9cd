#include "ledger/lineage.h"

const struct wr_verifier *wr_lineage_last(const struct wr_lineage *lineage)
{
	return &lineage->named.items[lineage->named.count - 1].verifier;
}

static int follow(struct wr_lineage *lineage, struct wr_arena *scratch,
		  const struct wr_entry *rotation, const struct wr_verifier *named)
{
	struct wr_handover handover;
	int status = wr_handover_open(&handover, scratch, rotation->handover);

	if (status != WR_OK)
		return status;
	if (lineage->named.count == 0 || handover.size != rotation->index ||
	    rotation->key_number != (int64_t)lineage->named.count + 1 ||
	    !wr_verifier_equal(&handover.from, wr_lineage_last(lineage)) ||
	    !wr_verifier_equal(&handover.to, named) ||
	    wr_verifiers_find(&lineage->named, named) != NULL)
		return WR_REFUSED;

	status = wr_verifiers_follow(&lineage->named, &lineage->arena, &handover);
	return status == WR_OK ? wr_verifiers_follow(&lineage->trusted, &lineage->arena, &handover)
			       : status;
}

static int take_key(struct wr_lineage *lineage, struct wr_arena *scratch,
		    const struct wr_entry *entry)
{
	struct wr_verifier named;
	int status = entry->verifier == NULL ? WR_REFUSED
					     : wr_verifier_parse(&named, scratch, entry->verifier);

	if (status != WR_OK)
		return status;
	if (entry->kind == WR_KIND_ROTATION)
		return follow(lineage, scratch, entry, &named);
	return wr_verifiers_add(&lineage->named, &lineage->arena, &named, WR_NOT_RETIRED);
}

int wr_lineage_entry(struct wr_lineage *lineage, struct wr_arena *scratch,
		     const struct wr_entry *entry)
{
	if (lineage->is_broken || (lineage->named.count > 0 && entry->kind != WR_KIND_ROTATION))
		return WR_OK;

	int status = take_key(lineage, scratch, entry);

	if (status == WR_OK || status == WR_NO_MEMORY)
		return status;
	lineage->is_broken = true;
	lineage->culprit = entry->index;
	return WR_OK;
}
