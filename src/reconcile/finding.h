/*
 * What a run found out about each payout. Records are named by their place in the books, and
 * everything here lives in the arena that was given to wr_reconcile().
 */
#ifndef WR_RECONCILE_FINDING_H
#define WR_RECONCILE_FINDING_H

#include "reconcile/journal.h"
#include "reconcile/likely.h"
#include "reconcile/set.h"

#define WR_MOST_EXPLANATIONS 4
#define WR_MOST_REDUCTIONS 5

enum wr_finding_verdict {
	WR_INSUFFICIENT, /* not searched to the end, or one match that may be chance */
	WR_CONTRADICTED, /* no set matches */
	WR_AMBIGUOUS,    /* several do */
	WR_PROVEN,
};

enum wr_proof_rule {
	WR_BY_REFERENCE, /* the gateway's records name the payout, and add up */
	WR_BY_CHOICE,    /* a person chose the orders, and they add up */
	WR_BY_CLOSED_DAY,
	WR_BY_RARE_MATCH,
	WR_BY_LONE_ORDER, /* one order equals it, and only sets of three or more also do */
	WR_PROOF_RULE_COUNT
};

/* The most matches that chance alone may be expected to give, for each rule to apply. */
#define WR_MOST_CLOSED_DAY_LAMBDA 0.01
#define WR_MOST_RARE_MATCH_LAMBDA 0.005
#define WR_MOST_LONE_ORDER_LAMBDA 0.002

/* What a proof takes for granted. A proof holds a sum of these. */
enum wr_assumption {
	WR_ASSUMES_LAG = 1 << 0,
	WR_ASSUMES_ONE_DAY = 1 << 1,
	WR_ASSUMES_NOTHING_CANCELS = 1 << 2,
	WR_ASSUMES_NO_COINCIDENCE = 1 << 3,
	WR_ASSUMES_EARLIER_PROOFS = 1 << 4,
	WR_ASSUMES_CHOICE =
		1 << 5, /* its own or, through the orders left to it, another payout's */
	WR_ASSUMES_LARGER_SETS_ARE_CHANCE = 1 << 6,
};
#define WR_ASSUMPTION_COUNT 7

struct wr_payout_proof {
	size_t payout;
	enum wr_proof_rule rule;
	unsigned assumptions;
	double lambda; /* the matches that chance alone would give */
	const char *solver;

	struct wr_set orders;
	struct wr_set adjustments;
	int64_t gross;
	int64_t fee;
	int64_t tax;
	int64_t adjustment; /* kept back by the gateway, so never negative */
	int64_t net;        /* gross - fee - tax - adjustment */
	int64_t residual;   /* the payout - net */
	int64_t tolerance;

	size_t step;        /* the proof takes proofs and closures of lower steps as given */
	wr_day day;         /* closed day: the capture day */
	struct wr_set with; /* closed day: the payouts that add up to it, this one included */
	size_t depth;       /* closed day: how many of them, smallest first, were enumerated */
};

/* A capture day whose open orders add up to some payouts, which then draw on no other day. */
struct wr_closure {
	wr_day day;
	struct wr_set payouts;
	struct wr_set adjustments; /* that name no payout, and were kept back from these */
	size_t unpaid;             /* the one order left over, or WR_NO_RECORD */
	double lambda;
	size_t step;
};

enum wr_integrity {
	WR_SPACE_ABSENT,
	WR_SPACE_COMPROMISED, /* a reduction is known to have dropped a true member */
	WR_SPACE_HEURISTIC,
	WR_SPACE_VALIDATED, /* every reduction is deterministic */
};

struct wr_reduction {
	const char *name;
	size_t removed;
	const char *reason;
	bool is_deterministic;
};

/* The path from all orders to a payout's candidates: universe - removed = candidates. */
struct wr_space {
	size_t universe;
	struct wr_reduction reductions[WR_MOST_REDUCTIONS];
	size_t reduction_count;
	struct wr_set candidates;
	enum wr_integrity integrity;
};

struct wr_explanation {
	struct wr_set orders;
	struct wr_set adjustments;
	int64_t residual;
};

/* Why a payout is open. */
enum wr_open_reason {
	WR_NOT_OPEN,
	WR_SEVERAL_SETS,
	WR_MAY_BE_CHANCE,
	WR_NO_SET,
	WR_NO_CANDIDATES,
	WR_LINKS_DO_NOT_ADD_UP,
	WR_TOO_MANY_CANDIDATES,
	WR_TERMS_IN_DOUBT,
	WR_CHECKER_REFUSED,
	WR_CHOICE_DISAGREES,
};

enum wr_fetch_kind {
	WR_FETCH_NOTHING,
	WR_FETCH_ORDER_PAYOUT,  /* the gateway's record of which payout paid `order` */
	WR_FETCH_ADJUSTMENT,    /* a refund or chargeback record for the unexplained amount */
	WR_FETCH_PAYOUT_REPORT, /* the gateway's list of what this payout holds */
};

/* The one record that would settle an open payout. */
struct wr_fetch {
	enum wr_fetch_kind kind;
	size_t order; /* or WR_NO_RECORD */
};

enum wr_posting_action {
	WR_POSTING_REVIEW,
	WR_POSTING_BLOCK,
	WR_POSTING_AUTO
};

struct wr_price {
	enum wr_posting_action action;
	const char *why; /* a sentence */

	/* The rest is set for a proved payout. */
	const char *stratum;
	size_t trials; /* proofs of this stratum in the calibration data */
	size_t wrong;
	double bound; /* on the share of false proofs */
	int64_t loss; /* expected of posting, at that bound */
	int64_t review_cost;
};

struct wr_payout_finding {
	size_t payout;
	enum wr_finding_verdict verdict;
	const struct wr_payout_proof *proof; /* null unless proved */
	struct wr_space space;

	/* The first few sets that match. For WR_CONTRADICTED, the nearest set, if there is one. */
	struct wr_explanation explanations[WR_MOST_EXPLANATIONS];
	size_t explanation_count;
	size_t match_count; /* of all the sets found, listed or not */
	bool is_complete;   /* there are no more than `match_count` */

	struct wr_set undisputed; /* in every match; empty unless `is_complete` */
	struct wr_set disputed;   /* in some but not all of those found */
	int64_t undisputed_net;
	int64_t disputed_net;

	enum wr_open_reason reason;
	int64_t unexplained; /* for WR_CONTRADICTED, the payout less the nearest set */
	struct wr_fetch fetch;

	struct wr_likely likely;
	struct wr_price price;
};

/* The data contradicts the terms, or calibration data was set aside. */
struct wr_run_warning {
	const char *code;
	const char *text; /* may quote ids from the books */
};

struct wr_payout_findings {
	struct wr_payout_finding *items; /* one for each payout, in the books' order */
	size_t count;
	struct wr_closure *closures;
	size_t closure_count;
	size_t choice_step; /* people's choices count as links from this step on */
	struct wr_run_warning *warnings;
	size_t warning_count;
	bool is_calibrated; /* if not, the likely tier's probabilities come from a broad prior */
};

/* Takes `text` as it is. If that is null, or memory runs out, WR_NO_MEMORY. */
int wr_findings_warn(struct wr_payout_findings *findings, struct wr_arena *arena, const char *code,
		     const char *text);

/* For each order, the payout whose proof holds it, or WR_NO_RECORD. Null if memory runs out. */
size_t *wr_proved_in(struct wr_arena *arena, const struct wr_books *books,
		     const struct wr_payout_findings *findings);

/* Adds up these records of the books. */
struct wr_journal_sums wr_sums_of(const struct wr_books *books, size_t payout,
				  const struct wr_set *orders, const struct wr_set *adjustments);

/* Whether the rule only follows links, and infers nothing from amounts. */
bool wr_proof_rule_is_join(enum wr_proof_rule rule);

/* Names for output, such as "PROVEN", "closed_day", "heuristic" and "AUTO_POST". */
const char *wr_finding_verdict_name(enum wr_finding_verdict verdict);
const char *wr_proof_rule_name(enum wr_proof_rule rule);
const char *wr_integrity_name(enum wr_integrity integrity);
const char *wr_open_reason_name(enum wr_open_reason reason);
const char *wr_fetch_kind_name(enum wr_fetch_kind kind);
const char *wr_posting_action_name(enum wr_posting_action action);

/* `bit` is below WR_ASSUMPTION_COUNT, and stands for the assumption `1 << bit`. */
const char *wr_assumption_name(unsigned bit);

/* Phrases for people, in lower case and with no full stop. */
const char *wr_assumption_text(unsigned bit);
const char *wr_open_reason_text(enum wr_open_reason reason);

#endif
