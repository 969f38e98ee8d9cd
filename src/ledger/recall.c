#include "ledger/recall.h"

#include <string.h>

#include "ledger/cache.h"
#include "ledger/labels.h"
#include "ledger/pins.h"
#include "ledger/read.h"
#include "ledger/spending.h"

static void *allocate(struct wr_recall *recall, size_t count, size_t size)
{
	void *items = wr_arena_array(recall->tables.arena, count, size);

	if (items == NULL)
		wr_tables_note(&recall->tables, wr_no_memory());
	return items;
}

static void recall_spending(struct wr_recall *recall)
{
	struct wr_facts *facts = &recall->facts;
	struct wr_budget_list budgets;

	wr_tables_note(&recall->tables, wr_budgets_covering(&budgets, recall->tables.arena,
							    recall->policy, recall->entry->tool));
	for (size_t i = 0; i < budgets.count; i++) {
		const struct wr_budget *budget = budgets.items[i];

		facts->spending = wr_arena_extend(recall->tables.arena, facts->spending,
						  facts->spending_count, sizeof(*facts->spending));
		if (facts->spending == NULL) {
			wr_tables_note(&recall->tables, wr_no_memory());
			return;
		}
		facts->spending[facts->spending_count++] = (struct wr_spending){
			.budget = budget->name,
			.counts = budget->meter.counts,
			.spent = wr_spending_before(&recall->tables, &budget->meter, recall->entry),
		};
	}
}

static bool counts_grants(enum wr_tally counts)
{
	return counts == WR_TALLY_GRANTS || counts == WR_TALLY_WEIGHTS;
}

static int64_t count_since(struct wr_tables *tables, struct wr_series series, enum wr_tally counts,
			   int64_t time)
{
	struct wr_series_sum sum = wr_series_since(tables, series, time);
	int64_t count = 0;

	return wr_decimal_to_integer(&count, counts_grants(counts) ? &sum.kept : &sum.charged)
		       ? count
		       : INT64_MAX;
}

static struct wr_history answer(struct wr_recall *recall, const struct wr_question *question,
				const char *trace)
{
	struct wr_tables *tables = &recall->tables;
	struct wr_series series = wr_trace_series(tables, trace);
	struct wr_history history = {question->topic, question->item};

	history.first = wr_series_first(tables, series);
	if (history.first == 0)
		return history;
	history.recent =
		count_since(tables, series, question->counts, recall->facts.now - question->window);
	history.total = count_since(tables, series, question->counts, 0);
	return history;
}

static const char *trace_of(struct wr_recall *recall, const struct wr_question *question)
{
	struct wr_tables *tables = &recall->tables;
	const char *label = wr_tables_key(tables, "trace/%s", question->topic);
	const char *trace = NULL;

	wr_tables_note(tables, wr_keyring_digest(&trace, &recall->ledger->keyring, tables->arena,
						 label, question->key));
	return trace != NULL ? trace : "";
}

static void recall_histories(struct wr_recall *recall)
{
	struct wr_tables *tables = &recall->tables;
	struct wr_facts *facts = &recall->facts;
	size_t count = recall->survey->question_count;

	recall->traces = allocate(recall, count, sizeof(*recall->traces));
	facts->histories = allocate(recall, count, sizeof(*facts->histories));
	for (size_t i = 0; tables->status == WR_OK && i < count; i++) {
		const struct wr_question *question = &recall->survey->questions[i];
		recall->traces[i] = trace_of(recall, question);
		facts->histories[facts->history_count++] =
			answer(recall, question, recall->traces[i]);
	}
}

static bool has_tool_changed(struct wr_recall *recall)
{
	const char *digest = wr_json_text(recall->proposal->observed, "toolDigest");
	const char *server = wr_json_text(recall->proposal->observed, "toolServer");

	if (digest == NULL)
		return false;
	if (server != NULL && strlen(server) > WR_NAME_MAX)
		return true;
	return !wr_text_equal(wr_pins_get(&recall->tables, recall->entry->tool, server).digest,
			      digest);
}

static int recall_identity(struct wr_recall *recall)
{
	struct wr_record policy;
	int status = wr_ledger_read_proven(&policy, recall->ledger, recall->tables.arena,
					   recall->entry->policy);

	if (status == WR_OK)
		recall->facts.identity = (struct wr_identity){
			recall->tenant, policy.entry.index, policy.entry.digest, policy.entry.time};
	return status;
}

int wr_recall_facts(struct wr_recall *recall)
{
	const struct wr_survey *survey = recall->survey;
	const struct wr_tool *tool = survey->tool;
	const struct wr_entry *entry = recall->entry;
	struct wr_tables *tables = &recall->tables;
	struct wr_facts *facts = &recall->facts;

	*facts = (struct wr_facts){.now = entry->time, .notes = survey->notes};
	wr_tables_note(tables, wr_ledger_find_hold(&facts->hold, recall->ledger,
						   &recall->proposal->action));
	if (tool->surface == WR_SURFACE_EXTERNAL || recall->policy->rules != NULL ||
	    tool->guards.count > 0)
		facts->labels = wr_labels_since(tables, entry->session,
						facts->now - recall->policy->flow_ttl);
	if (tool->autonomy != NULL)
		facts->ladder = wr_ladders_facts(tables, tool->autonomy, entry, &recall->ladder);
	facts->tool_changed = has_tool_changed(recall);
	recall_spending(recall);
	wr_recall_review(recall);

	if (survey->question_count > 0)
		recall_histories(recall);
	if (survey->corrects != NULL && tables->status == WR_OK)
		wr_recall_retry(recall);
	if (survey->wants_identity && tables->status == WR_OK)
		tables->status = recall_identity(recall);
	return tables->status;
}

static bool is_counted(const struct wr_question *question, const struct wr_decision *decision)
{
	/* A narrowed action weighs only what was granted. */
	if (question->counts == WR_TALLY_WEIGHTS)
		return decision->outcome.effect == WR_ADMIT;
	if (question->counts == WR_TALLY_GRANTS)
		return wr_outcome_grants(&decision->outcome);
	return question->counts == WR_TALLY_PROPOSALS || wr_decision_is_probe(decision);
}

static void add_trace(struct wr_recall *recall, const struct wr_question *question,
		      const char *trace)
{
	struct wr_tables *tables = &recall->tables;

	if (question->counts == WR_TALLY_WEIGHTS)
		trace = wr_tables_key(tables, "%s" WR_TRACE_WEIGHT "%lld", trace,
				      (long long)question->weight);
	wr_tables_note(tables, wr_texts_add(&recall->entry->traces, tables->arena, trace));
}

/* What was granted must be found again too, or paying 120 of 900 would not make 120 a repeat. */
static int count_narrowed(struct wr_recall *recall, const json_t *changes)
{
	struct wr_arena *arena = recall->tables.arena;
	struct wr_proposal smaller = *recall->proposal;
	struct wr_survey survey = {recall->survey->session};
	int status = wr_action_change(&smaller.action, arena, &recall->proposal->action, changes);

	if (status == WR_OK)
		status = wr_survey(&survey, arena, recall->policy, &smaller);
	for (size_t i = 0; status == WR_OK && i < survey.question_count; i++) {
		if (counts_grants(survey.questions[i].counts))
			add_trace(recall, &survey.questions[i],
				  trace_of(recall, &survey.questions[i]));
	}
	return status;
}

int wr_recall_complete_entry(struct wr_recall *recall, const struct wr_decision *decision)
{
	struct wr_tables *tables = &recall->tables;
	struct wr_entry *entry = recall->entry;

	wr_recall_link_review(recall, decision);
	if (wr_outcome_grants(&decision->outcome))
		entry->labels = decision->tool->returns;
	for (size_t i = 0; i < recall->survey->question_count; i++) {
		if (is_counted(&recall->survey->questions[i], decision))
			add_trace(recall, &recall->survey->questions[i], recall->traces[i]);
	}
	if (decision->outcome.narrowed != NULL && recall->survey->question_count > 0)
		wr_tables_note(tables, count_narrowed(recall, decision->outcome.narrowed));
	wr_texts_sort(&entry->traces);
	return tables->status;
}
