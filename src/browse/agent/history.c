/* What the model is told at the start, and what it is told in place of turns that no longer fit. */
#include <string.h>

#include "base/text.h"
#include "browse/agent/evidence.h"
#include "browse/agent/run.h"

#define MOST_TOKENS 24000
#define BYTES_PER_TOKEN 4
#define MOST_LISTED 40

/* The system prompt and the goal. */
#define OPENING_MESSAGES 2

extern const char wr_agent_prompt[];
extern const char wr_agent_program_prompt[];
extern const char wr_agent_program_tool[];

static int offer(struct wr_agent_run *run, const json_t *tool)
{
	return wr_chat_offer(&run->chat, wr_json_text(tool, "name"),
			     wr_json_text(tool, "description"), wr_json_get(tool, "inputSchema"));
}

int wr_history_offer(struct wr_agent_run *run)
{
	const json_t *tools = wr_browse_tools(run->browse);
	json_t *program_tool = NULL;
	int status = WR_OK;

	run->chat.tools = NULL;
	if (run->settings->program && run->recipe.program == NULL)
		status = wr_json_parse(&program_tool, run->arena, wr_agent_program_tool,
				       strlen(wr_agent_program_tool));
	if (status == WR_OK && program_tool != NULL)
		status = offer(run, program_tool);
	for (size_t i = 0; status == WR_OK && i < json_array_size(tools); i++) {
		const json_t *tool = json_array_get(tools, i);

		if (!run->settings->program || wr_text_equal(wr_json_text(tool, "name"), "finish"))
			status = offer(run, tool);
	}
	return status;
}

int wr_history_start(struct wr_agent_run *run, const char *page)
{
	const char *prompt = run->settings->program ? wr_agent_program_prompt : wr_agent_prompt;
	const char *text = wr_arena_printf(run->arena, "Goal: %s\n\n%s", run->settings->goal, page);
	int status = text == NULL ? wr_no_memory() : wr_learning_brief(&text, run);

	if (status == WR_OK)
		status = wr_chat_say(&run->chat, "system", prompt);
	return status == WR_OK ? wr_chat_say(&run->chat, "user", text) : status;
}

static void list_facts(struct wr_buffer *lines, const char *name, const json_t *list)
{
	size_t count = json_array_size(list);
	size_t first = count > MOST_LISTED ? count - MOST_LISTED : 0;

	if (first > 0)
		wr_buffer_printf(lines, "%s: %zu earlier steps\n", name, first);
	for (size_t i = first; i < count; i++) {
		const char *tool = wr_json_text(json_array_get(list, i), "tool");
		const char *ref = wr_json_text(json_array_get(list, i), "ref");

		wr_buffer_printf(lines, "%s: %s %s\n", name, tool != NULL ? tool : "askUser",
				 ref != NULL ? ref : "");
	}
}

int wr_history_add_facts(struct wr_buffer *out, const struct wr_agent_run *run)
{
	struct wr_buffer lines = {.arena = run->arena};
	json_t *facts = NULL;
	const char *name;
	json_t *member;
	int status = wr_browse_facts(&facts, run->browse, run->arena);

	if (status != WR_OK)
		return status;
	json_object_foreach (facts, name, member)
		list_facts(&lines, name, member);
	wr_buffer_printf(out, "The facts so far: %s\n", wr_json_text(facts, "summary"));
	wr_evidence_quote(out, &lines);
	return wr_buffer_finish(NULL, out);
}

static int64_t tokens_in(const json_t *value)
{
	return (int64_t)(json_dumpb(value, NULL, 0, JSON_COMPACT) / BYTES_PER_TOKEN);
}

/* A turn starts with the model's message. The last is always kept, and more while half fits. */
static size_t first_to_keep(const json_t *messages, int64_t room)
{
	size_t first = 0;

	for (size_t i = json_array_size(messages); i-- > OPENING_MESSAGES;) {
		const json_t *message = json_array_get(messages, i);

		room -= tokens_in(message);
		if (room < 0 && first > 0)
			break;
		if (wr_text_equal(wr_json_text(message, "role"), "assistant"))
			first = i;
	}
	return first;
}

static int summarize(struct wr_buffer *out, const struct wr_agent_run *run)
{
	wr_buffer_text(out, "Your earlier turns were dropped to save room. Do not repeat a step "
			    "that is listed here. Call observePage if you need the page again.\n");
	for (size_t i = 0; i < run->answers.count; i++)
		wr_buffer_printf(out, "%s\n", run->answers.items[i]);
	return wr_history_add_facts(out, run);
}

int wr_history_shorten(struct wr_agent_run *run, const struct wr_reply *last)
{
	const json_t *messages = run->chat.messages;
	struct wr_buffer summary = {.arena = run->arena};
	int64_t estimate = tokens_in(messages) + tokens_in(run->chat.tools);

	if (estimate <= MOST_TOKENS && last->prompt_tokens <= MOST_TOKENS)
		return WR_OK;

	/* An endpoint may count more tokens than the estimate, so half is of whichever is less. */
	size_t first =
		first_to_keep(messages, (estimate < MOST_TOKENS ? estimate : MOST_TOKENS) / 2);

	if (first <= OPENING_MESSAGES)
		return WR_OK;
	run->chat.messages = NULL;
	run->briefed[0] = '\0';

	int status = summarize(&summary, run);

	if (status == WR_OK)
		status = wr_history_start(run, summary.data);
	for (size_t i = first; status == WR_OK && i < json_array_size(messages); i++) {
		if (json_array_append(run->chat.messages, json_array_get(messages, i)) != 0)
			status = wr_no_memory();
	}
	if (status != WR_OK)
		return status;
	return wr_browse_note(
		run->browse, "plan",
		json_pack("{s:s}", "detail", "older turns became a summary of the facts"));
}
