/* A review's life, and the indexes that find one. */
#include "ledger/reviews.h"

#include <stdlib.h>
#include <string.h>

#include "ledger/backlog.h"

#define SPACE_ACTION "review-of-action"
#define SPACE_BINDING "review-of-binding"
#define SPACE_REJECTED "review-rejected"
#define SPACE_OPEN "review-open" /* pending or approved, by action and session */
#define SPACE_QUEUE "queue"
#define SPACE_ACTOR_QUEUE "queue-of-actor"
#define SPACE_SAMPLES "queue-of-samples" /* apart, since they outlast a policy */

int64_t wr_reviews_of_action(struct wr_tables *tables, const char *action)
{
	return wr_tables_get_number(tables, SPACE_ACTION, action);
}

int64_t wr_reviews_of_binding(struct wr_tables *tables, const char *binding)
{
	return wr_tables_get_number(tables, SPACE_BINDING, binding);
}

int64_t wr_reviews_rejecting(struct wr_tables *tables, const char *action)
{
	return wr_tables_get_number(tables, SPACE_REJECTED, action);
}

/* Queues are in the order of expiry, so that a seek passes over all that has run out. */
static const char *still_open(struct wr_tables *tables, int64_t now)
{
	return wr_tables_join(tables, wr_tables_time_key(tables, now), WR_KEY_END);
}

static void set_listed(struct wr_tables *tables, const char *space, const char *prefix,
		       const struct wr_review *review, bool listed)
{
	const char *key =
		wr_tables_join(tables, prefix, wr_tables_time_key(tables, review->expires), "-",
			       wr_tables_index_key(tables, review->index));

	if (listed)
		wr_tables_put_number(tables, space, key, review->index);
	else
		wr_tables_put(tables, space, key, NULL);
}

/* Writes a review whose status may have changed, and keeps the queues in step. */
static void save(struct wr_tables *tables, const struct wr_review *review)
{
	bool is_pending = review->status == WR_REVIEW_PENDING;

	wr_review_put(tables, review);
	if (!is_pending)
		wr_backlog_remove(tables, review);
	if (review->is_sample) {
		set_listed(tables, SPACE_SAMPLES, "", review, is_pending);
		return;
	}
	set_listed(tables, SPACE_QUEUE, "", review, is_pending);
	set_listed(tables, SPACE_ACTOR_QUEUE, wr_tables_quote(tables, review->actor), review,
		   is_pending);
	set_listed(tables, SPACE_OPEN, wr_tables_join(tables, review->action, review->session),
		   review, is_pending || review->status == WR_REVIEW_APPROVED);
}

/* Start `cursor` as null. */
static bool next_superseded(struct wr_review *out, const char **cursor, struct wr_tables *tables,
			    const struct wr_entry *grant)
{
	const char *prefix = wr_tables_join(tables, grant->action, grant->session);

	if (*cursor == NULL)
		*cursor = wr_tables_join(tables, prefix, still_open(tables, grant->time));
	for (;;) {
		struct wr_pair pair = wr_tables_next(tables, SPACE_OPEN, prefix, *cursor);

		if (pair.key == NULL)
			return false;
		*cursor = pair.key;
		if (wr_review_get(out, tables, wr_tables_number(tables, SPACE_OPEN, pair.value)) &&
		    (out->status == WR_REVIEW_PENDING || grant->approval == 0))
			return true;
	}
}

int64_t wr_reviews_superseded_by(struct wr_tables *tables, const struct wr_entry *grant)
{
	struct wr_review review;
	const char *cursor = NULL;

	return next_superseded(&review, &cursor, tables, grant) ? review.index : 0;
}

int64_t wr_reviews_count_waiting(struct wr_tables *tables, const char *actor, int64_t now,
				 int64_t most)
{
	const char *prefix = wr_tables_quote(tables, actor);
	struct wr_pair pair = wr_tables_seek(tables, SPACE_ACTOR_QUEUE, prefix,
					     still_open(tables, now), WR_FORWARD);
	int64_t count = 0;

	for (; pair.key != NULL && count < most; count++)
		pair = wr_tables_next(tables, SPACE_ACTOR_QUEUE, prefix, pair.key);
	return count;
}

int64_t wr_reviews_next_queued(const char **cursor, struct wr_tables *tables, int64_t now)
{
	const char *start = still_open(tables, now);
	const char *after = strcmp(*cursor, start) > 0 ? *cursor : start;
	struct wr_pair pair = wr_tables_next(tables, SPACE_QUEUE, "", after);
	struct wr_pair sample = wr_tables_next(tables, SPACE_SAMPLES, "", after);

	if (sample.key != NULL && (pair.key == NULL || strcmp(sample.key, pair.key) < 0))
		pair = sample;
	if (pair.key != NULL)
		*cursor = pair.key;
	return wr_tables_number(tables, SPACE_QUEUE, pair.value);
}

void wr_reviews_fold_policy(struct wr_tables *tables)
{
	wr_backlog_fold_policy(tables);
	wr_tables_clear(tables, SPACE_OPEN);
	wr_tables_clear(tables, SPACE_QUEUE);
	wr_tables_clear(tables, SPACE_ACTOR_QUEUE);
}

/* A lapse is written down, so that going back to the policy that decided revives nothing. */
static void carry_over(struct wr_tables *tables, int64_t index, const struct wr_rollout *before,
		       const struct wr_rollout *after)
{
	struct wr_review review;

	if (!wr_review_get(&review, tables, index))
		return;
	if (wr_rollout_covers(before, review.actor) != wr_rollout_covers(after, review.actor)) {
		review.status = WR_REVIEW_EXPIRED;
		save(tables, &review);
	} else if (review.policy != after->active) {
		review.policy = after->active;
		wr_review_put(tables, &review);
	}
}

struct listing {
	struct wr_tables *tables;
	int64_t *indexes;
	size_t count;
};

static int list_review(void *context, const char *space, const char *key, const char *value)
{
	struct listing *listing = context;
	int64_t *indexes = wr_arena_extend(listing->tables->arena, listing->indexes, listing->count,
					   sizeof(*indexes));

	(void)key;
	if (indexes == NULL)
		return wr_no_memory();
	listing->indexes = indexes;
	indexes[listing->count++] = wr_tables_number(listing->tables, space, value);
	return listing->tables->status;
}

static int compare_indexes(const void *left, const void *right)
{
	return (*(const int64_t *)left > *(const int64_t *)right) -
	       (*(const int64_t *)left < *(const int64_t *)right);
}

/* Oldest first, which is how most of their rows lie. There may be very many. */
static struct listing list_open(struct wr_tables *tables)
{
	struct wr_store *store = tables->store;
	struct listing listing = {tables};

	if (tables->status == WR_OK)
		tables->status =
			store->backend->state_scan(store, SPACE_OPEN, list_review, &listing);
	if (listing.count > 0)
		qsort(listing.indexes, listing.count, sizeof(*listing.indexes), compare_indexes);
	return listing;
}

void wr_reviews_fold_step(struct wr_tables *tables, const struct wr_rollout *before,
			  const struct wr_rollout *after)
{
	struct listing open = list_open(tables);
	struct wr_arena arena = {0};

	for (size_t i = 0; tables->status == WR_OK && i < open.count; i++) {
		struct wr_tables passing = {tables->store, &arena};

		wr_arena_reset(&arena);
		carry_over(&passing, open.indexes[i], before, after);
		tables->status = passing.status;
	}
	wr_arena_free(&arena);
}

void wr_reviews_fold_restoration(struct wr_tables *tables, const struct wr_entry *restoration)
{
	struct listing open = list_open(tables);
	struct wr_arena arena = {0};

	for (size_t i = 0; tables->status == WR_OK && i < open.count; i++) {
		struct wr_tables passing = {tables->store, &arena};

		wr_arena_reset(&arena);
		wr_reviews_withdraw(&passing, open.indexes[i], restoration);
		tables->status = passing.status;
	}
	wr_arena_free(&arena);
}

static void add_name(struct wr_texts *names, struct wr_tables *tables, const struct wr_entry *entry)
{
	const char *author = entry->by != NULL ? entry->by : WR_OPERATOR_NAME;
	const char *name = entry->by_host ? WR_HOST_NAME : author;

	if (!wr_texts_contain(names, name))
		wr_tables_note(tables, wr_texts_add(names, tables->arena, name));
}

/* `cause` is the decision itself, or the entry that sampled it. */
static void open_review(struct wr_tables *tables, const struct wr_entry *decision,
			const struct wr_entry *cause, int64_t policy)
{
	struct wr_review review = {
		.index = decision->index,
		.is_sample = cause != decision,
		.opened = cause->time,
		.expires = cause->review_expires,
		.policy = policy,
		.actor = decision->actor,
		.action = decision->action,
		.session = decision->session,
		.follows = decision->approval,
		.needed = cause->approvals > 1 ? cause->approvals : 1,
	};
	struct wr_review earlier;

	/* Its reviewers are shown the smaller amount, so that is the most that they approve. */
	if (review.follows != 0 && wr_review_get(&earlier, tables, review.follows))
		review.amount = earlier.amount;
	add_name(&review.proposers, tables, decision);
	save(tables, &review);
	wr_backlog_add(tables, &review, decision);
}

void wr_reviews_fold_sample(struct wr_tables *tables, const struct wr_entry *sample,
			    const struct wr_entry *decision)
{
	open_review(tables, decision, sample, decision->policy);
}

void wr_reviews_withdraw(struct wr_tables *tables, int64_t index, const struct wr_entry *cause)
{
	struct wr_review review;

	if (!wr_review_get(&review, tables, index) ||
	    wr_review_status_at(&review, cause->time, review.policy) > WR_REVIEW_APPROVED ||
	    (review.is_sample && review.status == WR_REVIEW_APPROVED))
		return;
	review.status = WR_REVIEW_EXPIRED;
	review.use = cause->index;
	save(tables, &review);
}

static void withdraw_superseded(struct wr_tables *tables, const struct wr_entry *decision)
{
	struct wr_review review;
	const char *cursor = NULL;

	wr_reviews_withdraw(tables, decision->supersedes, decision);
	while (wr_outcome_grants(&decision->outcome) &&
	       next_superseded(&review, &cursor, tables, decision)) {
		review.status = WR_REVIEW_EXPIRED;
		save(tables, &review);
	}
}

void wr_reviews_fold_decision(struct wr_tables *tables, const struct wr_entry *decision,
			      int64_t active)
{
	struct wr_review review;

	if (decision->approval != 0 && wr_review_get(&review, tables, decision->approval)) {
		review.status = WR_REVIEW_USED;
		review.use = decision->index;
		save(tables, &review);
	}
	if (decision->supersedes != 0)
		withdraw_superseded(tables, decision);
	if (decision->review == 0 || decision->binding == NULL)
		return;

	if (decision->review == decision->index) {
		open_review(tables, decision, decision, active);
		wr_tables_put_number(tables, SPACE_ACTION, decision->action, decision->index);
		wr_tables_put_number(tables, SPACE_BINDING, decision->binding, decision->index);
	} else if (wr_review_get(&review, tables, decision->review)) {
		add_name(&review.proposers, tables, decision);
		wr_review_put(tables, &review);
	}
}

static void add_approval(struct wr_review *review, struct wr_tables *tables,
			 const struct wr_entry *approval)
{
	struct wr_decimal offered = wr_tables_decimal(tables, "amount", approval->amount);
	struct wr_decimal least = wr_tables_decimal(tables, "amount", review->amount);

	if (approval->amount != NULL &&
	    (review->amount == NULL || wr_decimal_compare(&offered, &least) < 0))
		review->amount = approval->amount;
	review->needed = wr_review_needs(review, approval->hasty);
	if (approval->by_host)
		review->host = approval->by != NULL ? approval->by : WR_OPERATOR_NAME;
	review->careful = review->careful || !approval->hasty;
	add_name(&review->approvers, tables, approval);
	if ((int64_t)review->approvers.count >= review->needed)
		review->status = WR_REVIEW_APPROVED;
}

/* Of two rejections of one action, the one that blocks for longer counts. */
static void add_rejection(struct wr_review *review, struct wr_tables *tables)
{
	struct wr_review earlier;

	review->status = WR_REVIEW_REJECTED;
	wr_review_get(&earlier, tables, wr_reviews_rejecting(tables, review->action));
	if (!review->is_sample && review->expires > earlier.expires)
		wr_tables_put_number(tables, SPACE_REJECTED, review->action, review->index);
}

bool wr_reviews_fold_verdict(struct wr_review *out, struct wr_tables *tables,
			     const struct wr_entry *verdict)
{
	if (!wr_review_get(out, tables, verdict->subject) || out->status != WR_REVIEW_PENDING)
		return false;
	out->judged = verdict->time;
	if (verdict->kind == WR_KIND_APPROVAL)
		add_approval(out, tables, verdict);
	else
		add_rejection(out, tables);
	save(tables, out);
	return tables->status == WR_OK;
}
