/* From an AuthZEN evaluation to a proposal. As the protocol asks, unknown members are ignored. */
#include "base/json_row.h"
#include "http/authzen.h"

/*
 * The subject and the resource go inside `args`, under this name. An approval binds `args` and not
 * `facts`, and must not outlive a change to either of them.
 */
#define ENTITIES "authzen"

struct evaluation {
	json_t *subject;
	json_t *action;
	json_t *resource;
	json_t *context;
};

static json_t *member(const json_t *item, const json_t *defaults, const char *name)
{
	json_t *own = wr_json_get(item, name);

	return own != NULL ? own : wr_json_get(defaults, name);
}

static int check_part(const json_t *part, const char *what, const char *const *texts)
{
	const json_t *properties = wr_json_get(part, "properties");

	if (!json_is_object(part))
		return wr_fail(WR_INVALID, "an evaluation needs \"%s\", as an object", what);
	for (; *texts != NULL; texts++) {
		if (json_string_length(wr_json_get(part, *texts)) == 0)
			return wr_fail(WR_INVALID, "\"%s\" needs \"%s\", as text", what, *texts);
	}
	if (properties != NULL && !json_is_object(properties))
		return wr_fail(WR_INVALID, "the properties of \"%s\" must be an object", what);
	return WR_OK;
}

static int check(const struct evaluation *evaluation)
{
	static const char *const of_entity[] = {"type", "id", NULL};
	static const char *const of_action[] = {"name", NULL};
	int status = check_part(evaluation->subject, "subject", of_entity);

	if (status == WR_OK)
		status = check_part(evaluation->action, "action", of_action);
	if (status == WR_OK)
		status = check_part(evaluation->resource, "resource", of_entity);
	if (status != WR_OK)
		return status;
	if (evaluation->context != NULL && !json_is_object(evaluation->context))
		return wr_fail(WR_INVALID, "\"context\" must be an object");
	if (json_object_get(wr_json_get(evaluation->action, "properties"), ENTITIES) != NULL)
		return wr_fail(WR_INVALID, "an action may not have a property \"" ENTITIES "\"");
	return WR_OK;
}

static json_t *copy_properties(const json_t *part)
{
	json_t *properties = wr_json_get(part, "properties");

	return properties != NULL ? json_deep_copy(properties) : json_object();
}

static json_t *make_entity(const json_t *entity)
{
	return json_pack("{s:s, s:s, s:o}", "type", wr_json_text(entity, "type"), "id",
			 wr_json_text(entity, "id"), "properties", copy_properties(entity));
}

static json_t *make_args(const struct evaluation *evaluation)
{
	struct wr_json_row args = {copy_properties(evaluation->action)};

	wr_json_row_set(&args, ENTITIES,
			json_pack("{s:o, s:o}", "subject", make_entity(evaluation->subject),
				  "resource", make_entity(evaluation->resource)));
	return args.json;
}

int wr_authzen_proposal(json_t **out, struct wr_arena *arena, const json_t *item,
			const json_t *defaults, const char *request_id)
{
	const struct evaluation evaluation = {
		.subject = member(item, defaults, "subject"),
		.action = member(item, defaults, "action"),
		.resource = member(item, defaults, "resource"),
		.context = member(item, defaults, "context"),
	};

	if (item != NULL && !json_is_object(item))
		return wr_fail(WR_INVALID, "an evaluation must be an object");

	int status = check(&evaluation);

	if (status != WR_OK)
		return status;

	struct wr_json_row proposal = {json_object()};

	wr_json_row_text(&proposal, "actor", wr_json_text(evaluation.subject, "id"));
	wr_json_row_text(&proposal, "action", wr_json_text(evaluation.action, "name"));
	wr_json_row_set(&proposal, "target",
			json_sprintf("%s:%s", wr_json_text(evaluation.resource, "type"),
				     wr_json_text(evaluation.resource, "id")));
	wr_json_row_set(&proposal, "args", make_args(&evaluation));
	wr_json_row_text(&proposal, "requestId", request_id);

	/* One level down, where no member can pass for a fact that warrant gives a meaning to. */
	if (evaluation.context != NULL)
		wr_json_row_set(&proposal, "facts",
				json_pack("{s:O}", "context", evaluation.context));
	*out = wr_json_keep(arena, proposal.json);
	return *out == NULL ? wr_no_memory() : WR_OK;
}
