/* Following the hash chain of a Guardian ledger, one entry at a time. */
#ifndef WR_IMPORT_GUARDIAN_CHAIN_H
#define WR_IMPORT_GUARDIAN_CHAIN_H

#include "import/guardian_hash.h"

/* What an entry's hash covers. Guardian's revisions differ, but one file keeps to one formula. */
enum wr_guardian_formula {
	WR_GUARDIAN_SIX_FIELDS,
	WR_GUARDIAN_WITH_DECISION_HASH,
	WR_GUARDIAN_EVERY_MEMBER,
	WR_GUARDIAN_FORMULAS
};

/* A zeroed struct is a chain with no entries. */
struct wr_guardian_chain {
	int64_t length;
	char head[WR_HASH_HEX_SIZE];
	bool ruled_out[WR_GUARDIAN_FORMULAS];
};

/* The last entry's hash, or "0" before the first. */
const char *wr_guardian_chain_head(const struct wr_guardian_chain *chain);

/* WR_INVALID unless the seven members of a ledger line are there, as text. */
int wr_guardian_entry_check(const json_t *entry);

/* Takes a checked entry. WR_DAMAGED, with the chain unchanged, if it does not belong next. */
int wr_guardian_chain_add(struct wr_guardian_chain *chain, struct wr_arena *scratch,
			  const json_t *entry);

/* Whether changing this member of the entry that was added last would break the chain. */
bool wr_guardian_chain_covers(const struct wr_guardian_chain *chain, const char *member);

/* A chain shows nothing of entries cut from its end, so that takes knowledge from outside. */
struct wr_guardian_end {
	const char *head; /* as expected; null if any will do */
	int64_t length;   /* as expected; -1 if any will do */
	int64_t head_at;  /* the entry that has the expected head, or 0 */
};

/* Call it after each entry that is added. */
void wr_guardian_end_follow(struct wr_guardian_end *end, const struct wr_guardian_chain *chain);

/* WR_DAMAGED unless the whole chain ends as expected. An empty one must be expected. */
int wr_guardian_end_check(const struct wr_guardian_end *end, const struct wr_guardian_chain *chain);

#endif
