/*
 * Replacing the signing key. A `rotation` entry holds the handover, and the new key signs every
 * tree that includes it. The state only says where those entries are: a wrong row selects a key
 * under which the head does not verify, and any entry that it points to is proven before use.
 *
 * Until the entry's `overlap_ends`, the old key adds a second signature. That serves checkers which
 * know no better, and means nothing to one that has seen the handover.
 */
#ifndef WR_LEDGER_ROTATION_H
#define WR_LEDGER_ROTATION_H

#include "ledger/ledger.h"

void wr_rotation_fold(struct wr_tables *tables, const struct wr_entry *entry);

/* The number of the key that signs the stored head, by the state's unchecked word. */
int wr_rotation_claimed_key(int64_t *out, struct wr_ledger *ledger);

/* The rest need a loaded head. */

/* Brings the head's `key_number` and `overlap_ends` up to the key that signed it. */
int wr_rotation_follow(struct wr_ledger *ledger);

/* Makes `entry` the rotation that may be appended next. `overlap` is a duration, and may be 0. */
int wr_rotation_prepare(struct wr_entry *entry, struct wr_ledger *ledger, struct wr_arena *arena,
			int64_t overlap);

/*
 * Appends rotations until the key of `lost` is in force, with what is left of its overlap. `lost`
 * is an unchecked entry of another history, and is ignored unless the secret gives its key.
 */
int wr_rotation_repeat(int64_t *count, struct wr_ledger *ledger, const struct wr_entry *lost);

/* The last rotation among the first `size` entries. If there is none, only `key_number` is set. */
int wr_rotation_in_force(struct wr_entry *out, struct wr_ledger *ledger, int64_t size);

/* The checkpoint of an earlier tree, as it was signed at `time`, in the transaction's arena. */
int wr_rotation_sign_again(const char **out, struct wr_ledger *ledger,
			   const struct wr_frontier *tree, int64_t time);

/* Every rotation's entry, oldest first. There are `head.key_number - 1` of them. */
int wr_rotation_read_all(const struct wr_entry **out, struct wr_ledger *ledger);

/* Adds the member "handovers", unless the key was never rotated. */
int wr_rotation_put_handovers(struct wr_buffer *out, struct wr_ledger *ledger);

#endif
