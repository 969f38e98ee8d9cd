/* Reviews. Each is known by the index of the decision that it is about. */
#ifndef WR_LEDGER_REVIEWS_H
#define WR_LEDGER_REVIEWS_H

#include "ledger/rollout.h"

enum wr_review_status {
	WR_REVIEW_PENDING,
	WR_REVIEW_APPROVED,
	WR_REVIEW_REJECTED,
	WR_REVIEW_EXPIRED,
	WR_REVIEW_USED,
};

extern const char *const wr_review_status_names[];

/* In `approvers` and `proposers`, where each other text is a key's name. */
#define WR_OPERATOR_NAME ""
#define WR_HOST_NAME "(host) " /* no key's name ends with a space */

struct wr_review {
	int64_t index;
	enum wr_review_status status; /* as the last entry left it; see wr_review_status_at() */
	bool is_sample;               /* the action was granted, and is checked after the fact */
	int64_t opened;
	int64_t expires;
	int64_t policy; /* it is open while this one is active; a candidate may have decided it */
	const char *actor;
	const char *action; /* keyed digests */
	const char *session;
	int64_t follows; /* a review whose approval left the action held for a new reason */
	struct wr_texts proposers;

	int64_t needed;
	struct wr_texts approvers;
	const char *host;   /* if a host's prompt approved it, the key that said so */
	bool careful;       /* an approver was not hasty */
	const char *amount; /* the least that was approved, if less than proposed */
	int64_t judged;     /* the time of the latest verdict */
	int64_t use;        /* the decision that used the approval, or what withdrew it */
};

/* False if there is none. */
bool wr_review_get(struct wr_review *out, struct wr_tables *tables, int64_t index);
void wr_review_put(struct wr_tables *tables, const struct wr_review *review);

/* How many approvals it needs in all, once it has one that is hasty or not. */
int64_t wr_review_needs(const struct wr_review *review, bool hasty);

/* Time, or another policy, ends a review without an entry. `policy` is the active one. */
enum wr_review_status wr_review_status_at(const struct wr_review *review, int64_t now,
					  int64_t policy);

/* The latest review of an action, the latest of one binding, and the latest that was rejected. */
int64_t wr_reviews_of_action(struct wr_tables *tables, const char *action);
int64_t wr_reviews_of_binding(struct wr_tables *tables, const char *binding);
int64_t wr_reviews_rejecting(struct wr_tables *tables, const char *action);

/*
 * The first of the reviews that a grant ends, or 0: those of the same action in the same session
 * that are pending or, if the grant used no approval, approved. The fold ends them all.
 */
int64_t wr_reviews_superseded_by(struct wr_tables *tables, const struct wr_entry *grant);

/* How many held actions of the actor are waiting, counting no further than `most`. */
int64_t wr_reviews_count_waiting(struct wr_tables *tables, const char *actor, int64_t now,
				 int64_t most);

/* The next pending review, the soonest to expire first; 0 at the end. Start `cursor` as "". */
int64_t wr_reviews_next_queued(const char **cursor, struct wr_tables *tables, int64_t now);

/* For the fold. */
void wr_reviews_fold_policy(struct wr_tables *tables);
void wr_reviews_fold_restoration(struct wr_tables *tables, const struct wr_entry *restoration);
void wr_reviews_fold_step(struct wr_tables *tables, const struct wr_rollout *before,
			  const struct wr_rollout *after);
void wr_reviews_fold_decision(struct wr_tables *tables, const struct wr_entry *decision,
			      int64_t active);
void wr_reviews_fold_sample(struct wr_tables *tables, const struct wr_entry *sample,
			    const struct wr_entry *decision);
void wr_reviews_withdraw(struct wr_tables *tables, int64_t index, const struct wr_entry *cause);

/* Gives the review as the verdict leaves it. False if it was not pending. */
bool wr_reviews_fold_verdict(struct wr_review *out, struct wr_tables *tables,
			     const struct wr_entry *verdict);

#endif
