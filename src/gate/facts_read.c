/* The reverse of facts_write.c. */
#include "base/time.h"
#include "gate/facts.h"

static int read_spending(struct wr_facts *out, struct wr_arena *arena, const json_t *list)
{
	out->spending_count = json_array_size(list);
	out->spending = wr_arena_array(arena, out->spending_count, sizeof(*out->spending));
	if (out->spending == NULL)
		return wr_no_memory();

	for (size_t i = 0; i < out->spending_count; i++) {
		const json_t *json = json_array_get(list, i);
		struct wr_spending *spending = &out->spending[i];

		spending->budget = wr_json_text(json, "budget");
		spending->counts = wr_json_get(json, "count") != NULL;
		if (!wr_json_to_decimal(&spending->spent,
					wr_json_get(json, spending->counts ? "count" : "amount")))
			return wr_fail(WR_INVALID, "a budget's spending is malformed");
	}
	return WR_OK;
}

static int read_histories(struct wr_facts *out, struct wr_arena *arena, const json_t *list)
{
	out->history_count = json_array_size(list);
	out->histories = wr_arena_array(arena, out->history_count, sizeof(*out->histories));
	if (out->histories == NULL)
		return wr_no_memory();

	for (size_t i = 0; i < out->history_count; i++) {
		const json_t *json = json_array_get(list, i);

		out->histories[i] = (struct wr_history){
			.topic = wr_json_text(json, "topic"),
			.item = wr_json_integer(json, "item", 0),
			.recent = wr_json_integer(json, "recent", 0),
			.total = wr_json_integer(json, "total", 0),
			.first = wr_json_time(json, "first"),
		};
	}
	return WR_OK;
}

static struct wr_ladder_facts ladder_in(const json_t *json)
{
	int level = wr_json_position(json, "level", wr_level_names);
	struct wr_ladder_facts ladder = {
		.known = level >= 0,
		.level = level >= 0 ? (enum wr_level)level : WR_LEVEL_REPORT_ONLY,
		.earned = wr_json_is_true(json, "earned"),
		.new_recipient = wr_json_is_true(json, "newRecipient"),
	};

	wr_json_to_decimal(&ladder.ceiling, wr_json_get(json, "ceiling"));
	return ladder;
}

static struct wr_review_facts review_in(const json_t *json)
{
	return (struct wr_review_facts){
		.waiting = wr_json_integer(json, "waiting", 0),
		.approved = wr_json_integer(json, "approved", 0),
		.shown = wr_json_get(json, "shown"),
		.amount = wr_json_text(json, "amount"),
		.rejected = wr_json_integer(json, "rejected", 0),
		.queued = wr_json_integer(json, "queued", 0),
	};
}

static struct wr_retry_facts retry_in(const json_t *json)
{
	return (struct wr_retry_facts){
		.previous = wr_json_integer(json, "previous", 0),
		.time = wr_json_time(json, "time"),
		.held = wr_json_is_true(json, "held"),
		.correctable = wr_json_is_true(json, "correctable"),
		.unchanged = wr_json_is_true(json, "unchanged"),
		.corrections = wr_json_integer(json, "corrections", 0),
	};
}

static struct wr_identity identity_in(const json_t *json)
{
	return (struct wr_identity){
		.tenant = wr_json_text(json, "tenant"),
		.policy = wr_json_integer(json, "policy", 0),
		.policy_digest = wr_json_text(json, "policyDigest"),
		.policy_time = wr_json_time(json, "policyTime"),
	};
}

int wr_facts_read(struct wr_facts *out, struct wr_arena *arena, const json_t *json)
{
	*out = (struct wr_facts){
		.now = wr_json_time(json, "now"),
		.hold = wr_json_integer(json, "hold", 0),
		.tool_changed = wr_json_is_true(json, "toolChanged"),
		.ladder = ladder_in(wr_json_get(json, "ladder")),
		.review = review_in(wr_json_get(json, "review")),
		.retry = retry_in(wr_json_get(json, "retry")),
		.identity = identity_in(wr_json_get(json, "identity")),
		.notes = wr_json_get(json, "notes"),
	};
	if (out->now == 0)
		return wr_fail(WR_INVALID, "the facts have no time");

	int status = wr_json_to_texts(&out->labels, arena, wr_json_get(json, "labels"));

	if (status == WR_OK)
		status = read_spending(out, arena, wr_json_get(json, "spending"));
	return status == WR_OK ? read_histories(out, arena, wr_json_get(json, "history")) : status;
}
