/* How one ladder is laid out in the state. Only the ladders' own files use this. */
#ifndef WR_LEDGER_LADDER_ROWS_H
#define WR_LEDGER_LADDER_ROWS_H

#include "ledger/ladders.h"

struct wr_ladder_rows {
	struct wr_tables *tables;
	const struct wr_autonomy *autonomy;
	const char *space;
	const char *owner; /* starts every key */
};

/* A ladder's history goes wherever its standing does, when a rollout copies or moves that. */
enum wr_ladder_part {
	WR_LADDER_STANDING,
	WR_LADDER_TRUST,
	WR_LADDER_CHANGES,
	WR_LADDER_PARTS,
};

const char *wr_ladder_part_space(struct wr_tables *tables, const struct wr_autonomy *autonomy,
				 enum wr_ladder_part part);

/* That of its standing. */
const char *wr_ladder_space(struct wr_tables *tables, const struct wr_autonomy *autonomy);
struct wr_ladder_rows wr_ladder_rows_of(struct wr_tables *tables,
					const struct wr_autonomy *autonomy, const char *actor);

/* The ladder at `now`. With `consume`, the approvals that have settled leave their queue. */
struct wr_ladder wr_ladder_load(const struct wr_ladder_rows *rows, int64_t now, bool consume);

/* The same, and whether that is other than what its row says. */
bool wr_ladder_advance(struct wr_ladder *out, const struct wr_ladder_rows *rows, int64_t now,
		       bool consume);

/* The approvals that are still settling will never count. */
void wr_ladder_drop_settling(const struct wr_ladder_rows *rows, struct wr_ladder *ladder);

/* Lets it climb first. */
void wr_ladder_save(const struct wr_ladder_rows *rows, struct wr_ladder *ladder, int64_t now);

/* Keys for an approval that is settling, one that raised the ceiling, and a known recipient. */
const char *wr_ladder_settling_key(const struct wr_ladder_rows *rows,
				   const struct wr_review *review);
const char *wr_ladder_amount_key(const struct wr_ladder_rows *rows, const struct wr_entry *decision,
				 int64_t review);
const char *wr_ladder_recipient_key(const struct wr_ladder_rows *rows, const char *recipient);

/* `currency` is null for amounts that have none. */
struct wr_decimal wr_ladder_ceiling(const struct wr_ladder_rows *rows, const char *currency);

/* ladders_policy.c. An operator's pin outlasts a restart; with `keeps_all`, so does any bad record.
 */
void wr_ladder_restart(struct wr_tables *tables, const struct wr_autonomy *autonomy, int64_t now,
		       bool keeps_all);

#endif
