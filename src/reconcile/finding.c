#include "reconcile/finding.h"

struct wording {
	const char *name;
	const char *text;
};

static const struct wording assumptions[WR_ASSUMPTION_COUNT] = {
	{"lag", "orders are paid within the declared lag"},
	{"one_day_per_payout", "a payout draws on one capture day"},
	{"nothing_cancels", "no unrecorded adjustments cancel each other"},
	{"no_coincidence", "the match is not a coincidence"},
	{"earlier_proofs", "the proofs that took other orders are right"},
	{"choice", "a person's choice is right"},
	{"larger_sets_are_chance", "sets of three or more orders that also add up do so by chance"},
};

static const struct wording reasons[] = {
	[WR_NOT_OPEN] = {"none", "it is proved"},
	[WR_SEVERAL_SETS] = {"several_sets", "several sets of orders add up to it"},
	[WR_MAY_BE_CHANCE] = {"may_be_chance", "one set adds up to it, but may do so by chance"},
	[WR_NO_SET] = {"no_set", "no set of orders adds up to it"},
	[WR_NO_CANDIDATES] = {"no_candidates", "no open order is due on its date"},
	[WR_LINKS_DO_NOT_ADD_UP] = {"links_do_not_add_up",
				    "the records that name it do not add up to it"},
	[WR_TOO_MANY_CANDIDATES] = {"too_large", "it has too many candidates to search"},
	[WR_TERMS_IN_DOUBT] = {"terms_in_doubt", "the data contradicts the declared terms"},
	[WR_CHECKER_REFUSED] = {"checker_refused", "the checker refused its proof"},
	[WR_CHOICE_DISAGREES] = {"choice_disagrees", "a person's choice contradicts its proof"},
};

int wr_findings_warn(struct wr_payout_findings *findings, struct wr_arena *arena, const char *code,
		     const char *text)
{
	struct wr_run_warning *warnings = wr_arena_extend(
		arena, findings->warnings, findings->warning_count, sizeof(*warnings));

	if (warnings == NULL || text == NULL)
		return wr_no_memory();
	warnings[findings->warning_count++] = (struct wr_run_warning){code, text};
	findings->warnings = warnings;
	return WR_OK;
}

size_t *wr_proved_in(struct wr_arena *arena, const struct wr_books *books,
		     const struct wr_payout_findings *findings)
{
	size_t *payouts = wr_arena_array(arena, books->order_count, sizeof(*payouts));

	if (payouts == NULL)
		return NULL;
	for (size_t i = 0; i < books->order_count; i++)
		payouts[i] = WR_NO_RECORD;
	for (size_t i = 0; i < findings->count; i++) {
		const struct wr_payout_proof *proof = findings->items[i].proof;

		for (size_t j = 0; proof != NULL && j < proof->orders.count; j++)
			payouts[proof->orders.items[j]] = i;
	}
	return payouts;
}

struct wr_journal_sums wr_sums_of(const struct wr_books *books, size_t payout,
				  const struct wr_set *orders, const struct wr_set *adjustments)
{
	struct wr_journal_sums sums = {.payout = books->payouts[payout].net};

	for (size_t i = 0; i < orders->count; i++) {
		const struct wr_order *order = &books->orders[orders->items[i]];

		sums.gross += order->gross;
		sums.fee += order->fee;
		sums.tax += order->tax;
	}
	for (size_t i = 0; i < adjustments->count; i++)
		sums.kept_back += books->adjustments[adjustments->items[i]].amount;
	return sums;
}

bool wr_proof_rule_is_join(enum wr_proof_rule rule)
{
	return rule == WR_BY_REFERENCE || rule == WR_BY_CHOICE;
}

const char *wr_finding_verdict_name(enum wr_finding_verdict verdict)
{
	static const char *const names[] = {"INSUFFICIENT", "CONTRADICTED", "AMBIGUOUS", "PROVEN"};

	return names[verdict];
}

const char *wr_proof_rule_name(enum wr_proof_rule rule)
{
	static const char *const names[] = {"reference", "choice", "closed_day", "rare_match",
					    "lone_order"};

	return names[rule];
}

const char *wr_integrity_name(enum wr_integrity integrity)
{
	static const char *const names[] = {"absent", "compromised", "heuristic", "validated"};

	return names[integrity];
}

const char *wr_open_reason_name(enum wr_open_reason reason)
{
	return reasons[reason].name;
}

const char *wr_open_reason_text(enum wr_open_reason reason)
{
	return reasons[reason].text;
}

const char *wr_fetch_kind_name(enum wr_fetch_kind kind)
{
	static const char *const names[] = {"nothing", "order_payout", "adjustment",
					    "payout_report"};

	return names[kind];
}

const char *wr_posting_action_name(enum wr_posting_action action)
{
	static const char *const names[] = {"REVIEW", "BLOCK", "AUTO_POST"};

	return names[action];
}

const char *wr_assumption_name(unsigned bit)
{
	return assumptions[bit].name;
}

const char *wr_assumption_text(unsigned bit)
{
	return assumptions[bit].text;
}
