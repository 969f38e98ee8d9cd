/* The pass over the ledger, and what it learns of rules, groups, keys and suggestions. */
#include "foundry/traffic.h"

#include "base/json_make.h"
#include "policy/rules.h"

/* A rule with no @id is known by its place, which means nothing under another policy. */
static int note_rule(struct wr_traffic *traffic, const struct wr_entry *decision,
		     const json_t *origin)
{
	const char *name = wr_json_text(origin, "rule");

	if (name == NULL || (name[0] == '#' && decision->policy != traffic->policy_index))
		return WR_OK;
	return wr_json_set(traffic->fired, name, json_true());
}

static int note_rules(struct wr_traffic *traffic, struct wr_arena *arena,
		      const struct wr_record *record)
{
	json_t *payload = NULL;
	int status = wr_record_payload(&payload, arena, record);
	const json_t *findings = wr_json_get(payload, "findings");

	if (status == WR_OK)
		status = note_rule(traffic, &record->entry, wr_json_get(payload, "permit"));
	for (size_t i = 0; status == WR_OK && i < json_array_size(findings); i++)
		status = note_rule(traffic, &record->entry, json_array_get(findings, i));
	return status;
}

static int note_member(struct wr_traffic *traffic, const char *actor)
{
	int status = WR_OK;

	for (size_t i = 0; i < traffic->policy->group_count; i++) {
		const struct wr_texts *patterns = &traffic->policy->groups[i].patterns;

		for (size_t j = 0; status == WR_OK && j < patterns->count; j++) {
			if (wr_text_matches(patterns->items[j], actor))
				status = wr_json_set(traffic->members, patterns->items[j],
						     json_true());
		}
	}
	return status;
}

static int note_decision(struct wr_traffic *traffic, struct wr_arena *arena,
			 const struct wr_record *record)
{
	const struct wr_entry *decision = &record->entry;
	int status = note_member(traffic, decision->actor);

	wr_sample_add(&traffic->all, decision);
	if (decision->policy == traffic->policy_index)
		wr_sample_add(&traffic->under_policy, decision);
	if (status == WR_OK && traffic->wants_rules && traffic->policy->rules != NULL)
		status = note_rules(traffic, arena, record);
	return status == WR_OK ? wr_traffic_count_use(traffic, arena, decision) : status;
}

static int visit(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct wr_traffic *traffic = context;
	const struct wr_entry *entry = &record->entry;
	bool counts = entry->time >= traffic->since;
	bool proposes = entry->key_role == WR_ROLE_AGENT || entry->key_role == WR_ROLE_ENFORCER;

	wr_progress_note(&traffic->call->progress, entry->index, traffic->ledger->head.tree.size);
	if (counts && entry->by != NULL &&
	    json_is_false(json_object_get(traffic->keys, entry->by)) &&
	    wr_json_set(traffic->keys, entry->by, json_true()) != WR_OK)
		return WR_NO_MEMORY;

	if (entry->kind == WR_KIND_KEY && proposes)
		return wr_json_set(traffic->keys, entry->name, json_false());
	if (entry->kind == WR_KIND_REVOCATION)
		json_object_del(traffic->keys, entry->name);
	if (entry->kind == WR_KIND_SUGGESTION)
		return wr_json_set(traffic->verdicts, entry->name,
				   json_pack("{s:s, s:I}", "status",
					     entry->dismissed ? "dismissed" : "accepted", "index",
					     (json_int_t)entry->index));
	return counts && entry->kind == WR_KIND_DECISION ? note_decision(traffic, arena, record)
							 : WR_OK;
}

/* A copy of its own: the ledger's lasts only until others are asked for. */
static int load_policy(struct wr_traffic *traffic)
{
	const struct wr_policy *active = NULL;
	int status = wr_ledger_active_policy(&traffic->policy_index, traffic->ledger);

	if (status == WR_OK)
		status = wr_ledger_policy(&active, traffic->ledger, traffic->policy_index);
	if (status != WR_OK)
		return status;
	return wr_policy_load(&traffic->policy, &traffic->call->arena, &active->source,
			      wr_guard_families);
}

static int first_pass(struct wr_traffic *traffic)
{
	json_t **objects[] = {&traffic->fired, &traffic->members, &traffic->keys,
			      &traffic->verdicts, &traffic->positions};

	for (size_t i = 0; i < WR_COUNT(objects); i++) {
		*objects[i] = wr_json_keep(&traffic->call->arena, json_object());
		if (*objects[i] == NULL)
			return wr_no_memory();
	}

	int status = load_policy(traffic);

	return status == WR_OK ? wr_ledger_scan_proven(traffic->ledger, visit, traffic) : status;
}

int wr_traffic_read(struct wr_traffic *traffic)
{
	int status = first_pass(traffic);

	wr_marks_free(&traffic->clean);
	return status;
}

int wr_traffic_read_with_days(struct wr_traffic *traffic)
{
	int status = first_pass(traffic);

	if (status == WR_OK)
		status = wr_traffic_count_days(traffic);
	wr_marks_free(&traffic->clean);
	return status;
}
