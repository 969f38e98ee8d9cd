/* Exact sums by figure and name, such as the value admitted in USD. A zeroed struct is empty. */
#ifndef WR_LEDGER_TALLY_H
#define WR_LEDGER_TALLY_H

#include "ledger/tables.h"

enum wr_figure {
	/* Counts, by verdict. */
	WR_FIGURE_DECISION,
	WR_FIGURE_EFFECT,
	WR_FIGURE_SHADOW, /* that only a shadow mode let through */

	/* Counts of those in WR_FIGURE_SHADOW, by tool and by reason code. */
	WR_FIGURE_SHADOW_TOOL,
	WR_FIGURE_SHADOW_REASON,

	/* Counts, by the names in rollup.h. */
	WR_FIGURE_REVIEWS,
	WR_FIGURE_WAITS,

	WR_FIGURE_LOST, /* has no name: how many additions did not fit */

	/* Amounts, by currency. */
	WR_FIGURE_ADMITTED,
	WR_FIGURE_NARROWED,
	WR_FIGURE_HELD,
	WR_FIGURE_BLOCKED,
	WR_FIGURE_WOULD_NARROW,
	WR_FIGURE_WOULD_HOLD,
	WR_FIGURE_WOULD_BLOCK,
};

struct wr_tally_total {
	enum wr_figure figure;
	const char *name;
	struct wr_decimal value;
};

/* In the order of figures, then names. */
struct wr_tally {
	struct wr_tally_total **totals;
	size_t count;
};

/*
 * These borrow the name. Agents choose the names of tools and currencies, so a tally that is full
 * takes no new tool, nor a currency outside ISO 4217, and counts the loss instead.
 */
void wr_tally_add(struct wr_tally *tally, struct wr_tables *tables, enum wr_figure figure,
		  const char *name, const struct wr_decimal *value);
void wr_tally_count(struct wr_tally *tally, struct wr_tables *tables, enum wr_figure figure,
		    const char *name, int64_t count);
void wr_tally_merge(struct wr_tally *tally, struct wr_tables *tables, const struct wr_tally *other);

/* What was never added is zero. */
struct wr_decimal wr_tally_value(const struct wr_tally *tally, enum wr_figure figure,
				 const char *name);
int64_t wr_tally_number(const struct wr_tally *tally, enum wr_figure figure, const char *name);

struct wr_tally wr_tally_get(struct wr_tables *tables, const char *space, const char *key);
void wr_tally_put(struct wr_tables *tables, const char *space, const char *key,
		  const struct wr_tally *tally);

#endif
