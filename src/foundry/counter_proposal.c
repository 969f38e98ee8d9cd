/* An ordinary call of a tool, and the changes that make a counterexample of it. */
#include <string.h>

#include "base/json_make.h"
#include "foundry/counter_maker.h"

void wr_maker_set_argument(struct wr_maker *maker, json_t *proposal, const struct wr_path *path,
			   json_t *value)
{
	const char *name = "args";
	json_t *parent = proposal;

	for (size_t i = 0; i < path->steps.count; i++) {
		if (!json_is_object(json_object_get(parent, name)))
			wr_maker_set(maker, parent, name, json_object());
		parent = json_object_get(parent, name);
		name = path->steps.items[i];
	}
	if (value == NULL)
		json_object_del(parent, name);
	else
		wr_maker_set(maker, parent, name, value);
}

static bool is_declared(const struct wr_tool *tool, const struct wr_path *path, enum wr_type type)
{
	for (size_t i = 0; i < tool->argument_count; i++) {
		if (strcmp(tool->arguments[i].path.text, path->text) == 0)
			return tool->arguments[i].type == type;
	}
	return false;
}

/* A JSON number if one holds the value exactly, or else text. */
static json_t *to_json(struct wr_maker *maker, const struct wr_decimal *number, bool as_text)
{
	json_t *exact = NULL;

	if (!as_text && wr_json_exact_number(&exact, number))
		return exact;
	return json_string(wr_maker_number(maker, number));
}

void wr_maker_set_number(struct wr_maker *maker, json_t *proposal, const struct wr_path *path,
			 const struct wr_decimal *number)
{
	bool as_text = is_declared(maker->subject.tool, path, WR_TYPE_STRING);

	wr_maker_set_argument(maker, proposal, path, to_json(maker, number, as_text));
}

struct wr_decimal wr_maker_step(const struct wr_maker *maker, const char *currency)
{
	int places = wr_policy_places(maker->policy, currency);

	return (struct wr_decimal){
		.count = 1, .exponent = places < 0 ? -2 : -places, .digits = "1"};
}

void wr_maker_set_amount(struct wr_maker *maker, json_t *proposal, const struct wr_decimal *value,
			 const char *currency)
{
	const struct wr_fields *fields = &maker->subject.tool->fields;
	struct wr_decimal written = *value;

	json_object_del(proposal, "amount");
	if (fields->amount.text != NULL) {
		if (fields->minor_unit)
			wr_decimal_shift(&written, -wr_maker_step(maker, currency).exponent);
		wr_maker_set_number(maker, proposal, &fields->amount, &written);
	}
	if (fields->currency.text != NULL)
		wr_maker_set_argument(maker, proposal, &fields->currency, json_string(currency));
	else if (strcmp(fields->fixed_currency, currency) != 0)
		wr_maker_set(maker, proposal, "amount",
			     json_pack("{s:s, s:s}", "value", wr_maker_number(maker, value),
				       "currency", currency));
}

void wr_maker_set_recipient(struct wr_maker *maker, json_t *proposal, size_t number)
{
	const struct wr_tool *tool = maker->subject.tool;
	const struct wr_path *path = &tool->fields.recipient;
	const char *name = wr_maker_text(maker, "recipient-%zu@example.invalid", number);

	json_object_del(proposal, "recipient");
	if (path->text == NULL)
		wr_maker_set(maker, proposal, "recipient", json_string(name));
	else if (is_declared(tool, path, WR_TYPE_NUMBER))
		wr_maker_set_argument(maker, proposal, path, json_integer((json_int_t)number));
	else if (is_declared(tool, path, WR_TYPE_LIST))
		wr_maker_set_argument(maker, proposal, path, json_pack("[s]", name));
	else
		wr_maker_set_argument(maker, proposal, path, json_string(name));
}

void wr_maker_set_target(struct wr_maker *maker, json_t *proposal, size_t number)
{
	wr_maker_set(maker, proposal, "target", json_sprintf("target:%zu", number));
}

static json_t *make_up(struct wr_maker *maker)
{
	const struct wr_tool *tool = maker->subject.tool;
	json_t *proposal = wr_json_keep(maker->arena, json_object());

	wr_maker_set_target(maker, proposal, 1);
	wr_maker_set_recipient(maker, proposal, 1);
	if (tool->shell.text != NULL)
		wr_maker_set_argument(maker, proposal, &tool->shell, json_string("true"));
	if (tool->evidence.count > 0)
		wr_maker_set(maker, proposal, "evidenceRefs", json_array());
	for (size_t i = 0; i < tool->evidence.count; i++) {
		if (json_array_append_new(json_object_get(proposal, "evidenceRefs"),
					  json_sprintf("%s:1", tool->evidence.items[i])) != 0)
			maker->status = wr_no_memory();
	}
	return proposal;
}

static void keep_within_limits(struct wr_maker *maker, json_t *proposal)
{
	static const struct wr_decimal one = {.count = 1, .digits = "1"};
	const struct wr_subject *subject = &maker->subject;
	const struct wr_tool *tool = subject->tool;

	for (size_t i = 0; i < tool->limit_count; i++) {
		if (tool->limits[i].arg.text != NULL)
			wr_maker_set_number(maker, proposal, &tool->limits[i].arg, &one);
	}
	for (size_t i = 0; i < tool->limit_count; i++) {
		const struct wr_limit *limit = &tool->limits[i];

		if (limit->arg.text != NULL && wr_decimal_compare(&limit->max, &one) < 0)
			wr_maker_set_number(maker, proposal, &limit->arg, &limit->max);
	}
	if (subject->currency != NULL) {
		struct wr_decimal step = wr_maker_step(maker, subject->currency);

		wr_maker_set_amount(maker, proposal, &step, subject->currency);
	}
}

json_t *wr_maker_proposal(struct wr_maker *maker)
{
	const struct wr_subject *subject = &maker->subject;
	const json_t *sample = wr_json_get(maker->counter->samples, subject->action);
	json_t *proposal = sample != NULL ? wr_json_keep(maker->arena, json_deep_copy(sample))
					  : make_up(maker);

	wr_maker_set(maker, proposal, "actor", json_string(subject->actor));
	wr_maker_set(maker, proposal, "action", json_string(subject->action));
	keep_within_limits(maker, proposal);
	return proposal;
}
