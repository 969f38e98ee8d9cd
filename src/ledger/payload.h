/* The payloads that warrant reads back: a policy's source, and what a decision was made from. */
#ifndef WR_LEDGER_PAYLOAD_H
#define WR_LEDGER_PAYLOAD_H

#include "ledger/ledger.h"

/* Each adds members to a payload that wr_payload_start() opened. */
void wr_policy_payload_put(struct wr_buffer *out, const struct wr_policy_source *source);

/*
 * `canonical` is the proposal's canonical text, or null if the caller has not made it. `beside` is
 * the tool in a rollout's other policy, or null. What only that one redacts is `withheld`.
 */
int wr_decision_payload_put(struct wr_buffer *out, const struct wr_proposal *proposal,
			    const char *canonical, const struct wr_facts *facts,
			    const struct wr_decision *decision, const struct wr_tool *beside);

int wr_policy_payload_read(struct wr_policy_source *out, struct wr_arena *arena,
			   const struct wr_record *record);

/* The record's payload must not be erased. Redacted arguments come back blank. */
int wr_decision_payload_read(struct wr_proposal *proposal, struct wr_facts *facts,
			     struct wr_arena *arena, const struct wr_record *record);

#endif
