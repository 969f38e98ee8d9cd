/* A session's life: its start, its record of steps, and its finish. */
#include <stdlib.h>

#include "browse/internal.h"
#include "browse/origins.h"
#include "browse/outcome.h"

/* A call writes at most this many steps, and the finish needs room after it. */
#define STEPS_IN_RESERVE 8

int wr_browse_record(struct wr_browse *browse, const char *type, json_t *members)
{
	const struct wr_onlooker *onlooker = &browse->settings.onlooker;
	struct wr_arena scratch = {0};
	json_t *step = wr_json_keep(&scratch, json_deep_copy(members));
	json_t *line = NULL;
	int status = step == NULL ? wr_no_memory() : wr_secrets_strike(step, browse, &scratch);

	if (status == WR_OK && (json_object_set_new(step, "type", json_string(type)) != 0 ||
				json_array_append(browse->steps, step) != 0))
		status = wr_no_memory();
	if (status == WR_OK)
		status = wr_trace_extend(&line, &browse->trace, &scratch, step);
	if (status == WR_OK && onlooker->see != NULL)
		onlooker->see(onlooker->context, line);

	/* With a step missing, no outcome can be trusted. */
	if (status != WR_OK)
		browse->lost = "a step could not be recorded";
	wr_arena_free(&scratch);
	json_decref(members);
	return status;
}

bool wr_browse_is_full(const struct wr_browse *browse)
{
	return browse->trace.length >= WR_BROWSE_MOST_STEPS - STEPS_IN_RESERVE;
}

int wr_browse_note(struct wr_browse *browse, const char *type, json_t *members)
{
	if (!wr_browse_is_full(browse))
		return wr_browse_record(browse, type, members);
	json_decref(members);
	return WR_OK;
}

const json_t *wr_browse_last_step(const struct wr_browse *browse)
{
	return json_array_get(browse->steps, json_array_size(browse->steps) - 1);
}

int wr_browse_look(struct wr_browse *browse)
{
	struct wr_driver *driver = browse->settings.driver;

	browse->page = (struct wr_snapshot){0};
	wr_arena_reset(&browse->page_arena);

	struct wr_snapshot page = {0};
	int status = driver->snapshot(&page, driver, &browse->page_arena);

	if (status != WR_OK)
		return status;
	if (!wr_origin_is_allowed(&browse->settings.origins, page.origin))
		return wr_fail(WR_REFUSED, "no page of an allowed origin is open%s",
			       browse->settings.for_client ? "; call visit" : "");
	browse->page = page;
	return WR_OK;
}

static int start(struct wr_browse *browse)
{
	const struct wr_browse_settings *settings = &browse->settings;
	int status = wr_browse_record(browse, "start",
				      json_pack("{s:i, s:s*, s:s*, s:s, s:s*, s:b}", "format",
						WR_TRACE_FORMAT, "url", settings->url, "goal",
						settings->goal, "actor", settings->actor, "model",
						settings->model, "readOnly", settings->read_only));

	if (status != WR_OK || settings->url == NULL)
		return status;
	if (settings->driver->visit(settings->driver, settings->url) != WR_OK)
		return wr_browse_lose(browse);
	return WR_OK;
}

int wr_browse_open(struct wr_browse **out, const struct wr_browse_settings *settings)
{
	struct wr_browse *browse = calloc(1, sizeof(*browse));
	json_t *offered = NULL;
	json_t *all = NULL;

	if (browse == NULL)
		return wr_no_memory();
	browse->settings = *settings;
	browse->steps = wr_json_keep(&browse->arena, json_array());
	browse->shown = wr_json_keep(&browse->arena, json_object());
	browse->consents = wr_json_keep(&browse->arena, json_object());
	browse->doubts = wr_json_keep(&browse->arena, json_object());
	browse->complaints = wr_json_keep(&browse->arena, json_object());
	browse->unknowns = wr_json_keep(&browse->arena, json_array());
	browse->secrets = wr_json_keep(
		&browse->arena, settings->secrets ? json_incref(settings->secrets) : json_array());

	int status = wr_browse_offer(&offered, &browse->arena, settings);

	if (status == WR_OK)
		status = wr_browse_all_tools(&all, &browse->arena);
	browse->tools = offered;
	browse->all_tools = all;
	if (status == WR_OK && settings->url != NULL)
		status = wr_secrets_note_url(browse, settings->url);
	if (status == WR_OK)
		status = start(browse);
	if (status != WR_OK) {
		wr_browse_close(browse);
		return status;
	}
	*out = browse;
	return WR_OK;
}

void wr_browse_close(struct wr_browse *browse)
{
	if (browse == NULL)
		return;
	wr_arena_free(&browse->page_arena);
	wr_arena_free(&browse->arena);
	free(browse);
}

const json_t *wr_browse_tools(const struct wr_browse *browse)
{
	return browse->tools;
}

const struct wr_snapshot *wr_browse_page(const struct wr_browse *browse)
{
	return &browse->page;
}

int wr_browse_facts(json_t **out, const struct wr_browse *browse, struct wr_arena *arena)
{
	return wr_outcome_facts(out, arena, browse->steps, NULL);
}

int wr_browse_finish(const json_t **out, struct wr_browse *browse, const struct wr_ending *ending)
{
	bool is_stated = ending->goal_missed || ending->goal_claimed;
	json_t *facts = NULL;
	json_t *finish = wr_json_keep(
		&browse->arena,
		json_pack("{s:s, s:O*, s:s*}", "narration",
			  ending->narration ? ending->narration : "", "goalMet",
			  is_stated ? json_boolean(!ending->goal_missed) : NULL, "cutShort",
			  browse->lost != NULL ? browse->lost : ending->cut_short));
	int status =
		finish == NULL ? wr_no_memory() : wr_secrets_strike(finish, browse, &browse->arena);

	if (status == WR_OK)
		status = wr_outcome_facts(&facts, &browse->arena, browse->steps, finish);
	if (status != WR_OK)
		return status;
	if (json_object_set(finish, "outcome", wr_json_get(facts, "outcome")) != 0 ||
	    json_object_set(finish, "facts", facts) != 0)
		return wr_no_memory();

	/* Nothing is struck twice, or the facts would no longer follow from the steps. */
	browse->secrets = NULL;
	status = wr_browse_record(browse, "finish", json_incref(finish));
	*out = wr_browse_last_step(browse);
	browse->lost = "the run has finished";
	return status;
}
