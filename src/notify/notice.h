/* What a receiver is told about a review: ids, names and codes, and never the action's arguments.
 */
#ifndef WR_NOTIFY_NOTICE_H
#define WR_NOTIFY_NOTICE_H

#include "base/json.h"

struct wr_notice {
	const char *message_id; /* the same whenever, and by whichever process, it is sent */
	const char *time;
	const char *tenant;
	bool is_test;     /* if so, the rest is empty */
	const char *body; /* if not null, it is sent as it is, and the rest is empty */

	const char *ledger; /* its origin */
	const char *review_id;
	const char *decision_id;
	const char *actor;
	const char *tool;
	const char *amount; /* this and the next may be null */
	const char *currency;
	const char *expires;
	struct wr_texts reasons;
	struct wr_texts reviewers;
	bool after_the_fact;
};

/* From an answer of `review-show`. The notice borrows from all its inputs. */
int wr_notice_of_review(struct wr_notice *out, struct wr_arena *arena, const char *tenant,
			const char *ledger, const json_t *review);

int wr_notice_of_test(struct wr_notice *out, struct wr_arena *arena, const char *tenant);

/* The body of a Standard Webhooks message. */
int wr_notice_event(const char **out, struct wr_arena *arena, const struct wr_notice *notice);

#endif
