#include "decision.h"

#include "base/json_write.h"
#include "base/time.h"
#include "gate/feedback.h"
#include "gate/redact.h"
#include "gate/survey.h"
#include "policy/budget.h"

/* 2027-01-05T10:00:00Z, a Tuesday. */
#define NOW (1799143200 * WR_SECOND)
#define BUSY 1000

struct trial {
	struct wr_arena *arena;
	const struct wr_policy *policy;
	struct wr_proposal proposal;
	struct wr_survey survey;
};

const struct wr_policy *fuzz_policy(struct wr_arena *arena, const char *text)
{
	struct wr_policy_source source = {.name = "warrant.yaml", .text = text};
	const struct wr_policy *policy = NULL;
	int status = wr_policy_load(&policy, arena, &source, wr_guard_families);

	return fuzz_accepted(status) ? policy : NULL;
}

/* The facts of a ledger in which everything that was asked about has happened `times` times. */
static struct wr_facts make_facts(const struct trial *trial, int64_t times)
{
	const struct wr_survey *survey = &trial->survey;
	struct wr_facts facts = {
		.now = NOW,
		.ladder = {.known = true, .level = WR_LEVEL_AUTO, .earned = times > 0},
		.identity = {"default", 1, "digest", NOW - WR_DAY},
		.notes = survey->notes,
		.spending_count = 2 * trial->policy->budget_count,
		.history_count = survey->question_count,
	};

	facts.spending =
		wr_arena_array(trial->arena, facts.spending_count, sizeof(*facts.spending));
	facts.histories =
		wr_arena_array(trial->arena, facts.history_count, sizeof(*facts.histories));
	REQUIRE(facts.spending != NULL && facts.histories != NULL);

	for (size_t i = 0; i < facts.spending_count; i++) {
		facts.spending[i].budget = trial->policy->budgets[i / 2].name;
		facts.spending[i].counts = i % 2 == 1;
		wr_decimal_from_integer(&facts.spending[i].spent, times);
	}
	for (size_t i = 0; i < facts.history_count; i++) {
		const struct wr_question *question = &survey->questions[i];

		facts.histories[i] = (struct wr_history){question->topic, question->item, times,
							 times, times > 0 ? NOW - WR_HOUR : 0};
	}
	return facts;
}

static void require_words_are_json(struct wr_arena *arena, const struct wr_decision *decision)
{
	struct wr_buffer text = {.arena = arena};

	wr_buffer_text(&text, "[{");
	wr_feedback_put(&text, &decision->outcome);
	wr_buffer_char(&text, '}');
	for (size_t i = 0; i < decision->finding_count; i++) {
		wr_json_next(&text);
		wr_finding_write(&text, &decision->findings[i]);
	}
	wr_buffer_char(&text, ']');
	REQUIRE(fuzz_json(arena, text.data) != NULL);
}

static struct wr_outcome decide(const struct trial *trial, const struct wr_facts *facts)
{
	struct wr_decision decision;
	const struct wr_outcome *outcome = &decision.outcome;

	REQUIRE(wr_decide(&decision, trial->arena, trial->policy, &trial->proposal, facts) ==
		WR_OK);
	for (size_t i = 0; i < decision.finding_count; i++)
		REQUIRE(decision.findings[i].verdict <= outcome->verdict);
	REQUIRE(outcome->mode >= decision.tool->mode);
	REQUIRE(outcome->verdict == WR_ADMIT || outcome->reasons.count > 0);
	if (outcome->mode == WR_MODE_ENFORCE)
		REQUIRE(outcome->effect == outcome->verdict);
	if (wr_outcome_grants(outcome) && decision.proposed.state == WR_MONEY_KNOWN)
		REQUIRE(wr_decimal_compare(&decision.granted.value, &decision.proposed.value) <= 0);
	require_words_are_json(trial->arena, &decision);
	return decision.outcome;
}

static const char *action_text(const struct trial *trial)
{
	const char *text = NULL;

	REQUIRE(wr_action_text(&text, trial->arena, &trial->proposal.action) == WR_OK);
	return text;
}

static void read_again(struct trial *trial, const char *text)
{
	const json_t *json = fuzz_json(trial->arena, text);

	REQUIRE(json != NULL);
	REQUIRE(wr_proposal_read(&trial->proposal, trial->arena, json) == WR_OK);
}

/* An enforcer is handed the granted action, and reads it again to redeem the warrant. */
static void require_action_is_stable(struct trial trial)
{
	const char *text = action_text(&trial);

	read_again(&trial, text);
	REQUIRE(strcmp(action_text(&trial), text) == 0);
}

/* A payload holds the proposal in canonical form, and the facts as JSON. */
static void require_replay(struct trial trial, const struct wr_facts *facts,
			   const struct wr_outcome *outcome)
{
	struct wr_buffer text = {.arena = trial.arena};
	struct wr_facts stored;

	read_again(&trial, fuzz_canonical(trial.arena, trial.proposal.json));
	wr_facts_write(&text, facts);
	REQUIRE(wr_facts_read(&stored, trial.arena, fuzz_json(trial.arena, text.data)) == WR_OK);

	struct wr_outcome again = decide(&trial, &stored);

	REQUIRE(wr_outcome_equal(outcome, &again));
}

int fuzz_decide(struct wr_arena *arena, const struct wr_policy *policy, const json_t *json)
{
	struct trial trial = {arena, policy, .survey.session = "session"};
	struct wr_texts redacted = {0};
	const json_t *kept = NULL;

	if (json == NULL || !fuzz_accepted(wr_proposal_read(&trial.proposal, arena, json)))
		return -1;
	require_action_is_stable(trial);
	REQUIRE(wr_survey(&trial.survey, arena, policy, &trial.proposal) == WR_OK);
	REQUIRE(wr_redact(&kept, &redacted, arena, trial.survey.tool, json) == WR_OK);

	struct wr_facts fresh = make_facts(&trial, 0);
	struct wr_facts busy = make_facts(&trial, BUSY);
	struct wr_outcome outcome = decide(&trial, &fresh);

	require_replay(trial, &fresh, &outcome);
	REQUIRE(wr_texts_add(&busy.labels, arena, WR_UNTRUSTED) == WR_OK);
	busy.hold = 1;
	REQUIRE(decide(&trial, &busy).verdict >= WR_REVIEW);
	return (int)outcome.verdict;
}
