#include "ledger/leaves.h"

void wr_leaves_add(struct wr_leaves *leaves, uint64_t generation, int64_t index,
		   const struct wr_hash *leaf)
{
	if (generation != leaves->generation || index != leaves->end)
		leaves->first = index;
	if (index - leaves->first == WR_RECENT_LEAVES)
		leaves->first++;
	leaves->generation = generation;
	leaves->end = index + 1;
	leaves->ring[index % WR_RECENT_LEAVES] = *leaf;
}

const struct wr_hash *wr_leaves_find(const struct wr_leaves *leaves, uint64_t generation,
				     int64_t index)
{
	if (generation != leaves->generation || index < leaves->first || index >= leaves->end)
		return NULL;
	return &leaves->ring[index % WR_RECENT_LEAVES];
}
