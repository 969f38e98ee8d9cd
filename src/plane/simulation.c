#include "plane/simulation.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/time.h"
#include "plane/admission.h"
#include "plane/handlers.h"
#include "policy/autonomy.h"

/* 2000-01-01T00:00:00Z: before any time that a later case is likely to name. */
#define START (946684800 * WR_SECOND)

struct wr_simulation {
	struct wr_ledger *ledger; /* in one transaction that is never committed */
	const struct wr_policy *policy;
	const char *tenant;
	bool started;
};

struct simulated_case {
	const json_t *proposal;
	unsigned expect; /* a bit for each decision that will do */
	const char *reason;
	const char *not_reason;
	int review; /* each of these is -1 if it is absent */
	int receipt;
	int level;
};

/* Takes over `input`. The arena owns the call. `reviewer` numbers a person, or is 0. */
static int run(struct wr_call **out, struct wr_simulation *simulation, struct wr_arena *arena,
	       const struct wr_handler *handler, json_t *input, size_t reviewer)
{
	struct wr_call *call = wr_call_new_in(arena, NULL);

	wr_json_keep(arena, input);
	if (call == NULL || input == NULL)
		return wr_no_memory();
	call->input = input;
	call->tenant = simulation->tenant;
	call->is_simulated = true;
	if (reviewer > 0) {
		call->principal = (struct wr_principal){WR_ROLE_ADMIN, .actors = "*"};
		snprintf(call->principal.name, sizeof(call->principal.name), "reviewer-%zu",
			 reviewer);
	}
	*out = call;

	int status = handler->parse(call);

	return status == WR_OK ? handler->run(call, simulation->ledger) : status;
}

static int begin(struct wr_simulation *simulation)
{
	int status = wr_ledger_begin(simulation->ledger, WR_WRITE);

	if (status == WR_OK)
		status = wr_ledger_load_head(simulation->ledger);
	simulation->ledger->now = START;
	return status;
}

/* It is committed, so that the ledger's cache keeps it. */
static int apply_policy(struct wr_simulation *simulation)
{
	const struct wr_policy_source *source = &simulation->policy->source;
	struct wr_arena arena = {0};
	struct wr_call *call = NULL;
	int status = begin(simulation);

	if (status == WR_OK)
		status = run(&call, simulation, &arena, &wr_policy_apply_handler,
			     json_pack("{s:s, s:O*}", "text", source->text, "files", source->files),
			     0);
	if (status == WR_OK)
		status = wr_ledger_seal(simulation->ledger);
	if (status == WR_OK)
		status = wr_ledger_commit(simulation->ledger);
	wr_ledger_end(simulation->ledger);
	wr_arena_free(&arena);
	return status;
}

int wr_simulation_open(struct wr_simulation **out, const struct wr_policy *policy,
		       const char *tenant)
{
	static const struct wr_hash no_secret = {{0}};
	struct wr_simulation *simulation = calloc(1, sizeof(*simulation));
	struct wr_store *store = NULL;

	if (simulation == NULL)
		return wr_no_memory();
	*simulation = (struct wr_simulation){.policy = policy, .tenant = tenant};

	int status = wr_sqlite_open_scratch(&store);

	if (status == WR_OK)
		status = wr_ledger_open(&simulation->ledger, store, &no_secret);
	if (status == WR_OK)
		status = wr_ledger_create(simulation->ledger);
	if (status == WR_OK)
		status = apply_policy(simulation);
	if (status == WR_OK)
		status = begin(simulation);
	if (status != WR_OK) {
		wr_simulation_close(simulation);
		return status;
	}
	*out = simulation;
	return WR_OK;
}

void wr_simulation_close(struct wr_simulation *simulation)
{
	if (simulation->ledger != NULL)
		wr_ledger_end(simulation->ledger);
	wr_ledger_close(simulation->ledger);
	free(simulation);
}

static int set_clock(struct wr_simulation *simulation, const char *text)
{
	int64_t last = simulation->ledger->now;
	int64_t time = simulation->started ? last + WR_SECOND : last;

	if (text != NULL && (!wr_time_parse(&time, text) || time <= 0))
		return wr_fail(WR_INVALID,
			       "\"time\" must be RFC 3339, such as 2027-01-04T09:30:00Z");
	if (simulation->started && time < last)
		return wr_fail(WR_INVALID, "\"time\" is before that of the case above");
	simulation->ledger->now = time;
	simulation->started = true;
	return WR_OK;
}

/* All that the cases did is in one open transaction. */
static int start_afresh(struct wr_simulation *simulation)
{
	wr_ledger_end(simulation->ledger);
	simulation->started = false;
	return begin(simulation);
}

static int read_expectation(unsigned *out, const json_t *expect)
{
	size_t count = json_is_array(expect) ? json_array_size(expect) : 1;

	*out = expect == NULL ? ~0U : 0;
	for (size_t i = 0; expect != NULL && (i < count || count == 0); i++) {
		const char *word = json_string_value(
			json_is_array(expect) ? json_array_get(expect, i) : expect);
		int verdict = word == NULL ? -1 : wr_text_find(wr_verdict_names, word);

		if (verdict < 0)
			return wr_fail(WR_INVALID, "\"expect\" must be admit, narrow, review or "
						   "block, or a list of those");
		*out |= 1U << verdict;
	}
	return WR_OK;
}

static int read_case(struct simulated_case *out, struct wr_simulation *simulation,
		     const json_t *json)
{
	static const struct wr_member members[] = {
		{"proposal", WR_SHAPE_OBJECT, true},
		{"time", WR_SHAPE_TEXT},
		{"expect", WR_SHAPE_ANY},
		{"reason", WR_SHAPE_NAME},
		{"notReason", WR_SHAPE_NAME},
		{"fresh", WR_SHAPE_BOOLEAN},
		{"level", WR_SHAPE_TEXT},
		{"review", WR_SHAPE_TEXT},
		{"receipt", WR_SHAPE_TEXT},
		{"note", WR_SHAPE_TEXT},
		{NULL},
	};
	static const char *const verdicts[] = {"approve", "reject", NULL};

	const json_t *fresh = wr_json_get(json, "fresh");

	*out = (struct simulated_case){
		.proposal = wr_json_get(json, "proposal"),
		.reason = wr_json_text(json, "reason"),
		.not_reason = wr_json_text(json, "notReason"),
		.review = -1,
		.receipt = -1,
		.level = -1,
	};
	if (out->proposal == NULL && wr_json_get(json, "actor") != NULL)
		return wr_fail(WR_INVALID, "a case wraps its proposal: {\"proposal\": {...}}");

	int status = wr_json_check(json, members, "a case");

	if (status == WR_OK)
		status = read_expectation(&out->expect, wr_json_get(json, "expect"));
	if (status == WR_OK)
		status = wr_json_word(&out->level, json, "level", wr_level_names);
	if (status == WR_OK)
		status = wr_json_word(&out->review, json, "review", verdicts);
	if (status == WR_OK)
		status = wr_json_word(&out->receipt, json, "receipt", wr_receipt_status_names);
	if (status == WR_OK && json_is_true(fresh))
		status = start_afresh(simulation);
	return status == WR_OK ? set_clock(simulation, wr_json_text(json, "time")) : status;
}

/* As many people as it takes. */
static int judge(struct wr_simulation *simulation, struct wr_arena *arena, int64_t review,
		 bool approves)
{
	const struct wr_handler *handler =
		approves ? &wr_review_approve_handler : &wr_review_reject_handler;
	struct wr_call *call = NULL;
	int status = WR_OK;

	for (size_t person = 1;
	     status == WR_OK && (call == NULL || call->record.entry.approvals > 0); person++) {
		json_t *input = json_pack("{s:o}", "id", json_sprintf("r_%lld", (long long)review));

		status = run(&call, simulation, arena, handler, input, person);
	}
	return status;
}

static int decide(struct wr_call **out, struct wr_simulation *simulation, struct wr_arena *arena,
		  const struct simulated_case *c)
{
	return run(out, simulation, arena, &wr_decide_handler, json_incref((json_t *)c->proposal),
		   0);
}

static int follow_up(struct wr_simulation *simulation, struct wr_arena *arena,
		     const struct simulated_case *c, struct wr_call *decided)
{
	bool is_reviewed = decided->record.entry.outcome.effect == WR_REVIEW && c->review >= 0;
	int status = WR_OK;

	if (is_reviewed)
		status = judge(simulation, arena, decided->record.entry.review, c->review == 0);
	if (status == WR_OK && is_reviewed && c->review == 0)
		status = decide(&decided, simulation, arena, c);
	if (status != WR_OK || c->receipt < 0 || !wr_outcome_grants(&decided->record.entry.outcome))
		return status;

	char id[WR_ID_SIZE];
	json_t *input = json_pack("{s:s, s:s}", "id",
				  wr_id_format(id, WR_KIND_DECISION, decided->record.entry.index),
				  "status", wr_receipt_status_names[c->receipt]);

	return run(&decided, simulation, arena, &wr_receipt_handler, input, 0);
}

/* As `autonomy set` would, for the ladder that the proposal is on, if it is on one. */
static int set_level(struct wr_simulation *simulation, struct wr_arena *arena,
		     const struct simulated_case *c)
{
	const char *action = wr_json_text(c->proposal, "action");
	const struct wr_autonomy *ladder =
		action == NULL ? NULL : wr_policy_tool_for(simulation->policy, action)->autonomy;
	struct wr_call *call = NULL;

	if (c->level < 0 || ladder == NULL)
		return WR_OK;

	int level = c->level < (int)ladder->highest ? c->level : (int)ladder->highest;
	json_t *input = json_pack("{s:s, s:s, s:s*}", "category", ladder->category, "level",
				  wr_level_names[level], "actor",
				  ladder->per_actor ? wr_json_text(c->proposal, "actor") : NULL);

	return run(&call, simulation, arena, &wr_autonomy_set_handler, input, 0);
}

static bool is_as_expected(const struct simulated_case *c, const struct wr_outcome *outcome)
{
	return (c->expect & (1U << outcome->verdict)) != 0 &&
	       (c->reason == NULL || wr_texts_contain(&outcome->reasons, c->reason)) &&
	       (c->not_reason == NULL || !wr_texts_contain(&outcome->reasons, c->not_reason));
}

static void put_expectation(struct wr_buffer *out, const struct simulated_case *c)
{
	struct wr_buffer text = {.arena = out->arena};
	const char *names[WR_BLOCK + 2] = {0};
	char choices[64];
	size_t count = 0;

	for (unsigned verdict = WR_ADMIT; verdict <= WR_BLOCK; verdict++) {
		if ((c->expect & (1U << verdict)) != 0)
			names[count++] = wr_verdict_names[verdict];
	}
	wr_buffer_text(&text, count > WR_BLOCK ? "a decision"
					       : wr_text_choices(choices, sizeof(choices), names));
	if (c->reason != NULL)
		wr_buffer_printf(&text, " with %s", c->reason);
	if (c->not_reason != NULL)
		wr_buffer_printf(&text, " without %s", c->not_reason);
	out->failed = out->failed || text.failed;
	wr_json_put_text(out, "expected", text.data);
}

int wr_simulation_step(struct wr_buffer *out, struct wr_simulation *simulation, const json_t *json)
{
	struct simulated_case c;
	struct wr_call *first = NULL;
	int status = read_case(&c, simulation, json);

	if (status == WR_OK)
		status = set_level(simulation, out->arena, &c);
	if (status == WR_OK)
		status = decide(&first, simulation, out->arena, &c);
	if (status != WR_OK)
		return status;

	wr_buffer_char(out, '{');
	status = wr_admission_put(out, first);
	wr_json_put_time(out, "time", simulation->ledger->now);
	if (!is_as_expected(&c, &first->record.entry.outcome))
		put_expectation(out, &c);
	wr_buffer_char(out, '}');
	if (status == WR_OK)
		status = follow_up(simulation, out->arena, &c, first);
	return status == WR_OK ? wr_buffer_finish(NULL, out) : status;
}

int wr_simulation_report(struct wr_buffer *out, struct wr_simulation *simulation)
{
	wr_buffer_char(out, '{');

	int status = wr_put_ladders(out, simulation->ledger, simulation->policy);

	wr_buffer_char(out, '}');
	return status == WR_OK ? wr_buffer_finish(NULL, out) : status;
}
