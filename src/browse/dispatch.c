/* A step that has its warrant: check again, send it once, judge it and report the receipt. */
#include <string.h>

#include "base/json_write.h"
#include "browse/internal.h"
#include "browse/origins.h"
#include "browse/outcome.h"
#include "browse/parts.h"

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
	const char *why = wr_json_text(wr_browse_last_step(attempt->browse), "detail");

	if (status == WR_OK && report(attempt, WR_FAILED, why) != WR_OK)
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

/* The page's query may hold a token, and the ledger already has the rest of its URL. */
static int write_note(const char **out, struct wr_arena *arena, const json_t *action)
{
	json_t *note = wr_json_keep(arena, json_deep_copy(action));

	json_object_del(wr_json_get(note, "operation"), "url");
	return note == NULL ? wr_no_memory() : wr_json_canonical(out, arena, note);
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
	const json_t *recorded = wr_browse_last_step(browse);

	wr_describe_action(&text, recorded);
	if (status == WR_OK)
		status = wr_buffer_finish(&step->text, &text);
	if (status == WR_OK)
		status = wr_json_to_texts(&step->evidence, attempt->arena,
					  wr_json_get(recorded, "evidence"));
	if (status != WR_OK)
		return status;

	const char *note = NULL;

	status = write_note(&note, attempt->arena, recorded);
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

int wr_attempt_dispatch(struct wr_attempt *attempt)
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

int wr_attempt_load(struct wr_attempt *attempt, const char *url)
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
