#include "gate/rule_request.h"

#include "base/time.h"
#include "cedar/from_json.h"

static int make_named(struct wr_cedar_entity *out, struct wr_arena *arena, struct wr_cedar_uid uid)
{
	struct wr_cedar_member name = wr_cedar_member("name", wr_cedar_string_of(uid.id));

	*out = (struct wr_cedar_entity){uid};
	return wr_cedar_record(&out->attributes, arena, &name, 1);
}

static int add_groups(struct wr_cedar_entity *agent, const struct wr_case *c)
{
	const char *actor = c->action->actor;
	const struct wr_matcher_item *match = wr_matcher_first(&c->policy->group_members, actor);
	struct wr_cedar_uid *parents = NULL;

	for (; match != NULL; match = wr_matcher_next(match, actor)) {
		const char *group = c->policy->groups[match->owner].name;

		parents = wr_arena_extend(c->arena, parents, agent->parent_count, sizeof(*parents));
		if (parents == NULL)
			return wr_no_memory();
		parents[agent->parent_count++] = wr_cedar_uid(WR_GROUP_TYPE, group);
	}
	agent->parents = parents;
	return WR_OK;
}

static int make_entities(struct wr_cedar_request *request, const struct wr_case *c)
{
	struct wr_cedar_entity entities[2];
	int status = make_named(&entities[0], c->arena, request->principal);

	if (status == WR_OK)
		status = add_groups(&entities[0], c);
	if (status == WR_OK)
		status = make_named(&entities[1], c->arena, request->resource);
	if (status != WR_OK)
		return status;
	return wr_cedar_entities_make(&request->entities, c->arena, entities, WR_COUNT(entities));
}

/* An absent object is an empty record, so that `context.args has x` is false and no error. */
static int make_object(struct wr_cedar_value *out, struct wr_arena *arena, const json_t *json)
{
	return json != NULL ? wr_cedar_from_json(out, arena, json)
			    : wr_cedar_record(out, arena, NULL, 0);
}

static int make_action(struct wr_cedar_value *out, const struct wr_case *c)
{
	*out = wr_cedar_string(c->action->name);
	return WR_OK;
}

static int make_args(struct wr_cedar_value *out, const struct wr_case *c)
{
	return make_object(out, c->arena, c->action->args);
}

static int make_evidence(struct wr_cedar_value *out, const struct wr_case *c)
{
	const struct wr_texts *references = &c->proposal->evidence;

	return wr_cedar_string_set(out, c->arena, references->items, references->count);
}

static int make_facts(struct wr_cedar_value *out, const struct wr_case *c)
{
	return make_object(out, c->arena, c->proposal->observed);
}

static int make_now(struct wr_cedar_value *out, const struct wr_case *c)
{
	*out = wr_cedar_datetime(c->facts->now / WR_MILLISECOND);
	return WR_OK;
}

static int make_amount(struct wr_cedar_value *out, const struct wr_case *c)
{
	const char *currency = c->money.currency[0] != '\0' ? c->money.currency : NULL;
	const struct wr_cedar_member members[] = {
		wr_cedar_member("currency", wr_cedar_string(currency)),
		wr_cedar_member("value", wr_cedar_exact(&c->money.value)),
	};

	if (c->money.state != WR_MONEY_KNOWN)
		return WR_OK;
	return wr_cedar_record(out, c->arena, members, WR_COUNT(members));
}

static int make_tool(struct wr_cedar_value *out, const struct wr_case *c)
{
	const struct wr_tool *tool = c->tool;
	bool listed = tool->name != NULL;
	const struct wr_cedar_member members[] = {
		wr_cedar_member("category", wr_cedar_string(listed ? tool->category : "")),
		wr_cedar_member("data_class", wr_cedar_string(tool->data_class)),
		wr_cedar_member("name", wr_cedar_string(listed ? tool->name : "")),
		wr_cedar_member("risk", wr_cedar_string(wr_risk_names[tool->risk])),
		wr_cedar_member("surface", wr_cedar_string(wr_surface_names[tool->surface])),
	};

	return wr_cedar_record(out, c->arena, members, WR_COUNT(members));
}

static int make_session(struct wr_cedar_value *out, const struct wr_case *c)
{
	const struct wr_texts *labels = &c->facts->labels;
	struct wr_cedar_member member = {wr_cedar_text("labels")};
	int status = wr_cedar_string_set(&member.value, c->arena, labels->items, labels->count);

	return status == WR_OK ? wr_cedar_record(out, c->arena, &member, 1) : status;
}

static int make_weekday(struct wr_cedar_value *out, const struct wr_case *c)
{
	struct wr_cedar_uid *day = wr_arena_alloc(c->arena, sizeof(*day));

	if (day == NULL)
		return wr_no_memory();

	/* 1970 began on a Thursday. */
	*day = wr_cedar_uid(WR_DAY_TYPE, wr_day_names[(c->facts->now / WR_DAY + 3) % 7]);
	*out = wr_cedar_entity(day);
	return WR_OK;
}

/* There may be several recipients, so the caller adds each in turn. */
static int (*const makers[WR_PART_COUNT])(struct wr_cedar_value *out, const struct wr_case *c) = {
	[WR_PART_ACTION] = make_action,   [WR_PART_AMOUNT] = make_amount,
	[WR_PART_ARGS] = make_args,       [WR_PART_EVIDENCE] = make_evidence,
	[WR_PART_FACTS] = make_facts,     [WR_PART_NOW] = make_now,
	[WR_PART_SESSION] = make_session, [WR_PART_TOOL] = make_tool,
	[WR_PART_WEEKDAY] = make_weekday,
};

static int make_context(struct wr_cedar_value *out, const struct wr_case *c, unsigned parts)
{
	struct wr_cedar_member members[WR_PART_COUNT];
	size_t count = 0;
	int status = WR_OK;

	for (enum wr_part part = 0; status == WR_OK && part < WR_PART_COUNT; part++) {
		if (!wr_parts_include(parts, part) || makers[part] == NULL)
			continue;
		members[count] = (struct wr_cedar_member){wr_cedar_text(wr_part_names[part])};
		status = makers[part](&members[count++].value, c);
	}
	return status == WR_OK ? wr_cedar_record(out, c->arena, members, count) : status;
}

int wr_rule_request_make(struct wr_cedar_request *out, const struct wr_case *c, unsigned parts)
{
	const struct wr_action *action = c->action;

	*out = (struct wr_cedar_request){
		.principal = wr_cedar_uid(WR_AGENT_TYPE, action->actor),
		.action = wr_cedar_uid(WR_ACTION_TYPE, action->name),
		.resource = wr_cedar_uid(WR_TARGET_TYPE, action->target ? action->target : ""),
		.options = wr_rule_options,
	};

	int status = make_entities(out, c);

	return status == WR_OK ? make_context(&out->context, c, parts) : status;
}

int wr_rule_request_extend(struct wr_cedar_request *out, struct wr_arena *arena,
			   const struct wr_cedar_request *request, struct wr_cedar_member member)
{
	size_t count = request->context.count;
	struct wr_cedar_member *members = wr_arena_array(arena, count + 1, sizeof(*members));

	if (members == NULL)
		return wr_no_memory();
	memcpy(members, request->context.members, count * sizeof(*members));
	members[count] = member;
	*out = *request;
	return wr_cedar_record_in_place(&out->context, members, count + 1);
}
