/* A case as a Cedar request. policy/rule_shape.c has the same request as types. */
#ifndef WR_GATE_RULE_REQUEST_H
#define WR_GATE_RULE_REQUEST_H

#include "gate/checks.h"
#include "policy/rules.h"

/*
 * The context has only those of its parts that are in `parts`, and never `recipient`, `shell` or
 * `file`. The request borrows from the case.
 */
int wr_rule_request_make(struct wr_cedar_request *out, const struct wr_case *c, unsigned parts);

/* A copy whose context has one more member. `out` may be `request`. */
int wr_rule_request_extend(struct wr_cedar_request *out, struct wr_arena *arena,
			   const struct wr_cedar_request *request, struct wr_cedar_member member);

#endif
