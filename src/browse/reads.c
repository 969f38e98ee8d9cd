/* The tools that change nothing, and so do not go through the gate. */
#include "browse/internal.h"
#include "browse/parts.h"

static int tell(struct wr_attempt *attempt, struct wr_buffer *text, const char *detail)
{
	int status = detail == NULL ? wr_no_memory() : wr_buffer_finish(&attempt->step->text, text);

	if (status != WR_OK)
		return status;
	attempt->step->result = WR_STEP_READ;
	return wr_browse_record(attempt->browse, "observation",
				json_pack("{s:s, s:s, s:s*}", "tool", attempt->tool, "detail",
					  detail, "url", attempt->browse->page.url));
}

int wr_tool_observe(struct wr_attempt *attempt)
{
	const struct wr_snapshot *page = &attempt->browse->page;
	double first = json_number_value(wr_json_get(attempt->input, "from"));
	struct wr_buffer text = {.arena = attempt->arena};
	int status = wr_browse_look(attempt->browse);

	if (status == WR_OK)
		status = wr_refs_show(attempt->browse);
	if (status != WR_OK)
		return wr_attempt_end(attempt, status);
	wr_describe_page(&text, page,
			 first < (double)page->part_count ? (size_t)first : page->part_count);
	return tell(attempt, &text,
		    wr_arena_printf(attempt->arena, "%zu ref%s at %s", page->part_count,
				    page->part_count == 1 ? "" : "s", page->url));
}

int wr_tool_read(struct wr_attempt *attempt)
{
	const char *ref =
		wr_ref_repair(attempt->arena, WR_PART_SURFACE, wr_json_text(attempt->input, "ref"));
	struct wr_buffer text = {.arena = attempt->arena};
	int status = ref == NULL ? wr_no_memory() : wr_browse_look(attempt->browse);

	if (status == WR_OK)
		status = wr_refs_resolve(&attempt->part, attempt->browse, attempt->arena,
					 WR_PART_SURFACE, ref);
	if (status != WR_OK)
		return wr_attempt_end(attempt, status);
	attempt->step->name = wr_arena_string(attempt->arena, attempt->part->name);
	wr_describe_surface(&text, attempt->part);
	return tell(attempt, &text, ref);
}

int wr_tool_ask(struct wr_attempt *attempt)
{
	const struct wr_onlooker *onlooker = &attempt->browse->settings.onlooker;
	const char *question = wr_json_text(attempt->input, "question");
	const char *answer = NULL;

	if (onlooker->answer != NULL)
		answer = onlooker->answer(onlooker->context, attempt->arena, question);
	attempt->step->result = answer != NULL ? WR_STEP_READ : WR_STEP_ERROR;
	attempt->step->text =
		answer != NULL ? wr_arena_printf(attempt->arena, "The user says: %s", answer)
			       : "No one answered. Do not guess; finish, and say what you need.";
	return wr_browse_record(
		attempt->browse, "clarify",
		json_pack("{s:s, s:b}", "question", question, "answered", answer != NULL));
}
