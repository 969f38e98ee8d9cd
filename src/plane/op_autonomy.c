/* An operator's override of a ladder. */
#include "base/json_write.h"
#include "plane/handlers.h"
#include "plane/levels.h"

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"category", WR_SHAPE_NAME, true}, {"level", WR_SHAPE_TEXT, true},
		{"actor", WR_SHAPE_NAME},          {"pin", WR_SHAPE_BOOLEAN},
		{"note", WR_SHAPE_TEXT},           {NULL},
	};
	int *level = wr_call_request(call, sizeof(*level));
	int status =
		level == NULL ? wr_no_memory() : wr_json_check(call->input, members, "an override");

	return status == WR_OK ? wr_json_word(level, call->input, "level", wr_level_names) : status;
}

static int find_autonomy(const struct wr_autonomy **out, const struct wr_policy *policy,
			 const json_t *input, enum wr_level level)
{
	struct wr_suggestion suggestion = {.typed = wr_json_text(input, "category")};
	const struct wr_autonomy *autonomy = wr_policy_find_autonomy(policy, suggestion.typed);

	if (autonomy == NULL) {
		for (size_t i = 0; i < policy->ladder_count; i++)
			wr_suggestion_consider(&suggestion, policy->ladders[i].category);
		return wr_fail(WR_NOT_FOUND, "the policy has no \"%s\" under `autonomy`%s",
			       suggestion.typed, wr_suggestion_text(&suggestion));
	}
	if (autonomy->per_actor != (wr_json_get(input, "actor") != NULL))
		return wr_fail(WR_INVALID, "%s has %s", autonomy->category,
			       autonomy->per_actor ? "a ladder for each actor; name one"
						   : "one ladder for all its actors");
	if (level > autonomy->highest)
		return wr_fail(WR_REFUSED, "the policy keeps %s at %s or below", autonomy->category,
			       wr_level_names[autonomy->highest]);
	*out = autonomy;
	return WR_OK;
}

static bool has_fitting_ladder(const struct wr_policy *policy, const json_t *input)
{
	const struct wr_autonomy *autonomy =
		wr_policy_find_autonomy(policy, wr_json_text(input, "category"));

	return autonomy != NULL && autonomy->per_actor == (wr_json_get(input, "actor") != NULL);
}

/* While a candidate decides for some actors, its ladder is meant if only it fits. */
static int find_policy(const struct wr_policy **out, struct wr_ledger *ledger, const json_t *input)
{
	const char *actor = wr_json_text(input, "actor");
	const struct wr_rollout *rollout = NULL;
	int status = wr_ledger_rollout(&rollout, ledger);

	if (status == WR_OK)
		status = wr_ledger_policy(out, ledger, rollout->active);
	if (status != WR_OK || rollout->stage != WR_STAGE_ACTORS)
		return status;

	const struct wr_policy *candidate = NULL;
	bool is_covered = actor != NULL && wr_rollout_covers(rollout, actor);

	if (!is_covered && has_fitting_ladder(*out, input))
		return WR_OK;
	status = wr_ledger_policy(&candidate, ledger, rollout->candidate);
	if (status == WR_OK && (is_covered || has_fitting_ladder(candidate, input)))
		*out = candidate;
	return status;
}

static int override(struct wr_call *call, struct wr_ledger *ledger)
{
	enum wr_level level = (enum wr_level) * (const int *)call->request;
	const char *actor = wr_json_text(call->input, "actor");
	struct wr_entry *entry = &call->record.entry;
	const struct wr_autonomy *autonomy = NULL;
	const struct wr_policy *policy = NULL;
	struct wr_ladder ladder;
	int status = find_policy(&policy, ledger, call->input);

	if (status == WR_OK)
		status = find_autonomy(&autonomy, policy, call->input, level);
	if (status == WR_OK)
		status = wr_level_announce(&ladder, call, ledger, autonomy, actor, 0);
	if (status == WR_OK)
		status = wr_level_describe(entry, &call->arena, autonomy, actor, &ladder);
	if (status != WR_OK)
		return status;

	entry->kind = WR_KIND_OVERRIDE;
	entry->from = ladder.level;
	entry->to = level;
	entry->pinned = wr_json_is_true(call->input, "pin");
	return wr_append_with_note(call, ledger);
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_buffer *out = &call->answer;

	(void)ledger;
	wr_buffer_char(out, '{');
	wr_id_put(out, entry);
	wr_json_put_text(out, "category", entry->category);
	wr_json_put_text(out, "actor", entry->actor);
	wr_json_put_text(out, "from", wr_level_names[entry->from]);
	wr_json_put_text(out, "level", wr_level_names[entry->to]);
	wr_json_put_bool(out, "pinned", entry->pinned);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_autonomy_set_handler = {
	.access = WR_WRITE,
	.parse = parse,
	.run = override,
	.answer = answer,
};
