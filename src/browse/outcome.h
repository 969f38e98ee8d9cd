/*
 * From a trace's steps to its outcome. Live runs and `browse replay` call these same functions,
 * which read nothing but their arguments. docs/browse.md has the table.
 */
#ifndef WR_BROWSE_OUTCOME_H
#define WR_BROWSE_OUTCOME_H

#include "browse/session.h"

extern const char *const wr_step_result_names[];

/* What an `action` step shows, from its inputs alone. */
enum wr_step_result wr_outcome_of_action(const json_t *action);

/* The facts of a list of steps. `finish` is the last step, or null if there is none yet. */
int wr_outcome_facts(json_t **out, struct wr_arena *arena, const json_t *steps,
		     const json_t *finish);

#endif
