/* Taking what a fuzz target parsed through the gate. */
#ifndef WR_FUZZ_DECISION_H
#define WR_FUZZ_DECISION_H

#include "gate/decide.h"
#include "harness.h"

/* Null if the text is refused. */
const struct wr_policy *fuzz_policy(struct wr_arena *arena, const char *text);

/*
 * Decides on a ledger with no history and on a busy one under a hold, and requires what is true
 * of every decision. Gives the first verdict, or -1 if the JSON is not a proposal.
 */
int fuzz_decide(struct wr_arena *arena, const struct wr_policy *policy, const json_t *json);

#endif
