/* A program: the steps of a whole task, written at once, whose names resolve as it runs. */
#ifndef WR_BROWSE_AGENT_PROGRAM_H
#define WR_BROWSE_AGENT_PROGRAM_H

#include "base/json.h"

#define WR_PROGRAM_MOST_NODES 200

/* WR_INVALID, naming the step, unless `runProgram`'s arguments hold a well-formed program. */
int wr_program_check(struct wr_arena *arena, const json_t *arguments);

#endif
