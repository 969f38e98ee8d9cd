/* The scratch ledger of a backtest, and the link between its entries and the recorded ones. */
#include <stdio.h>
#include <stdlib.h>

#include "foundry/backtest_parts.h"
#include "ledger/reviews.h"
#include "plane/handlers.h"

#define SPACE_TWIN "backtest-twin"

/* A transaction keeps the hashes of all that it appended in memory. */
#define ENTRIES_PER_COMMIT 4096

int64_t wr_twin_of(struct wr_backtest_turn *turn, int64_t recorded)
{
	struct wr_tables *tables = &turn->tables;

	if (recorded == 0)
		return 0;
	return wr_tables_get_number(tables, SPACE_TWIN, wr_tables_index_key(tables, recorded));
}

void wr_twin_set(struct wr_backtest_turn *turn, int64_t twin)
{
	struct wr_tables *tables = &turn->tables;

	wr_tables_put_number(tables, SPACE_TWIN,
			     wr_tables_index_key(tables, turn->record->entry.index), twin);
}

bool wr_twin_read(struct wr_entry *out, struct wr_backtest_turn *turn, int64_t recorded)
{
	int64_t twin = wr_twin_of(turn, recorded);
	struct wr_record record;

	if (twin == 0)
		return false;

	int status = wr_ledger_read(&record, turn->backtest->scratch, turn->arena, twin);

	wr_tables_note(&turn->tables, status);
	if (status == WR_OK)
		*out = record.entry;
	return status == WR_OK;
}

int wr_backtest_call(struct wr_call **out, struct wr_backtest_turn *turn, json_t *input)
{
	const struct wr_entry *entry = &turn->record->entry;
	bool has_input = wr_json_keep(turn->arena, input) != NULL;
	struct wr_call *call = wr_call_new_in(turn->arena, NULL);

	if (call == NULL || !has_input)
		return wr_no_memory();
	call->input = input;
	call->tenant = turn->backtest->tenant;
	call->is_simulated = true;

	/* Whom the key may act for was checked at the time. */
	call->principal = (struct wr_principal){entry->role, .actors = "*"};
	if (entry->by != NULL)
		snprintf(call->principal.name, sizeof(call->principal.name), "%s", entry->by);
	*out = call;
	return WR_OK;
}

int wr_backtest_run(struct wr_call *call, struct wr_backtest_turn *turn,
		    const struct wr_handler *handler)
{
	int status = handler->parse(call);

	return status == WR_OK ? handler->run(call, turn->backtest->scratch) : status;
}

int wr_backtest_carry(struct wr_entry *entry, struct wr_backtest_turn *turn)
{
	struct wr_buffer payload = {.arena = turn->arena};
	struct wr_record record = {.entry = *entry};

	if (turn->tables.status != WR_OK)
		return turn->tables.status;
	record.entry.idempotency = NULL;
	wr_buffer_char(&payload, '{');

	int status = wr_ledger_append(&record, turn->backtest->scratch, &payload);

	*entry = record.entry;
	if (status == WR_OK)
		wr_twin_set(turn, entry->index);
	return status;
}

static int begin(struct wr_ledger *scratch)
{
	int status = wr_ledger_begin(scratch, WR_WRITE);

	return status == WR_OK ? wr_ledger_load_head(scratch) : status;
}

static int commit(struct wr_ledger *scratch)
{
	int status = wr_ledger_seal(scratch);

	if (status == WR_OK)
		status = wr_ledger_commit(scratch);
	wr_ledger_end(scratch);
	return status == WR_OK ? begin(scratch) : status;
}

int wr_backtest_open(struct wr_backtest **out, struct wr_ledger *history, const char *tenant,
		     const struct wr_policy *policy, bool assume_approved)
{
	static const struct wr_hash no_secret = {{0}};
	struct wr_backtest *backtest = calloc(1, sizeof(*backtest));
	struct wr_store *store = NULL;

	if (backtest == NULL)
		return wr_no_memory();
	*backtest = (struct wr_backtest){history, NULL, policy, tenant, assume_approved};

	int status = wr_sqlite_open_scratch(&store);

	if (status == WR_OK)
		status = wr_ledger_open(&backtest->scratch, store, &no_secret);
	if (status == WR_OK)
		status = wr_ledger_create(backtest->scratch);
	if (status == WR_OK)
		status = begin(backtest->scratch);
	if (status != WR_OK) {
		wr_backtest_close(backtest);
		return status;
	}

	/*
	 * With the same keyed digests, an entry that is carried over is charged to the same
	 * recipient and session as those decided again. The signing key is not shared.
	 */
	backtest->scratch->keyring.digests = history->keyring.digests;
	*out = backtest;
	return WR_OK;
}

void wr_backtest_close(struct wr_backtest *backtest)
{
	if (backtest == NULL)
		return;
	if (backtest->scratch != NULL)
		wr_ledger_end(backtest->scratch);
	wr_ledger_close(backtest->scratch);
	wr_marks_free(&backtest->marks);
	wr_arena_free(&backtest->cohort_memory);
	free(backtest);
}

/* The candidate is applied whenever a policy was, so that open reviews lapse when they did. */
static int apply_candidate(struct wr_backtest_turn *turn)
{
	struct wr_backtest *backtest = turn->backtest;
	const struct wr_policy_source *source = &backtest->policy->source;
	struct wr_call *call = NULL;
	int status = wr_backtest_call(
		&call, turn,
		json_pack("{s:s, s:O*}", "text", source->text, "files", source->files));

	if (status == WR_OK)
		status = wr_backtest_run(call, turn, &wr_policy_apply_handler);

	/* The ledger's cache keeps only a policy that is committed. */
	return status == WR_OK ? commit(backtest->scratch) : status;
}

static int remember_stage(struct wr_backtest *backtest, const struct wr_rollout *rollout)
{
	struct wr_arena *memory = &backtest->cohort_memory;
	int status = WR_OK;

	wr_arena_reset(memory);
	backtest->rollout = (struct wr_rollout){.stage = rollout->stage};
	for (size_t i = 0; status == WR_OK && i < rollout->cohort.count; i++)
		status = wr_texts_add(&backtest->rollout.cohort, memory,
				      wr_arena_string(memory, rollout->cohort.items[i]));
	return status;
}

/* A step of a rollout lapsed the reviews of only those actors whose policy it changed. */
static int follow_policy(struct wr_backtest_turn *turn)
{
	struct wr_backtest *backtest = turn->backtest;
	const struct wr_entry *entry = &turn->record->entry;
	struct wr_rollout after = wr_rollout_after(backtest->rollout, entry);
	int status;

	if (entry->kind == WR_KIND_POLICY && entry->stage == WR_STAGE_NONE) {
		status = apply_candidate(turn);
	} else {
		status = wr_ledger_active_policy(&after.active, backtest->scratch);
		if (status == WR_OK)
			wr_reviews_fold_step(&turn->tables, &backtest->rollout, &after);
	}
	return status == WR_OK ? remember_stage(backtest, &after) : status;
}

int wr_backtest_step(struct wr_retrial *out, struct wr_backtest *backtest, struct wr_arena *arena,
		     const struct wr_record *record)
{
	struct wr_ledger *scratch = backtest->scratch;
	struct wr_backtest_turn turn = {backtest, arena, record, {scratch->store, arena}};
	int status = WR_OK;

	*out = (struct wr_retrial){0};
	if (scratch->head.tree.size - scratch->trusted.tree.size >= ENTRIES_PER_COMMIT)
		status = commit(scratch);
	if (status != WR_OK)
		return status;

	scratch->now = record->entry.time;
	if (wr_entry_changes_policy(&record->entry))
		status = follow_policy(&turn);
	else if (record->entry.kind == WR_KIND_DECISION)
		status = wr_backtest_decide(out, &turn);
	else
		status = wr_backtest_follow(&out->applied, &turn);
	if (status == WR_OK)
		status = turn.tables.status;
	if (status != WR_OK)
		return wr_fail_within(status, "entry %lld", (long long)record->entry.index);
	return WR_OK;
}

int wr_backtest_put_ladders(struct wr_buffer *out, struct wr_backtest *backtest)
{
	backtest->scratch->now = backtest->history->now;
	return wr_put_ladders(out, backtest->scratch, backtest->policy);
}
