/* The operation that holds a candidate policy against recorded history. */
#include "base/json_write.h"
#include "foundry/backtest.h"
#include "foundry/backtest_tally.h"
#include "foundry/op_history.h"
#include "ledger/state.h"
#include "plane/handlers.h"
#include "plane/policy_change.h"

#define MOST_UNDECIDED_EXAMPLES 10

/* One side of the comparison. */
struct side {
	int64_t effects[WR_BLOCK + 1];
	int64_t reviews;
	int64_t approvals; /* that those reviews need */
	int64_t samples;
};

struct report {
	struct wr_call *call;
	struct wr_ledger *ledger;
	struct wr_backtest *backtest;
	int64_t since;
	int64_t first; /* the times of the decisions that are counted */
	int64_t last;
	int64_t fates[WR_FATE_REDACTED + 1];
	int64_t changes[WR_CHANGE_LOOSER + 1];
	struct wr_change_tally stricter;
	struct wr_change_tally looser;
	struct side before;
	struct side after;
	int64_t unreviewed;
	int64_t unused_verdicts;
	struct wr_texts undecided;
	const char *digest; /* the candidate's */
	int64_t untested;   /* redacted, and decided by another policy, so they may have changed */
	struct {
		int64_t policy;
		bool is_candidate;
	} compared; /* the latest, since a policy's entry may be megabytes to read */
};

/* Less its own members, the input is that of policy-apply. */
static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"text", WR_SHAPE_TEXT},
		{"name", WR_SHAPE_NAME},
		{"files", WR_SHAPE_OBJECT},
		{"bundle", WR_SHAPE_OBJECT},
		{"since", WR_SHAPE_TEXT},
		{"assumeApproved", WR_SHAPE_BOOLEAN},
		{NULL},
	};
	json_t *input = call->input;
	json_t *policy = wr_json_keep(&call->arena, json_deep_copy(input));
	int status = policy == NULL ? wr_no_memory() : wr_json_check(input, members, "the request");

	if (status != WR_OK)
		return status;
	json_object_del(policy, "since");
	json_object_del(policy, "assumeApproved");
	call->input = policy;
	status = wr_policy_request_parse(call);
	call->input = input;
	return status;
}

static const struct wr_policy *candidate_of(const struct wr_call *call)
{
	return ((const struct wr_policy_request *)call->request)->policy;
}

static bool opens_review(const struct wr_entry *decision)
{
	return decision->review == decision->index;
}

static void count_side(struct side *side, const struct wr_entry *decision)
{
	side->effects[decision->outcome.effect]++;
	if (opens_review(decision)) {
		side->reviews++;
		side->approvals += decision->approvals;
	}
}

static int count_change(struct report *report, struct wr_arena *arena,
			const struct wr_entry *before, const struct wr_entry *after)
{
	enum wr_change change = wr_backtest_compare(arena, before, after);
	struct wr_change_tally *tally =
		change == WR_CHANGE_LOOSER ? &report->looser : &report->stricter;
	struct wr_standing standing;

	report->changes[change]++;
	report->unreviewed += opens_review(after) && before->outcome.effect != WR_REVIEW;
	if (change != WR_CHANGE_STRICTER && change != WR_CHANGE_LOOSER)
		return WR_OK;

	int status = wr_standing_read(&standing, report->ledger->store, arena, before->index);

	if (status != WR_OK)
		return status;
	tally->mistakes += standing.fault != 0;
	return wr_change_tally_add(tally, arena, before, after);
}

static int count_untested(struct report *report, struct wr_arena *arena,
			  const struct wr_entry *recorded)
{
	struct wr_record policy;
	int status = WR_OK;

	if (report->compared.policy != recorded->policy) {
		status = wr_ledger_read(&policy, report->ledger, arena, recorded->policy);
		report->compared.policy = recorded->policy;
		report->compared.is_candidate =
			status == WR_OK && wr_text_equal(policy.entry.digest, report->digest);
	}
	report->untested += !report->compared.is_candidate;
	return status;
}

static int count_decision(struct report *report, struct wr_arena *arena,
			  const struct wr_entry *recorded, const struct wr_retrial *retrial)
{
	struct wr_arena *lasting = &report->call->arena;
	char id[WR_ID_SIZE];

	report->first = report->first != 0 ? report->first : recorded->time;
	report->last = recorded->time;
	report->fates[retrial->fate]++;
	count_side(&report->before, recorded);
	if (retrial->fate == WR_FATE_REPEAT)
		return WR_OK;

	count_side(&report->after, &retrial->entry);
	if (retrial->fate == WR_FATE_DECIDED)
		return count_change(report, arena, recorded, &retrial->entry);

	int status =
		retrial->fate == WR_FATE_REDACTED ? count_untested(report, arena, recorded) : WR_OK;

	if (status != WR_OK || report->undecided.count == MOST_UNDECIDED_EXAMPLES)
		return status;
	wr_id_format(id, WR_KIND_DECISION, recorded->index);
	return wr_texts_add(&report->undecided, lasting, wr_arena_string(lasting, id));
}

static int visit(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct report *report = context;
	const struct wr_entry *entry = &record->entry;
	struct wr_retrial retrial;
	int status = wr_backtest_step(&retrial, report->backtest, arena, record);

	wr_progress_note(&report->call->progress, entry->index, report->ledger->head.tree.size);
	if (status != WR_OK || entry->time < report->since)
		return status;
	if (entry->kind == WR_KIND_DECISION)
		return count_decision(report, arena, entry, &retrial);
	if (entry->kind == WR_KIND_APPROVAL || entry->kind == WR_KIND_REJECTION)
		report->unused_verdicts += !retrial.applied;
	if (entry->kind == WR_KIND_SAMPLE) {
		report->before.samples++;
		report->after.samples += retrial.applied;
	}
	return WR_OK;
}

/* It leaves the object open, for the ladders. */
static void open_side(struct wr_buffer *out, const char *name, const struct side *side)
{
	wr_json_open(out, name, '{');
	wr_json_open(out, "effects", '{');
	for (size_t i = 0; i < WR_COUNT(side->effects); i++)
		wr_json_put_integer(out, wr_verdict_names[i], side->effects[i]);
	wr_buffer_char(out, '}');
	wr_json_put_integer(out, "reviews", side->reviews);
	wr_json_put_integer(out, "approvalsNeeded", side->approvals);
	wr_json_put_integer(out, "samples", side->samples);
}

static void put_counts(struct wr_buffer *out, const struct report *report)
{
	int64_t decisions = 0;

	for (size_t i = 0; i < WR_COUNT(report->fates); i++)
		decisions += report->fates[i];
	wr_json_put_integer(out, "decisions", decisions);
	if (decisions > 0) {
		wr_json_put_time(out, "from", report->first);
		wr_json_put_time(out, "to", report->last);
	}
	wr_json_put_integer(out, "unchanged", report->changes[WR_CHANGE_NONE]);
	wr_json_put_integer(out, "otherReasons", report->changes[WR_CHANGE_REASONS]);
	wr_change_tally_put(out, "stricter", &report->stricter);
	wr_change_tally_put(out, "looser", &report->looser);
	wr_json_put_integer(out, "repeats", report->fates[WR_FATE_REPEAT]);

	wr_json_open(out, "undecided", '{');
	wr_json_put_integer(out, "erased", report->fates[WR_FATE_ERASED]);
	wr_json_put_integer(out, "redacted", report->fates[WR_FATE_REDACTED]);
	wr_json_put_texts(out, "examples", &report->undecided);
	wr_buffer_char(out, '}');
	wr_json_put_integer(out, "untested", report->untested);

	wr_json_open(out, "assumed", '{');
	wr_json_put_integer(out, "unreviewed", report->unreviewed);
	wr_json_put_bool(out, "approved", wr_json_is_true(report->call->input, "assumeApproved"));
	wr_json_put_integer(out, "unusedVerdicts", report->unused_verdicts);
	wr_buffer_char(out, '}');
}

static int put_report(struct report *report)
{
	struct wr_call *call = report->call;
	struct wr_buffer *out = &call->answer;
	const struct wr_policy *candidate = candidate_of(call);
	const struct wr_policy *active = NULL;
	int status = wr_ledger_policy_in_force(&active, report->ledger);

	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "digest", report->digest);
	wr_json_put_integer(out, "entries", report->ledger->head.tree.size);
	put_counts(out, report);
	wr_json_put_texts(out, "warnings", &candidate->warnings);
	open_side(out, "before", &report->before);
	status = wr_put_ladders(out, report->ledger, active);
	wr_buffer_char(out, '}');
	open_side(out, "after", &report->after);
	if (status == WR_OK)
		status = wr_backtest_put_ladders(out, report->backtest);
	wr_buffer_char(out, '}');
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

static int run(struct wr_call *call, struct wr_ledger *ledger)
{
	struct report report = {call, ledger};
	int status = wr_read_moment(&report.since, call->input, "since", ledger->now);

	if (status == WR_OK)
		status =
			wr_policy_digest(&report.digest, &call->arena, &candidate_of(call)->source);
	if (status == WR_OK)
		status = wr_change_tally_start(&report.stricter, &call->arena, false);
	if (status == WR_OK)
		status = wr_change_tally_start(&report.looser, &call->arena, true);
	if (status == WR_OK)
		status =
			wr_backtest_open(&report.backtest, ledger, call->tenant, candidate_of(call),
					 wr_json_is_true(call->input, "assumeApproved"));
	if (status == WR_OK)
		status = wr_ledger_scan_proven(ledger, visit, &report);
	if (status == WR_OK)
		status = put_report(&report);
	wr_backtest_close(report.backtest);
	return status;
}

const struct wr_handler wr_backtest_handler = {
	.input_limit = WR_POLICY_INPUT,
	.reads_all = true,
	.parse = parse,
	.run = run,
};
