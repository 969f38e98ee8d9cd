#include "plane/levels.h"

#include <string.h>

int wr_level_describe(struct wr_entry *entry, struct wr_arena *arena,
		      const struct wr_autonomy *autonomy, const char *actor,
		      const struct wr_ladder *ladder)
{
	entry->category = wr_arena_string(arena, autonomy->category);
	entry->actor = autonomy->per_actor ? actor : NULL;
	entry->of_candidate = autonomy->is_aside;
	entry->from = ladder->recorded;
	entry->to = ladder->level;
	entry->evidence = wr_json_keep(
		arena, json_pack("{s:I, s:I, s:I, s:f}", "approvals", (json_int_t)ladder->approvals,
				 "faults", (json_int_t)ladder->faults, "seen",
				 (json_int_t)ladder->seen, "trust", ladder->trust));
	return entry->category == NULL || entry->evidence == NULL ? wr_no_memory() : WR_OK;
}

int wr_level_announce(struct wr_ladder *out, struct wr_call *call, struct wr_ledger *ledger,
		      const struct wr_autonomy *autonomy, const char *actor, int64_t cause)
{
	struct wr_tables tables = {ledger->store, &call->arena};
	struct wr_ladder ladder = wr_ladders_view(&tables, autonomy, actor, ledger->now);

	if (out != NULL)
		*out = ladder;
	if (tables.status != WR_OK || ladder.level == ladder.recorded)
		return tables.status;

	struct wr_record record = {
		.entry.kind = ladder.level > ladder.recorded ? WR_KIND_PROMOTION : WR_KIND_DEMOTION,
		.entry.subject = cause,
	};
	int status = wr_level_describe(&record.entry, &call->arena, autonomy, actor, &ladder);

	return status == WR_OK ? wr_call_append(call, &record, ledger, NULL) : status;
}

int wr_level_append_follow_up(struct wr_call *call, struct wr_ledger *ledger,
			      const struct wr_entry *decision, struct wr_buffer *payload)
{
	const struct wr_policy *policy = NULL;
	int status = wr_ledger_policy_for(&policy, ledger, decision->actor);

	if (status != WR_OK)
		return status;

	const struct wr_autonomy *autonomy = wr_policy_find_autonomy(policy, decision->category);

	/* First any promotion that time has brought, so that a demotion has something to undo. */
	if (autonomy != NULL)
		status = wr_level_announce(NULL, call, ledger, autonomy, decision->actor, 0);
	if (status == WR_OK)
		status = wr_call_append(call, &call->record, ledger, payload);
	if (status != WR_OK || autonomy == NULL)
		return status;
	return wr_level_announce(NULL, call, ledger, autonomy, decision->actor,
				 call->record.entry.index);
}

int wr_level_sample(struct wr_call *call, struct wr_ledger *ledger, const struct wr_policy *policy,
		    const struct wr_autonomy *autonomy)
{
	const struct wr_entry *decision = &call->record.entry;
	const struct wr_outcome *outcome = &decision->outcome;
	bool is_automatic = outcome->verdict <= WR_NARROW && wr_outcome_grants(outcome) &&
			    decision->approval == 0;
	struct wr_hash lot;
	uint32_t draw;

	if (autonomy->sample == 0 || !is_automatic || call->is_simulated)
		return WR_OK;

	/* Drawn from the ledger's secret, so an agent cannot tell which will be looked at. */
	wr_keyring_secret(&lot, &ledger->keyring, "sample", decision->index, decision->time);
	memcpy(&draw, lot.bytes, sizeof(draw));
	if (draw >= autonomy->sample * ((double)UINT32_MAX + 1))
		return WR_OK;

	struct wr_record sample = {
		.entry.kind = WR_KIND_SAMPLE,
		.entry.subject = decision->index,
		.entry.review_expires = ledger->now + policy->review_ttl,
	};

	return wr_call_append(call, &sample, ledger, NULL);
}
