/* What people and enforcers did, done again wherever the candidate leaves it something to act on.
 */
#include <stdio.h>

#include "foundry/backtest_parts.h"
#include "ledger/reviews.h"
#include "plane/handlers.h"

static bool is_refusal(int status)
{
	return status == WR_REFUSED || status == WR_FORBIDDEN || status == WR_NOT_FOUND ||
	       status == WR_INVALID;
}

/* The operation refuses what the candidate would have refused, such as a reviewer's group. */
static int attempt(bool *applied, struct wr_backtest_turn *turn, const struct wr_handler *handler,
		   json_t *input)
{
	struct wr_call *call = NULL;
	int status = wr_backtest_call(&call, turn, input);

	if (status == WR_OK)
		status = wr_backtest_run(call, turn, handler);
	*applied = status == WR_OK;
	return is_refusal(status) ? WR_OK : status;
}

/* `subject` is the twin of the entry's own. */
static int carry(bool *applied, struct wr_backtest_turn *turn, int64_t subject)
{
	struct wr_entry entry = turn->record->entry;

	entry.subject = subject;
	if (entry.kind == WR_KIND_DRIFT)
		entry.category = wr_policy_tool_for(turn->backtest->policy, entry.tool)->category;
	*applied = true;
	return wr_backtest_carry(&entry, turn);
}

static json_t *verdict_input(int64_t review, const char *amount)
{
	return json_pack("{s:o, s:s*}", "id", json_sprintf("r_%lld", (long long)review), "amount",
			 amount);
}

static int judge(bool *applied, struct wr_backtest_turn *turn, int64_t twin)
{
	const struct wr_entry *verdict = &turn->record->entry;
	const struct wr_handler *handler = &wr_review_approve_handler;

	if (verdict->kind == WR_KIND_REJECTION)
		handler = &wr_review_reject_handler;
	else if (verdict->by_host)
		handler = &wr_host_approve_handler;
	return attempt(applied, turn, handler, verdict_input(twin, verdict->amount));
}

int wr_backtest_assume_approval(struct wr_backtest_turn *turn, int64_t review)
{
	struct wr_review state;
	int status = WR_OK;

	while (status == WR_OK && wr_review_get(&state, &turn->tables, review) &&
	       state.status == WR_REVIEW_PENDING) {
		struct wr_call *call = NULL;

		status = wr_backtest_call(&call, turn, verdict_input(review, NULL));
		if (status != WR_OK)
			break;

		/* No key's name ends with a space, and one never seen before is never hasty. */
		call->principal.role = WR_ROLE_ADMIN;
		snprintf(call->principal.name, sizeof(call->principal.name), "(assumed %lld) ",
			 (long long)turn->backtest->scratch->head.tree.size);
		status = wr_backtest_run(call, turn, &wr_review_approve_handler);
	}
	return status;
}

static bool would_be_sampled(const struct wr_backtest_turn *turn, const struct wr_entry *twin)
{
	const struct wr_autonomy *autonomy =
		wr_policy_find_autonomy(turn->backtest->policy, twin->category);

	return autonomy != NULL && autonomy->sample > 0 && twin->outcome.verdict <= WR_NARROW &&
	       wr_outcome_grants(&twin->outcome) && twin->approval == 0;
}

static int follow_decision(bool *applied, struct wr_backtest_turn *turn)
{
	const struct wr_entry *entry = &turn->record->entry;
	unsigned marks = wr_marks_get(&turn->backtest->marks, entry->subject);
	bool is_carried = (marks & WR_MARK_CARRIED) != 0;
	struct wr_entry twin;
	bool applies;

	if (!wr_twin_read(&twin, turn, entry->subject) || twin.kind != WR_KIND_DECISION)
		return WR_OK;

	switch (entry->kind) {
	case WR_KIND_APPROVAL:
	case WR_KIND_REJECTION:
		if (!is_carried)
			return judge(applied, turn, twin.index);
		applies = true;
		break;
	case WR_KIND_SAMPLE:
		applies = would_be_sampled(turn, &twin);
		break;
	case WR_KIND_ERASURE:
		applies = is_carried;
		break;
	default:
		/* What the candidate stopped did not run, so it neither failed nor was undone. */
		applies = wr_outcome_grants(&twin.outcome) || (marks & WR_MARK_GRANTED) == 0;
	}
	return applies ? carry(applied, turn, twin.index) : WR_OK;
}

static int override(bool *applied, struct wr_backtest_turn *turn)
{
	const struct wr_entry *entry = &turn->record->entry;

	return attempt(applied, turn, &wr_autonomy_set_handler,
		       json_pack("{s:s, s:s, s:s*, s:b}", "category", entry->category, "level",
				 wr_level_names[entry->to], "actor", entry->actor, "pin",
				 entry->pinned));
}

int wr_backtest_follow(bool *applied, struct wr_backtest_turn *turn)
{
	const struct wr_entry *entry = &turn->record->entry;

	switch (entry->kind) {
	case WR_KIND_APPROVAL:
	case WR_KIND_REJECTION:
	case WR_KIND_SAMPLE:
	case WR_KIND_ERASURE:
	case WR_KIND_CANCELLATION:
	case WR_KIND_RECEIPT:
		return follow_decision(applied, turn);
	case WR_KIND_RESTORATION:
	case WR_KIND_HOLD:
	case WR_KIND_RELEASE:
	case WR_KIND_PIN:
	case WR_KIND_DRIFT:
		return carry(applied, turn, wr_twin_of(turn, entry->subject));
	case WR_KIND_OVERRIDE:
		return override(applied, turn);
	default:
		/* Ladders announce their own moves, and no decision rests on the rest. */
		return WR_OK;
	}
}
