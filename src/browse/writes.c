/* The tools that act on a page: check, pass the gate, check again, dispatch, judge, report. */
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/internal.h"
#include "browse/origins.h"
#include "browse/outcome.h"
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

static int check_not_repeated(const struct wr_attempt *attempt)
{
	const json_t *unknowns = attempt->browse->unknowns;

	for (size_t i = 0; i < json_array_size(unknowns); i++) {
		if (json_equal(json_array_get(unknowns, i), attempt->operation))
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

/* A person may take minutes, and what they approved must be what runs. */
static int check_unchanged(struct wr_attempt *attempt)
{
	char situation[WR_HASH_HEX_SIZE] = "";
	int status = wr_browse_look(attempt->browse);

	attempt->part = wr_part_find(&attempt->browse->page, attempt->ref);
	if (status == WR_OK && attempt->part != NULL)
		status = wr_refs_situation(situation, attempt->arena, &attempt->browse->page,
					   attempt->part);
	if (status == WR_OK && strcmp(situation, attempt->situation) != 0)
		return wr_fail(WR_REFUSED,
			       "the page changed while the step was held, so the approval "
			       "no longer fits it; call observePage");
	return status;
}

static const char *decision_id(const struct wr_attempt *attempt)
{
	return wr_json_text(attempt->passage.decision, "id");
}

static int report(struct wr_attempt *attempt, enum wr_receipt_status status, const char *note)
{
	int reported = wr_door_report(attempt->browse->settings.client, decision_id(attempt),
				      status, note);

	if (reported == WR_OK)
		return WR_OK;
	return wr_fail_within(WR_UNAVAILABLE, "the receipt for %s was not recorded",
			      decision_id(attempt));
}

/* The page certainly got nothing, so the budget comes back. */
static int give_up(struct wr_attempt *attempt, int cause)
{
	int status = wr_attempt_end(attempt, cause);

	if (status == WR_OK && report(attempt, WR_FAILED, attempt->step->text) != WR_OK)
		return wr_browse_lose(attempt->browse);
	return status;
}

static int announce(struct wr_attempt *attempt)
{
	return wr_browse_record(attempt->browse, "dispatch",
				json_pack("{s:O, s:s}", "operation", attempt->operation, "decision",
					  decision_id(attempt)));
}

static json_t *start_action(const struct wr_attempt *attempt)
{
	json_t *granted = wr_json_get(attempt->passage.granted, "args");
	bool narrowed = wr_door_was_narrowed(&attempt->passage);

	return wr_json_keep(attempt->arena,
			    json_pack("{s:O, s:s, s:O*, s:O*, s:b, s:[], s:[]}", "operation",
				      attempt->operation, "decision", decision_id(attempt),
				      "narrowed", narrowed ? json_true() : NULL, "granted",
				      narrowed ? granted : NULL, "settled", false, "evidence",
				      "failures"));
}

/* Even a step that plainly went wrong may have had an effect, so its receipt is not `failed`. */
static int conclude(struct wr_attempt *attempt, json_t *action)
{
	struct wr_browse *browse = attempt->browse;
	struct wr_browse_step *step = attempt->step;
	struct wr_buffer text = {.arena = attempt->arena};

	step->result = wr_outcome_of_action(action);
	if (json_object_set_new(action, "result",
				json_string(wr_step_result_names[step->result])) != 0)
		return wr_no_memory();
	if (step->result == WR_STEP_UNKNOWN &&
	    json_array_append(browse->unknowns, attempt->operation) != 0)
		return wr_no_memory();

	int status = wr_browse_record(browse, "action", json_incref(action));
	const json_t *recorded = json_array_get(browse->steps, json_array_size(browse->steps) - 1);

	wr_describe_action(&text, recorded);
	if (status == WR_OK)
		status = wr_buffer_finish(&step->text, &text);
	if (status == WR_OK)
		status = wr_json_to_texts(&step->evidence, attempt->arena,
					  wr_json_get(recorded, "evidence"));
	if (status != WR_OK)
		return status;

	const char *note = NULL;

	status = wr_json_canonical(&note, attempt->arena, recorded);
	if (status == WR_OK)
		status = report(attempt,
				step->result <= WR_STEP_CHANGED ? WR_SUCCEEDED : WR_UNKNOWN, note);
	return status == WR_OK ? WR_OK : wr_browse_lose(attempt->browse);
}

/* The browser failed with the step under way. */
static int conclude_unknown(struct wr_attempt *attempt, json_t *action)
{
	const char *why = wr_arena_string(attempt->arena, wr_error_message());
	int status = json_object_set_new(action, "detail", json_string(why)) != 0
			     ? wr_no_memory()
			     : conclude(attempt, action);

	if (status != WR_OK || attempt->browse->lost != NULL)
		return status;
	wr_error_set("%s", why);
	return wr_browse_lose(attempt->browse);
}

static int remember(struct wr_attempt *attempt, const struct wr_aftermath *aftermath)
{
	struct wr_browse *browse = attempt->browse;
	int status = wr_refs_show_new(browse, aftermath);

	if (status == WR_OK && aftermath->question != NULL)
		status = wr_attempt_doubt(attempt, aftermath->question);
	if (status == WR_OK && attempt->part->kind == WR_PART_OBJECT) {
		browse->focus = wr_arena_string(&browse->arena, attempt->part->ref);
		status = browse->focus == NULL ? wr_no_memory() : WR_OK;
	}
	return status;
}

static int dispatch(struct wr_attempt *attempt)
{
	struct wr_browse *browse = attempt->browse;
	struct wr_driver *driver = browse->settings.driver;
	json_t *granted = wr_json_get(attempt->passage.granted, "args");
	json_t *args =
		wr_json_keep(attempt->arena, granted ? json_deep_copy(granted) : json_object());
	json_t *action = start_action(attempt);
	struct wr_aftermath aftermath = {0};
	int status = args == NULL || action == NULL ? wr_no_memory()
						    : wr_secrets_restore(args, attempt->args);

	if (status == WR_OK && attempt->was_held)
		status = check_unchanged(attempt);
	if (status == WR_OK)
		status = wr_postcondition_fill(&attempt->postcondition, attempt->arena, args);
	if (status == WR_OK)
		status = announce(attempt);
	if (status != WR_OK)
		return give_up(attempt, status);

	bool is_control = attempt->part->kind == WR_PART_CONTROL;
	struct wr_gesture gesture = {
		.baseline = &browse->page,
		.part = attempt->part,
		.arguments = attempt->part->kind == WR_PART_ACTION ? args : NULL,
		.value = is_control ? wr_json_text(args, "value") : NULL,
		.confirms = attempt->was_held,
	};

	status = driver->perform(&aftermath, driver, &browse->page_arena, &gesture);
	if (status != WR_OK && !aftermath.dispatched)
		return give_up(attempt, status);
	if (status == WR_OK)
		status = wr_attempt_judge(action, attempt, args, &aftermath);
	if (status == WR_OK)
		status = remember(attempt, &aftermath);
	if (status != WR_OK) {
		json_object_set_new(action, "settled", json_false());
		return conclude_unknown(attempt, action);
	}
	if (wr_origin_is_allowed(&browse->settings.origins, aftermath.after.origin))
		browse->page = aftermath.after;
	return conclude(attempt, action);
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
	return status == WR_OK && attempt->passage.granted != NULL ? dispatch(attempt) : status;
}

/* `navigate` and `openObject` do the same, and the part says which it is. */
int wr_tool_open(struct wr_attempt *attempt)
{
	int status = describe_operation(attempt, "tool", json_string("openObject"));

	if (status == WR_OK)
		status = find_part(attempt, WR_PART_OBJECT);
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

static int load(struct wr_attempt *attempt, const char *url)
{
	struct wr_browse *browse = attempt->browse;
	struct wr_driver *driver = browse->settings.driver;
	json_t *action = start_action(attempt);
	int status = action == NULL ? wr_no_memory() : announce(attempt);

	if (status != WR_OK)
		return give_up(attempt, status);
	browse->focus = NULL;
	status = driver->visit(driver, url);
	if (status == WR_OK)
		status = wr_browse_look(browse);
	if (status == WR_OK && browse->page.http_status >= 400)
		status = wr_fail(WR_REFUSED, "the page answered %d", browse->page.http_status);

	json_t *line = status == WR_OK ? json_sprintf("url: %s", browse->page.url)
				       : json_string(wr_error_message());

	if (json_array_append_new(wr_json_get(action, status == WR_OK ? "evidence" : "failures"),
				  line) != 0 ||
	    json_object_update_new(action,
				   json_pack("{s:b, s:b}", "settled", true, "moves", true)) != 0)
		return wr_no_memory();
	return conclude(attempt, action);
}

int wr_tool_visit(struct wr_attempt *attempt)
{
	const char *url = wr_json_text(attempt->input, "url");
	int status = set_arguments(attempt, json_pack("{s:s}", "url", url), false);

	attempt->action = "page:visit";
	if (status == WR_OK)
		status = wr_origin_of(&attempt->origin, attempt->arena, url);
	if (status != WR_OK)
		return wr_attempt_end(attempt, status);
	if (!wr_origin_is_allowed(&attempt->browse->settings.origins, attempt->origin))
		return wr_attempt_deny(attempt, "block", "that is not among this run's origins");
	status = wr_attempt_permit(attempt);
	return status == WR_OK && attempt->passage.granted != NULL ? load(attempt, url) : status;
}
