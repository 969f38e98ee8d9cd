#include "ledger/fold.h"

#include "ledger/holds.h"
#include "ledger/keys.h"
#include "ledger/labels.h"
#include "ledger/ladders.h"
#include "ledger/pins.h"
#include "ledger/postings.h"
#include "ledger/restoration.h"
#include "ledger/retention.h"
#include "ledger/reviewers.h"
#include "ledger/reviews.h"
#include "ledger/rotation.h"
#include "ledger/shadows.h"
#include "ledger/signers.h"
#include "ledger/spending.h"
#include "ledger/state.h"
#include "ledger/summaries.h"
#include "ledger/tenancy.h"
#include "ledger/trails.h"

bool wr_fold_read_decision(struct wr_entry *out, struct wr_fold *fold, struct wr_tables *tables,
			   int64_t index)
{
	struct wr_row row;

	if (fold->source == NULL || tables->status != WR_OK)
		return false;
	tables->status = fold->source->backend->row_get(&row, fold->source, tables->arena, index);
	if (tables->status == WR_OK)
		tables->status = wr_entry_decode(out, tables->arena, row.entry);
	return tables->status == WR_OK && out->kind == WR_KIND_DECISION;
}

static void fold_policy(struct wr_fold *fold, struct wr_tables *tables,
			const struct wr_entry *entry)
{
	struct wr_plan before = wr_fold_replace_plan(fold, tables, entry);
	const struct wr_plan *after = wr_fold_plan(fold, tables);

	if (entry->kind == WR_KIND_CANDIDATE)
		wr_shadows_clear(tables);
	else if (entry->kind == WR_KIND_POLICY && entry->stage == WR_STAGE_NONE)
		wr_reviews_fold_policy(tables);
	else
		wr_reviews_fold_step(tables, &before.rollout, &after->rollout);
	wr_signers_fold(tables, entry);
	wr_spending_fold_policy(fold, tables, &before, entry);
	wr_ladders_fold_policy(tables, &before, after, entry);
}

static void fold_shadow(struct wr_fold *fold, struct wr_tables *tables,
			const struct wr_entry *entry)
{
	struct wr_entry decision;

	wr_shadows_count(tables, entry);
	if (!wr_shadow_has_reading(entry) ||
	    !wr_fold_read_decision(&decision, fold, tables, entry->subject))
		return;
	wr_shadows_keep_reading(tables, entry);
	wr_spending_charge_reading(tables, wr_fold_plan(fold, tables), &decision);
}

static void fold_decision(struct wr_fold *fold, struct wr_tables *tables,
			  const struct wr_entry *entry)
{
	const struct wr_plan *plan = wr_fold_plan(fold, tables);

	wr_reviews_fold_decision(tables, entry, plan->rollout.active);
	wr_labels_fold(tables, entry);
	wr_tenancy_fold(tables, entry);
	wr_ladders_fold_decision(tables, plan, entry);
	if (fold->source != NULL)
		wr_spending_charge(tables, plan, entry);
	if (entry->corrects != 0) {
		struct wr_standing standing = wr_standing_get(tables, entry->corrects);

		standing.corrections++;
		wr_standing_put(tables, entry->corrects, &standing);
	}
}

static void fold_follow_up(struct wr_fold *fold, struct wr_tables *tables,
			   const struct wr_entry *entry)
{
	const struct wr_standing before = wr_standing_get(tables, entry->subject);
	const struct wr_standing after = wr_standing_after(before, entry);
	bool moves_money = (before.returned != 0) != (after.returned != 0);
	bool is_new_fault = before.fault != after.fault;
	struct wr_entry decision;

	wr_standing_put(tables, entry->subject, &after);
	if (!(moves_money || is_new_fault) ||
	    !wr_fold_read_decision(&decision, fold, tables, entry->subject))
		return;
	if (moves_money)
		wr_spending_return(tables, wr_fold_plan(fold, tables), &decision,
				   after.returned != 0);
	if (is_new_fault)
		wr_ladders_fold_fault(tables, wr_fold_plan(fold, tables), &decision, entry->time);
}

static void fold_verdict(struct wr_fold *fold, struct wr_tables *tables,
			 const struct wr_entry *entry)
{
	struct wr_review review;
	struct wr_entry decision;

	if (!wr_reviews_fold_verdict(&review, tables, entry))
		return;
	fold_follow_up(fold, tables, entry);
	if (entry->by_host)
		return;
	wr_reviewers_fold(tables, entry, review.opened);
	if (review.status == WR_REVIEW_APPROVED && !review.is_sample &&
	    wr_fold_read_decision(&decision, fold, tables, entry->subject))
		wr_ladders_fold_approval(tables, wr_fold_plan(fold, tables), &decision, &review);
}

static void fold_sample(struct wr_fold *fold, struct wr_tables *tables,
			const struct wr_entry *entry)
{
	struct wr_entry decision;

	if (wr_fold_read_decision(&decision, fold, tables, entry->subject))
		wr_reviews_fold_sample(tables, entry, &decision);
}

static void fold_upkeep(struct wr_tables *tables, const struct wr_entry *entry)
{
	if (entry->kind == WR_KIND_TENANCY)
		wr_tenancy_fold(tables, entry);
	else if (entry->kind == WR_KIND_RESTORATION)
		wr_restoration_fold(tables, entry);
	else if (entry->kind == WR_KIND_RETENTION)
		wr_retention_fold(tables, entry);
	else
		wr_rotation_fold(tables, entry);
}

static void fold_by_kind(struct wr_fold *fold, struct wr_tables *tables,
			 const struct wr_entry *entry)
{
	switch (entry->kind) {
	case WR_KIND_POLICY:
	case WR_KIND_CANDIDATE:
	case WR_KIND_ROLLOUT:
		fold_policy(fold, tables, entry);
		break;
	case WR_KIND_SHADOW:
		fold_shadow(fold, tables, entry);
		break;
	case WR_KIND_SIGNERS:
		wr_signers_fold(tables, entry);
		break;
	case WR_KIND_KEY:
	case WR_KIND_REISSUE:
	case WR_KIND_REVOCATION:
		wr_keys_fold(tables, entry);
		break;
	case WR_KIND_DECISION:
		fold_decision(fold, tables, entry);
		break;
	case WR_KIND_ERASURE:
		wr_reviews_withdraw(tables, entry->subject, entry);
		fold_follow_up(fold, tables, entry);
		break;
	case WR_KIND_REDEMPTION:
	case WR_KIND_CANCELLATION:
	case WR_KIND_RECEIPT:
		fold_follow_up(fold, tables, entry);
		break;
	case WR_KIND_APPROVAL:
	case WR_KIND_REJECTION:
		fold_verdict(fold, tables, entry);
		break;
	case WR_KIND_SAMPLE:
		fold_sample(fold, tables, entry);
		break;
	case WR_KIND_HOLD:
	case WR_KIND_RELEASE:
		wr_holds_fold(tables, entry);
		break;
	case WR_KIND_PROMOTION:
	case WR_KIND_DEMOTION:
	case WR_KIND_OVERRIDE:
		wr_ladders_fold_level(tables, wr_fold_plan(fold, tables), entry);
		break;
	case WR_KIND_PIN:
	case WR_KIND_DRIFT:
		wr_pins_fold(tables, entry);
		wr_ladders_fold_drift(tables, wr_fold_plan(fold, tables), entry);
		break;
	case WR_KIND_POSTING:
	case WR_KIND_RECONCILIATION:
		wr_postings_fold(tables, entry);
		break;
	case WR_KIND_TENANCY:
	case WR_KIND_RESTORATION:
	case WR_KIND_RETENTION:
	case WR_KIND_ROTATION:
		fold_upkeep(tables, entry);
		break;
	case WR_KIND_LEDGER:
	case WR_KIND_EXPIRY:
	case WR_KIND_REFUSAL:
	case WR_KIND_SUGGESTION:
		break;
	}
}

int wr_fold_entry(struct wr_fold *fold, struct wr_arena *arena, const struct wr_entry *entry)
{
	struct wr_tables tables = {fold->store, arena};

	wr_trails_fold(&tables, entry);
	fold_by_kind(fold, &tables, entry);
	wr_summaries_fold(fold, &tables, entry);
	if (entry->idempotency != NULL)
		wr_tables_put_number(&tables, WR_SPACE_IDEMPOTENCY, entry->idempotency,
				     entry->index);
	return tables.status;
}

void wr_fold_free(struct wr_fold *fold)
{
	wr_block_forget(&fold->block);
	wr_arena_free(&fold->plan_arena);
	fold->plan = (struct wr_plan){0};
	fold->has_plan = false;
}
