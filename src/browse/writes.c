/* The tools that act on a page: what each call means, and the checks before the gate. */
#include "base/json_write.h"
#include "browse/internal.h"
#include "browse/origins.h"
#include "browse/parts.h"
#include "browse/schema.h"

static int describe_operation(struct wr_attempt *attempt, const char *name, json_t *value)
{
	if (json_object_set_new(attempt->operation, name, value) != 0)
		return wr_no_memory();
	return WR_OK;
}

static json_t *text_or_null(const char *text)
{
	return text != NULL ? json_string(text) : json_null();
}

/* The same bare action is another operation once another object has been opened. */
static int find_part(struct wr_attempt *attempt, enum wr_part_kind kind)
{
	struct wr_browse *browse = attempt->browse;
	const char *ref = wr_ref_repair(attempt->arena, kind, wr_json_text(attempt->input, "ref"));
	int status = ref == NULL
			     ? wr_no_memory()
			     : wr_refs_put_meaning(attempt->operation, browse, attempt->arena, ref);

	attempt->ref = ref;
	if (status == WR_OK && kind != WR_PART_OBJECT)
		status = describe_operation(attempt, "after", text_or_null(browse->focus));
	if (status == WR_OK)
		status = wr_browse_look(browse);
	if (status == WR_OK)
		status = wr_refs_resolve(&attempt->part, browse, attempt->arena, kind, ref);
	if (status != WR_OK)
		return status;

	attempt->origin = wr_arena_string(attempt->arena, browse->page.origin);
	attempt->step->name = wr_arena_string(attempt->arena, attempt->part->name);
	if (attempt->origin == NULL || attempt->step->name == NULL)
		return wr_no_memory();
	status = describe_operation(attempt, "url", text_or_null(browse->page.url));
	if (status == WR_OK)
		status = describe_operation(attempt, "owner", text_or_null(attempt->part->owner));
	return status;
}

/* Takes over `args`. */
static int set_arguments(struct wr_attempt *attempt, json_t *args, bool value_is_secret)
{
	attempt->args = wr_json_keep(attempt->arena, args);
	if (attempt->args == NULL)
		return wr_no_memory();

	int status = wr_secrets_hide(&attempt->shown_args, attempt->browse, attempt->arena, args,
				     value_is_secret);

	return status == WR_OK
		       ? describe_operation(attempt, "args", json_deep_copy(attempt->shown_args))
		       : status;
}

/* Moving about in between must not make a second payment of the first. */
static bool may_be_the_same(const json_t *left, const json_t *right)
{
	static const char *const names[] = {"tool", "ref", "owner", "args"};

	for (size_t i = 0; i < WR_COUNT(names); i++) {
		if (!json_equal(json_object_get(left, names[i]), json_object_get(right, names[i])))
			return false;
	}
	return true;
}

static int check_not_repeated(const struct wr_attempt *attempt)
{
	const json_t *unknowns = attempt->browse->unknowns;

	for (size_t i = 0; i < json_array_size(unknowns); i++) {
		if (may_be_the_same(json_array_get(unknowns, i), attempt->operation))
			return wr_fail(WR_REFUSED, "this step was sent before and may have taken "
						   "effect, so it is not sent again");
	}
	return WR_OK;
}

static int read_postcondition(struct wr_attempt *attempt)
{
	int status = wr_postcondition_parse(&attempt->postcondition, attempt->arena,
					    attempt->part->expect);

	if (status == WR_INVALID)
		wr_error_prefix(
			"the page's postcondition is malformed, so nothing could verify this");
	return status;
}

static bool is_plain_link(const struct wr_part *part)
{
	return part->navigates && part->destination != NULL;
}

static int attempt_write(struct wr_attempt *attempt, int status)
{
	if (status == WR_OK)
		status = check_not_repeated(attempt);
	if (status == WR_OK)
		status = read_postcondition(attempt);
	if (status == WR_OK)
		status = wr_refs_situation(attempt->situation, attempt->arena,
					   &attempt->browse->page, attempt->part);
	if (status != WR_OK)
		return wr_attempt_end(attempt, status);
	if (attempt->browse->settings.read_only && !is_plain_link(attempt->part))
		return wr_attempt_deny(attempt, "block", "this run may only read and follow links");

	status = wr_attempt_permit(attempt);
	if (status != WR_OK || attempt->passage.granted == NULL)
		return status;
	return wr_attempt_dispatch(attempt);
}

/* `navigate` and `openObject` do the same, and the part says which it is. */
int wr_tool_open(struct wr_attempt *attempt)
{
	int status = find_part(attempt, WR_PART_OBJECT);

	if (status == WR_OK) {
		attempt->action = attempt->part->navigates ? "page:navigate" : "page:open";
		status = set_arguments(attempt,
				       json_pack("{s:s, s:s*}", "ref", attempt->part->ref, "url",
						 attempt->part->destination),
				       false);
	}
	return attempt_write(attempt, status);
}

int wr_tool_set(struct wr_attempt *attempt)
{
	const json_t *given = wr_json_get(attempt->input, "value");
	const char *value = json_string_value(given);
	int status = value != NULL ? WR_OK : wr_json_canonical(&value, attempt->arena, given);

	attempt->action = "page:set";
	if (status == WR_OK)
		status = find_part(attempt, WR_PART_CONTROL);
	if (status == WR_OK)
		status = set_arguments(
			attempt, json_pack("{s:s, s:s}", "ref", attempt->part->ref, "value", value),
			attempt->part->secret);
	return attempt_write(attempt, status);
}

/* The arguments come first, so that even a stale ref is cleared only by the same call. */
int wr_tool_invoke(struct wr_attempt *attempt)
{
	json_t *given = wr_json_get(attempt->input, "args");
	const char *culprit = NULL;
	int status = set_arguments(attempt, given ? json_incref(given) : json_object(), false);

	if (status == WR_OK)
		status = find_part(attempt, WR_PART_ACTION);
	if (status == WR_OK)
		status = wr_schema_check(&culprit, attempt->part->schema, attempt->args);
	if (status != WR_OK && culprit != NULL)
		json_object_del(wr_json_get(attempt->operation, "args"), culprit);
	attempt->action = attempt->step->name;
	return attempt_write(attempt, status);
}

int wr_tool_visit(struct wr_attempt *attempt)
{
	const char *url = wr_json_text(attempt->input, "url");
	int status = set_arguments(attempt, json_pack("{s:s}", "url", url), false);

	attempt->action = "page:visit";
	if (status == WR_OK)
		status = wr_secrets_note_url(attempt->browse, url);
	if (status == WR_OK)
		status = wr_origin_of(&attempt->origin, attempt->arena, url);
	if (status != WR_OK)
		return wr_attempt_end(attempt, status);
	if (!wr_origin_is_allowed(&attempt->browse->settings.origins, attempt->origin))
		return wr_attempt_deny(attempt, "block", "that is not among this run's origins");
	status = wr_attempt_permit(attempt);
	if (status != WR_OK || attempt->passage.granted == NULL)
		return status;
	return wr_attempt_load(attempt, url);
}
