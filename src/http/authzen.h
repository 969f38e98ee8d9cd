/* The OpenID AuthZEN 1.0 endpoints. What the authzen*.c files share, and request.c calls. */
#ifndef WR_HTTP_AUTHZEN_H
#define WR_HTTP_AUTHZEN_H

#include "http/internal.h"

/* authzen.c */
bool wr_authzen_has_path(const char *path);

/* Sets the call's operation, and its `owner` to the exchange. Answers what needs no key. */
int wr_authzen_route(struct wr_exchange *exchange, const char *method, const char *path);

/*
 * authzen_proposal.c: the proposal for one evaluation. A member that `item` lacks comes from
 * `defaults`. `item` and `request_id` may be null.
 */
int wr_authzen_proposal(json_t **out, struct wr_arena *arena, const json_t *item,
			const json_t *defaults, const char *request_id);

/* authzen_evaluate.c */
extern const struct wr_handler wr_authzen_evaluation_handler;
extern const struct wr_handler wr_authzen_evaluations_handler;

/* The evaluations of a finished call. There are none if it failed, or is of another operation. */
struct wr_call *const *wr_authzen_evaluations(size_t *count, const struct wr_call *call);

/* Whether an evaluation was true, and so redeemed. */
bool wr_authzen_is_permitted(const struct wr_call *evaluation);

#endif
