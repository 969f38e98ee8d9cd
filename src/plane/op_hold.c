/* Placing, lifting and listing holds. */
#include <string.h>

#include "base/json_write.h"
#include "plane/custody.h"
#include "plane/handlers.h"

/* Each decision is held against them all. One that stops everything is never refused. */
#define MOST_HOLDS 1000

static const char *pattern_in(const json_t *input, const char *name)
{
	const char *pattern = wr_json_text(input, name);

	return pattern != NULL ? pattern : "*";
}

static int parse_hold(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"actor", WR_SHAPE_NAME},
		{"tool", WR_SHAPE_NAME},
		{"target", WR_SHAPE_NAME},
		{"note", WR_SHAPE_TEXT},
		{NULL},
	};
	struct wr_entry *entry = &call->record.entry;

	entry->kind = WR_KIND_HOLD;
	entry->actors = pattern_in(call->input, "actor");
	entry->tools = pattern_in(call->input, "tool");
	entry->targets = pattern_in(call->input, "target");
	return wr_json_check(call->input, members, "a hold");
}

static int add(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_entry *entry = &call->record.entry;
	const struct wr_holds *holds = NULL;

	/* A key that sees only some actors stops only those. */
	if (wr_json_get(call->input, "actor") == NULL && call->principal.role != WR_ROLE_OPERATOR)
		entry->actors = call->principal.actors;

	int status = wr_call_permit_actor(call, entry->actors);
	bool stops_all = wr_text_equal(entry->actors, "*") && wr_text_equal(entry->tools, "*") &&
			 wr_text_equal(entry->targets, "*");

	if (status == WR_OK)
		status = wr_ledger_holds(&holds, ledger);
	if (status == WR_OK && holds->count >= MOST_HOLDS && !stops_all)
		return wr_fail(WR_REFUSED, "there are %d holds; lift some, or use a pattern",
			       MOST_HOLDS);
	return status == WR_OK ? wr_append_with_note(call, ledger) : status;
}

static void put_hold(struct wr_buffer *out, const struct wr_entry *entry)
{
	wr_id_put(out, entry);
	wr_json_put_time(out, "time", entry->time);
	wr_json_put_text(out, "actor", entry->actors);
	wr_json_put_text(out, "tool", entry->tools);
	wr_json_put_text(out, "target", entry->targets);
	wr_json_put_text(out, "by", entry->by);
}

/* Two patterns are taken to overlap. */
static bool matches_a_tool(const struct wr_policy *policy, const char *pattern)
{
	return wr_policy_names_a_tool(policy, pattern) ||
	       (strchr(pattern, '*') != NULL && policy->tool_count > policy->exact_count);
}

/* A misspelt hold stops nothing. No fault of the policy may keep a hold from being placed. */
static void warn_of_no_match(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *pattern = call->record.entry.tools;
	const char *warning = "the hold matches no tool that the policy lists; check its spelling, "
			      "and give one pattern for each hold";
	const struct wr_policy *policy = NULL;

	if (!wr_text_equal(pattern, "*") && wr_ledger_policy_in_force(&policy, ledger) == WR_OK &&
	    !matches_a_tool(policy, pattern))
		wr_json_put_texts(&call->answer, "warnings", &(struct wr_texts){&warning, 1});
}

static int answer_hold(struct wr_call *call, struct wr_ledger *ledger)
{
	wr_buffer_char(&call->answer, '{');
	put_hold(&call->answer, &call->record.entry);
	warn_of_no_match(call, ledger);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_hold_add_handler = {
	.access = WR_WRITE,
	.parse = parse_hold,
	.run = add,
	.answer = answer_hold,
};

static int parse_release(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"id", WR_SHAPE_NAME, true},
		{"note", WR_SHAPE_TEXT},
		{NULL},
	};

	return wr_json_check(call->input, members, "the request");
}

static int lift(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *id = wr_json_text(call->input, "id");
	const struct wr_holds *holds = NULL;
	struct wr_record hold;
	int status = wr_ledger_find(&hold, ledger, &call->arena, id);

	if (status == WR_NOT_FOUND || (status == WR_OK && hold.entry.kind != WR_KIND_HOLD))
		return wr_fail(WR_NOT_FOUND, "no hold has the id \"%.80s\"", id);
	if (status == WR_OK)
		status = wr_permit_release(call, ledger, &hold.entry);
	if (status == WR_OK)
		status = wr_ledger_holds(&holds, ledger);
	if (status != WR_OK)
		return status;

	for (size_t i = 0; i < holds->count; i++) {
		if (holds->items[i].index != hold.entry.index)
			continue;
		call->record.entry.kind = WR_KIND_RELEASE;
		call->record.entry.subject = hold.entry.index;
		return wr_append_with_note(call, ledger);
	}
	return wr_fail(WR_REFUSED, "%s was already lifted", id);
}

static int answer_release(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_buffer *out = &call->answer;
	char id[WR_ID_SIZE];

	(void)ledger;
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "id", wr_id_format(id, WR_KIND_HOLD, entry->subject));
	wr_json_put_text(out, "entry", wr_id_format(id, entry->kind, entry->index));
	wr_json_put_bool(out, "lifted", true);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_hold_lift_handler = {
	.access = WR_WRITE,
	.parse = parse_release,
	.run = lift,
	.answer = answer_release,
};

int wr_put_holds(struct wr_buffer *out, struct wr_ledger *ledger)
{
	const struct wr_holds *holds = NULL;
	int status = wr_ledger_holds(&holds, ledger);

	wr_json_open(out, "holds", '[');
	for (size_t i = 0; status == WR_OK && i < holds->count; i++) {
		struct wr_record hold;
		json_t *payload = NULL;

		status = wr_ledger_read(&hold, ledger, out->arena, holds->items[i].index);
		if (status == WR_OK)
			status = wr_record_payload(&payload, out->arena, &hold);
		if (status != WR_OK)
			break;
		wr_json_next(out);
		wr_buffer_char(out, '{');
		put_hold(out, &hold.entry);
		wr_json_put(out, "note", wr_json_get(payload, "note"));
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
	return status;
}

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	wr_buffer_char(&call->answer, '{');

	int status = wr_put_holds(&call->answer, ledger);

	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_hold_list_handler = {.parse = wr_parse_nothing, .run = list};
