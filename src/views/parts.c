#include "views/parts.h"

#include "base/json_write.h"
#include "plane/handlers.h"

struct wr_view wr_view_open(struct wr_call *call, struct wr_ledger *ledger)
{
	wr_buffer_char(&call->answer, '{');
	return (struct wr_view){call, ledger, &call->answer, {ledger->store, &call->arena}};
}

int wr_view_close(struct wr_view *view)
{
	return view->tables.status == WR_OK ? wr_call_close_answer(view->call)
					    : view->tables.status;
}

int wr_view_check_input(const struct wr_call *call, const struct wr_member *members,
			int64_t largest)
{
	int status = wr_json_check(call->input, members, "the request");

	return status == WR_OK ? wr_check_page_limit(call, largest) : status;
}

bool wr_view_read(struct wr_record *out, struct wr_view *view, int64_t index)
{
	struct wr_tables *tables = &view->tables;

	if (index >= view->ledger->head.tree.size)
		wr_tables_damaged(tables, "index");
	if (tables->status == WR_OK)
		tables->status = wr_ledger_read(out, view->ledger, tables->arena, index);
	return tables->status == WR_OK;
}

size_t wr_view_deciders(struct wr_decider out[WR_MOST_DECIDERS], struct wr_view *view)
{
	struct wr_tables *tables = &view->tables;
	const struct wr_rollout *rollout = NULL;

	if (tables->status == WR_OK)
		tables->status = wr_ledger_rollout(&rollout, view->ledger);
	if (tables->status != WR_OK)
		return 0;
	out[0] = (struct wr_decider){.rollout = rollout};
	out[1] = (struct wr_decider){.rollout = rollout, .is_candidate = true};
	tables->status = wr_ledger_policy(&out[0].policy, view->ledger, rollout->active);
	if (tables->status != WR_OK)
		return 0;

	/* A candidate that cannot be read decides nothing, and `rollout status` says why. */
	bool has_two = rollout->stage == WR_STAGE_ACTORS &&
		       wr_ledger_policy(&out[1].policy, view->ledger, rollout->candidate) == WR_OK;

	return has_two ? 2 : 1;
}

bool wr_decider_has_actor(const struct wr_decider *decider, const char *actor)
{
	bool goes_to_candidate =
		wr_rollout_decider(decider->rollout, actor) != decider->rollout->active;

	return goes_to_candidate == decider->is_candidate;
}

/* wr_call_permit_actor() without its message, which would slow a pass over a long queue. */
bool wr_view_may_see(const struct wr_view *view, const char *actor)
{
	const struct wr_principal *caller = &view->call->principal;

	return caller->role == WR_ROLE_OPERATOR || wr_text_matches(caller->actors, actor);
}

void wr_view_put_verdicts(struct wr_buffer *out, const char *name,
			  const int64_t counts[WR_BLOCK + 1])
{
	wr_json_open(out, name, '{');
	for (size_t verdict = 0; verdict <= WR_BLOCK; verdict++)
		wr_json_put_integer(out, wr_verdict_names[verdict], counts[verdict]);
	wr_buffer_char(out, '}');
}

void wr_view_list_entry(struct wr_view *view, int64_t index)
{
	struct wr_record record;

	if (!wr_view_read(&record, view, index))
		return;
	wr_json_next(view->out);
	wr_write_entry(view->out, &record);
}
