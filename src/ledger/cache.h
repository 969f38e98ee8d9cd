/*
 * Policies and keys, proven once against the head and then kept in memory. Entries never change,
 * so only which of them is in force has to be read again when the ledger's generation moves.
 */
#ifndef WR_LEDGER_CACHE_H
#define WR_LEDGER_CACHE_H

#include "ledger/holds.h"
#include "ledger/keys.h"
#include "ledger/tenancy.h"

#define WR_CACHED_POLICIES 4

/* The policy or candidate in entry `index`. It outlasts the next WR_CACHED_POLICIES - 1 calls. */
int wr_ledger_policy(const struct wr_policy **out, struct wr_ledger *ledger, int64_t index);

/* The index of the policy in force. WR_UNAVAILABLE if there is none. */
int wr_ledger_active_policy(int64_t *out, struct wr_ledger *ledger);

/* Both together. */
int wr_ledger_policy_in_force(const struct wr_policy **out, struct wr_ledger *ledger);

/* It lasts until the ledger's generation moves. WR_UNAVAILABLE if there is no policy. */
int wr_ledger_rollout(const struct wr_rollout **out, struct wr_ledger *ledger);

/* The policy that decides for an actor: a rollout's candidate, or else the one in force. */
int wr_ledger_policy_for(const struct wr_policy **out, struct wr_ledger *ledger, const char *actor);

/* The holds in force. They last until the ledger's generation moves. */
int wr_ledger_holds(const struct wr_holds **out, struct wr_ledger *ledger);

/* The index of a hold that covers the action, or 0. */
int wr_ledger_find_hold(int64_t *out, struct wr_ledger *ledger, const struct wr_action *action);

/* What the operator has set for the tenant. */
int wr_ledger_tenancy(struct wr_tenancy *out, struct wr_ledger *ledger);

/*
 * The holder of the live secret with this SHA-256, in hex. WR_UNAUTHENTICATED if there is none;
 * for a secret that has run out, `out` is filled in all the same.
 */
int wr_ledger_principal(struct wr_principal *out, struct wr_ledger *ledger, const char *digest);

#endif
