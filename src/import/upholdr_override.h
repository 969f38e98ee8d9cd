/* Upholdr's reject and reverse records. They name a category, "TYPE:TOOL", and no one action. */
#ifndef WR_IMPORT_UPHOLDR_OVERRIDE_H
#define WR_IMPORT_UPHOLDR_OVERRIDE_H

#include "import/history.h"

/* An approval changes nothing, since a line in a file must not stand for a person's. */
bool wr_upholdr_demotes(const struct wr_foreign_record *record);

/* Whether an override of the category reaches the ladder that is named after `tool`. */
bool wr_upholdr_names_tool(const char *category, const char *tool);

/*
 * The input of `autonomy-set` for a ladder as `status` gives it, or null if it stays as it is.
 * It never raises a ladder or takes a pin out.
 */
int wr_upholdr_demotion(json_t **out, struct wr_arena *arena, const char *category,
			const char *ladder_name, const json_t *ladder);

/* The case that has the same effect in a simulation. Null if memory runs out. */
json_t *wr_upholdr_stand_in(struct wr_arena *arena, const struct wr_foreign_history *history,
			    const char *category, size_t line);

#endif
