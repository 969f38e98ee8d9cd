#include "ledger/restoration.h"

#include "ledger/reviews.h"

#define SPACE "restoration"
#define LATEST "latest"

bool wr_restoration_voids(struct wr_tables *tables, int64_t index)
{
	return index < wr_tables_get_number(tables, SPACE, LATEST);
}

void wr_restoration_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	wr_tables_put_number(tables, SPACE, LATEST, entry->index);
	wr_reviews_fold_restoration(tables, entry);
}
